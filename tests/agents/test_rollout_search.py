"""`search:AGENT`."""

import pickle

import numpy as np
import pytest

from tests.kuhn import BET, KING
from tests.tables import both_games, game_at
from tests.training.tiny import tiny
from turncoat import Game, InputError
from turncoat.agents.base import ALL_SEATS, Agent
from turncoat.agents.names import locate, playable_roles
from turncoat.agents.policy import Policy
from turncoat.agents.rollout_search import RolloutSearch
from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.evaluation import evaluate, resolve
from turncoat.training import SelfPlayPPO, train

WINTER = "dead-of-winter"


def midgame(game, count, steps, events=False):
    batch, expert = Batch(game, count, events), resolve("expert", game)
    batch.reset(np.arange(count))
    for _ in range(steps):
        rows = np.flatnonzero(~batch.done)
        batch.step(expert.choose(batch, rows), rows)
    return batch, np.flatnonzero(~batch.done)


@pytest.mark.parametrize(
    ("name", "options", "agent", "steps"),
    [
        ("dorasure", {}, "trained", 9),
        ("dorasure", {}, "greedy", 9),
        (WINTER, {"betrayer": "always"}, "trained", 90),
        (WINTER, {"betrayer": "always"}, "veteran:sleeper", 90),
        (WINTER, {"mode": "cooperative"}, "trained", 90),
    ],
)
def test_it_decides_from_the_view_alone_and_alike_in_any_batch(name, options, agent, steps):
    game = Game(name, **options)
    search, (batch, rows) = resolve(f"search:{agent}:400", game), midgame(game, 60, steps)
    before, chosen = batch.states.tobytes(), search.choose(batch, rows)
    assert batch.states.tobytes() == before
    overruled = chosen != search.agent.choose(batch, rows)
    assert overruled.any()
    for row, action in [*zip(rows[overruled], chosen[overruled], strict=True)][:4]:
        state = batch.state(row)
        assert search.act(state.resample(state.seat, 5).view()) == action
    for row in rows:
        batch.sample(batch.view(row), [7], [row])
    assert pickle.loads(pickle.dumps(search)).choose(batch, rows).tolist() == chosen.tolist()


def test_it_lifts_a_weak_baseline():
    results = evaluate("dorasure", ["search:greedy:300", "greedy"], games=500)
    assert results.difference("search:greedy:300", "greedy").interval[0] > 0


def test_without_a_value_network_it_plays_its_rollouts_out():
    game = game_at("kuhn")
    search = resolve("search:random", game)
    for seed in range(12):
        state = game.new(seed)
        state.step(BET)
        if (card := state.record.cards[state.seat]) != KING - 1:
            assert search.act(state.view()) == (card == KING)


def test_it_samples_the_betrayer_by_the_agents_own_suspicion():
    game, sampled = Game(WINTER, betrayer="always"), []

    class Sure(Policy):
        def suspicion(self, view):
            return np.eye(4)[(view.seat + 2) % 4]

        def play_until(self, batch, seats, turns):
            sampled.append(batch.roles().argmax(axis=1))
            return super().play_until(batch, seats, turns)

    search = RolloutSearch(game, Sure(resolve("trained", game).networks))
    batch, rows = midgame(game, 48, 40)
    for row in rows[batch.roles(rows)[np.arange(len(rows)), batch.seats[rows]] == Role.LOYAL]:
        start = len(sampled)
        search.act(batch.view(row))
        assert all((each == (batch.seats[row] + 2) % 4).all() for each in sampled[start:])
    assert sampled


@pytest.mark.parametrize("settings", [{}, {"network": "gru"}, {"guided": True}])
def test_a_policy_for_one_role_is_searched_in_that_role(settings, tmp_path):
    game = game_at("kuhn")
    run = train(game, tmp_path / "run", "traitor", tiny(steps=100, **settings), quiet=True)
    assert playable_roles(locate(f"search:{run}", game), game) == [Role.TRAITOR]
    results = evaluate(game, f"search:{run}:200", games=20).results
    assert [(result.role, result.games) for result in results] == [("traitor", 20)]


@both_games
@pytest.mark.parametrize("name_of_agent", ["expert", "trained"])
def test_compiled_play_stops_where_the_plain_loop_does(name, name_of_agent):
    game = Game(name)
    agent, ends = resolve(name_of_agent, game), []
    for play_until in (type(agent).play_until, Agent.play_until):
        batch, _ = midgame(game, 16, 12)
        turns = batch.states["turns"][:, None] + np.arange(1, 5)
        play_until(agent, batch, np.full(16, ALL_SEATS, np.uint8), turns)
        assert (batch.states["turns"] >= turns[np.arange(16), batch.seats])[~batch.done].all()
        assert not batch.done.all()
        ends.append(batch.states.tobytes())
    assert ends[0] == ends[1]


@pytest.mark.parametrize(
    ("name", "spelled"),
    [
        ("search:veteran", "search:veteran"),
        (" Search:Veteran:Wary:0300", "search:veteran:wary:300"),
        ("search:trained-2:7", "search:trained-2:7"),
        ("search:300", "search:300"),
    ],
)
def test_its_names(name, spelled):
    assert locate(name, Game(WINTER)).spelled() == spelled


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("search:trained:0", "budget is a whole number"),
        ("search:trained:1.5", "budget is a whole number"),
        ("search:trained:", "budget is a whole number"),
        ("search:traind", "did you mean 'trained'"),
        ("search:search:trained", "baseline or a saved policy"),
        ("search:llm:model", "baseline or a saved policy"),
        (f"search:{__file__}:Bot", "baseline or a saved policy"),
    ],
)
def test_a_bad_name_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        resolve(name, Game("dorasure"))


@pytest.mark.parametrize("name", ["search:{}", "search:torch:{}", "llm:model,fallback={}"])
def test_a_recipe_cannot_reach_a_file_through_another_agent(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game = game_at("kuhn")
    SelfPlayPPO(game, "both", tiny()).agent().save("mine")
    recipe = tiny(league={name.format("mine"): 1})
    with pytest.raises(InputError, match="league: unknown agent"):
        SelfPlayPPO(game, "loyal", recipe)
