import numpy as np
import pytest
from scipy.stats import chisquare

from turncoat import Game
from turncoat.core.batch import Batch
from turncoat.evaluation import evaluate


@pytest.mark.parametrize("players", range(2, 6))
def test_expert_beats_greedy_and_greedy_beats_random(players):
    results = evaluate(
        Game("dorasure", players=players), ["random", "greedy", "expert"], games=2000
    )
    assert results.difference("expert", "greedy").interval[0] > 0.1
    assert results.difference("greedy", "random").interval[0] > 0
    assert players != 4 or 0.35 < results.results[-1].win_rate < 0.55


def test_quests_and_heroes_are_really_shuffled():
    batch = Batch(Game("dorasure"), 5000)
    batch.reset(np.arange(batch.size))
    for dealt in (*batch.states["sites"]["quest"].T, *batch.states["heroes"]["sheet"].T[:4]):
        assert chisquare(np.bincount(dealt)).pvalue > 1e-4
