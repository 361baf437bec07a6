import numpy as np
import pytest

from tests.kuhn import KING
from tests.tables import both_games, game_at
from turncoat import Game
from turncoat.agents.base import play_out
from turncoat.agents.baselines import baseline
from turncoat.agents.search import SearchAgent
from turncoat.agents.value_network import ValueNetwork, estimate, shipped_value_network
from turncoat.compiler.language import entry
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, u8
from turncoat.core.batch import Batch
from turncoat.evaluation.battle.regret import battle_regret


@entry
def judged(judge: ValueNetwork, counts: Array[u8]) -> float:
    return estimate(judge, counts)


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


def test_without_a_judge_search_plays_its_rollouts_out():
    game = game_at("kuhn")
    search = SearchAgent(game, budget=2000)
    for seed in range(12):
        state = game.new(seed)
        state.step(game.action_names.index("bet"))
        if (card := state.record.cards[state.seat]) != KING - 1:
            assert search.act(state.view()) == (card == KING)


@both_games
def test_the_shipped_judge_fits_experts_games(name):
    game = Game(name)
    batch, expert = Batch(game, 1500), baseline(game, "expert")
    batch.reset(np.arange(batch.size))
    for _ in range(35 if name == "dorasure" else 160):
        rows = np.flatnonzero(~batch.done)
        batch.step(expert.choose(batch, rows), rows)
    rows = np.flatnonzero(~batch.done)
    seen = batch.counts(rows, np.zeros(len(rows), int))
    chances = np.array(
        [call(judged, shipped_value_network(game.engine), counts) for counts in seen]
    )
    play_out(batch, expert)
    wins = batch.rewards(rows)[:, 0]
    assert chances.mean() == pytest.approx(wins.mean(), abs=0.06)
    assert np.mean((chances - wins) ** 2) < 0.95 * wins.var()


@pytest.mark.parametrize("budget", [0, 1.5, 10**10])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(ValueError, match="search budget"):
        SearchAgent(Game("dorasure"), budget)
