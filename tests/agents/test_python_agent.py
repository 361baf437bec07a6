"""Users' bots outside an evaluation: through `resolve`, and as an environment's `others`."""

import pickle

import gymnasium
import numpy as np
import pytest

from tests.evaluation import bots
from tests.tables import WINTER, game_at
from turncoat.agents.base import Agent, OwnGames, play_out
from turncoat.agents.views import Views
from turncoat.core.batch import Batch
from turncoat.errors import InputError
from turncoat.evaluation import resolve

ARRAYS = ("observations", "action_masks", "events", "event_counts", "games", "seats", "first")


def dealt(table, size=4):
    batch = Batch(game_at(table), size, events=True)
    batch.reset(np.arange(size))
    return batch


@pytest.mark.parametrize("table", ["dorasure", "winter", "kuhn"])
def test_each_row_is_its_seats_own_view(table):
    batch, own, agent = dealt(table), OwnGames(), resolve("random", game_at(table))
    for _ in range(30):
        if not len(rows := np.flatnonzero(~batch.done)):
            break
        views = Views.from_batch(batch, rows, own)
        for other in (Views.of([batch.view(row) for row in rows], rows), Views.of(views, rows)):
            assert all(np.array_equal(getattr(views, a), getattr(other, a)) for a in ARRAYS)
        batch.step(agent.choose(batch, rows), rows)


def test_views_that_were_kept_never_show_a_later_moment():
    batch = dealt("winter")
    views = Views.from_batch(batch, [1, 3], OwnGames())
    copy, before = pickle.loads(pickle.dumps(views)), views[-1].text
    play_out(batch, resolve("random", batch.game))
    assert (copy[1].text, copy.games.tolist()) == (before, [1, 3])
    with pytest.raises(InputError, match="moved on"):
        views[0]


def test_a_memory_is_cleared_when_a_later_game_takes_a_row():
    def final_states(bot):
        batch, agent = dealt("dorasure"), resolve(bot, game_at("dorasure"))
        play_out(batch, agent)
        batch.reset([7, 8], [0, 2])
        play_out(batch, agent)
        return batch.states.tobytes()

    assert final_states(bots.RemembersEach) == final_states(bots.Remembers)


def test_as_others_either_method_gives_the_same_games():
    def single(others):
        env = gymnasium.make(WINTER, role="traitor", others=others)
        _, info = env.reset(seed=3)
        for _ in range(20):
            observation, _, ended, _, info = env.step(int(info["action_mask"].argmax()))
            if ended:
                observation, info = env.reset()
        return observation.tolist()

    def vector(others):
        envs = gymnasium.make_vec(WINTER, num_envs=3, role="traitor", others=others)
        _, info = envs.reset(seed=3)
        for _ in range(60):
            observations, *_, info = envs.step(info["action_mask"].argmax(axis=1))
        return observations.tolist()

    for play in (single, vector):
        assert play(bots.named("RemembersEach")) == play(bots.Remembers) != play(bots.First)


def test_act_batch_plays_when_an_agent_has_both():
    class Both(bots.FirstOfEach, Agent):
        def act(self, view):
            raise AssertionError

    batch = dealt("kuhn")
    play_out(batch, resolve(Both(), batch.game))
    assert batch.done.all()


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [(None, InputError, "not None"), (KeyError("mine"), KeyError, "mine")],
)
def test_outside_an_evaluation_a_failure_is_raised(answer, error, message):
    bot = type("Bot", (), {"act_batch": lambda self, views: [answer] * len(views)})
    batch = dealt("kuhn")
    with pytest.raises(error, match=message):
        play_out(batch, resolve(bot, batch.game))
    with pytest.raises(error, match=message):
        resolve(bot, batch.game).act(batch.view(0))
