import dataclasses
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

from tests import kuhn
from tests.kuhn import KING
from tests.tables import both_games, game_at
from turncoat import Game
from turncoat.agents.base import play_out
from turncoat.agents.baselines import baseline
from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.search import SearchAgent
from turncoat.agents.value_network import (
    read_value_network,
    value_network_file,
    write_value_network,
)
from turncoat.core.batch import Batch
from turncoat.evaluation.battle.regret import battle_regret
from turncoat.training.value_network import fit

SAMPLE = Path(__file__).parents[1] / "samples/value-1.safetensors"


@both_games
def test_search_decides_from_the_view_alone_and_leaves_the_game_untouched(name):
    game = Game(name)
    state, search, expert = game.new(1), SearchAgent(game, budget=600), baseline(game, "expert")
    overruled = 0
    while not state.done:
        before, action = bytes(state.record), search.act(state.view())
        assert search.act(state.resample(state.seat, 5).view()) == action
        assert bytes(state.record) == before
        overruled += action != expert.act(state.view())
        state.step(action)
    assert overruled > 0


def test_search_gives_away_less_of_the_battle_than_expert():
    game = Game("dorasure", players=2)
    agents = SearchAgent(game, budget=20_000), baseline(game, "expert")
    searching, plain = (battle_regret(game, agent, 40).regret for agent in agents)
    assert searching < plain


def test_without_a_value_network_search_plays_its_rollouts_out():
    game = game_at("kuhn")
    search = SearchAgent(game, budget=2000)
    for seed in range(12):
        state = game.new(seed)
        state.step(game.action_names.index("bet"))
        if (card := state.record.cards[state.seat]) != KING - 1:
            assert search.act(state.view()) == (card == KING)


@both_games
def test_the_shipped_value_network_fits_experts_games(name):
    game = Game(name)
    batch, expert = Batch(game, 1500), baseline(game, "expert")
    batch.reset(np.arange(batch.size))
    for _ in range(35 if name == "dorasure" else 160):
        rows = np.flatnonzero(~batch.done)
        batch.step(expert.choose(batch, rows), rows)
    rows = np.flatnonzero(~batch.done)
    counts = batch.counts(rows, np.zeros(len(rows), int))
    logits = read_value_network(game)(Sparse.of_counts(counts, game.scale))[:, 0]
    chances = 1 / (1 + np.exp(-logits))
    play_out(batch, expert)
    wins = batch.rewards(rows)[:, 0]
    assert chances.mean() == pytest.approx(wins.mean(), abs=0.06)
    assert np.mean((chances - wins) ** 2) < 0.95 * wins.var()


@pytest.mark.parametrize("budget", [0, 1.5, 10**10])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(ValueError, match="search budget"):
        SearchAgent(Game("dorasure"), budget)


def moved(engine, folder, **changes):
    """The engine with its pack, and so its value network, in another folder."""
    pack_file = shutil.copy(engine.pack_file, folder / "pack.toml")
    return Game(dataclasses.replace(engine, pack_file=pack_file, **changes))


def test_a_value_network_is_fitted_for_any_game_and_refused_for_another_layout(tmp_path):
    game = moved(kuhn.ENGINE, tmp_path)
    write_value_network(game, fit(game, 300))
    openings = [game.new(seed) for seed in range(20)]
    values = {
        state.record.cards[0]: read_value_network(game)(Sparse.of_row(state.observation())).item()
        for state in openings
    }
    assert values[0] < values[1] < values[KING]
    with pytest.raises(ValueError, match=r"another layout .*value_network kuhn"):
        SearchAgent(moved(kuhn.ENGINE, tmp_path, action_names=("bet", "pass")))


def test_a_stored_value_network_opens(tmp_path):
    game = moved(kuhn.ENGINE, tmp_path)
    shutil.copy(SAMPLE, value_network_file(game.engine))
    king = next(state for state in map(game.new, range(20)) if state.record.cards[0] == KING)
    value = read_value_network(game)(Sparse.of_row(king.observation())).item()
    assert value == pytest.approx(1.374, abs=1e-3)


def test_ctrl_c_stops_a_long_search():
    def interrupt(*_):
        raise KeyboardInterrupt

    game = game_at("kuhn")
    SearchAgent(game, 1).act(game.new(0).view())
    before = signal.signal(signal.SIGVTALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
        with pytest.raises(KeyboardInterrupt) as caught:
            SearchAgent(game, 10**9).act(worth_a_bluff(game))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
    (frame,) = [entry for entry in caught.traceback if entry.name == "act"]
    assert frame.locals["tallies"][0].spent < 10**9


def worth_a_bluff(game):
    """A view in which the other action stays a candidate: with the lowest card, a bluff pays."""
    return next(state for state in map(game.new, range(20)) if state.record.cards[0] == 0).view()
