"""Intervals must cover the truth about 95 times in 100."""

import numpy as np
import pytest
from scipy import stats

from tests.tables import game_at
from turncoat.evaluation import evaluate, statistics
from turncoat.evaluation.statistics import interquartile_mean, paired, wilson


def coverage(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (0, 50), (7, 20), (50, 50), (4321, 10_000)])
def test_wilson_agrees_with_scipy(wins, games):
    expected = stats.binomtest(wins, games).proportion_ci(method="wilson")
    assert wilson(wins, games) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("rate", [0.02, 0.2, 0.5, 0.9])
@pytest.mark.parametrize("games", [100, 1000])
def test_wilson_covers(rate, games):
    wins = np.random.default_rng(0).binomial(games, rate, 5000)
    assert 0.93 <= coverage((wilson(won, games) for won in wins), rate) <= 0.97


def test_shares_of_seats_that_win_together_are_covered_only_with_the_game_as_the_unit():
    rng = np.random.default_rng(0)
    seats = (rng.random((3000, 200, 1)) < 0.5) & (rng.random((3000, 200, 4)) < 0.8)
    assert coverage((wilson(run.mean(axis=1).sum(), 200) for run in seats), 0.4) >= 0.95
    assert coverage((wilson(run.sum(), 800) for run in seats), 0.4) < 0.85


@pytest.mark.parametrize("games", [100, 1000])
@pytest.mark.parametrize(
    ("chances", "most"),
    [
        ({1: 0.3, -1: 0.2, 0: 0.5}, 0.965),
        ({1: 0.06, -1: 0.01, 0: 0.93}, 0.98),
        ({1: 0.1, 1 / 3: 0.3, -2 / 3: 0.2, 0: 0.4}, 0.965),
        ({1: 0.005, 0: 0.995}, 1),
    ],
)
def test_paired_intervals_cover(chances, most, games):
    gaps, odds = np.array(list(chances)), list(chances.values())
    counts = np.random.default_rng(0).multinomial(games, odds, 5000)
    intervals = (paired(count @ gaps, count @ gaps**2, games) for count in counts)
    assert 0.935 <= coverage(intervals, gaps @ odds) <= most


def test_the_interquartile_mean_ignores_the_extremes():
    middle, (low, high) = interquartile_mean([0.0, 0.1, 0.4, 0.4, 0.5, 0.5, 0.6, 1.0])
    assert middle == pytest.approx(0.45)
    assert low < middle < high


@pytest.mark.parametrize(("runs", "shared"), [(3, 0), (5, 0), (10, 0), (10, 0.03)])
def test_the_interquartile_interval_covers(runs, shared, monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 300)
    rng = np.random.default_rng(0)
    trials = rng.normal(0.5, 0.04, (600, runs)) + rng.normal(0, shared, (600, 1))
    intervals = (interquartile_mean(rates, shared**2)[1] for rates in trials)
    assert 0.925 <= coverage(intervals, 0.5) <= 0.985


def test_whole_evaluations_cover_the_known_values_of_kuhn_poker():
    # Against one who bets only with the king, always betting breaks even, and doing as they do
    # wins 1 with the king, loses 1 with the jack, and breaks even with the queen.
    runs = [
        evaluate(game_at("kuhn"), ["expert", "greedy"], role="loyal", games=200, seed=seed)
        for seed in range(150)
    ]
    assert coverage((run.results[1].interval for run in runs), 0.5) >= 0.95
    assert 0.9 <= coverage((run.differences[0].interval for run in runs), 0) < 1
