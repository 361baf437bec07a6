"""The extras are the same in every form, true to the game, and tell a seat nothing hidden."""

import random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import turncoat
from tests.tables import DORASURE, WINTER, both_games, game_at
from turncoat.adapters.environments import gymnasium_env, vector_env
from turncoat.adapters.extras import Extras
from turncoat.agents.baselines import baseline
from turncoat.dead_of_winter.events import Saw

ALL = ["state", "roles", "events", "summary", "advice"]


def told(info):
    return [tuple(event) for event in info["events"][: info["event_count"]].tolist()]


@pytest.mark.parametrize("table", ["dorasure", "winter-5-betrayed", "kuhn"])
@pytest.mark.parametrize("seat", ["all", 1])
def test_a_single_environments_extras_are_the_games_own(table, seat):
    game = game_at(table)
    env, expert = gymnasium_env(game, seat=seat, extras=ALL), baseline(game, "expert")
    assert env.game is game
    env.action_space.seed(0)
    (_, info), ended, seen = env.reset(seed=0), False, []
    while True:
        state = env.game_state
        assert np.array_equal(info["state"], state.vector())
        assert info["roles"].tolist() == state.roles()
        assert info["events_dropped"] == 0
        seen += told(info) if info["seat"] == 1 else []
        if ended:
            break
        assert "summary" not in info
        assert info["advice"] == expert.act(state.view())
        _, _, ended, _, info = env.step(env.action_space.sample())
    seen += state.view(1).events if info["seat"] != 1 else []
    assert seen == [(e.kind, e.seat, e.a, e.b, e.c, e.d) for e in state.events(1)]
    assert info["summary"]["outcome"] in game.engine.outcomes
    assert info["advice"] == -1


@pytest.mark.parametrize("table", ["dorasure", "winter", "kuhn"])
@pytest.mark.parametrize("options", [{"seat": "all"}, {"seat": "all", "threads": 2}, {"seat": 1}])
def test_the_vector_form_gives_the_extras_of_single_games(table, options):
    shared = {"extras": ALL, "max_events": 24, "seat": options["seat"]}
    native = vector_env(game_at(table), 3, **shared | options)
    plain = gymnasium.vector.SyncVectorEnv([lambda: gymnasium_env(game_at(table), **shared)] * 3)
    native.action_space.seed(0)
    assert data_equivalence(native.reset(seed=1), plain.reset(seed=1), exact=True)
    games = dropped = 0
    while games < 4:
        actions = native.action_space.sample()
        (*_, ended, _, info), theirs = native.step(actions), plain.step(actions)[4]
        assert data_equivalence(info, theirs, exact=True)
        games, dropped = games + ended.sum(), dropped + info["events_dropped"].sum()
        info["events"] += 1  # An array that comes back recycled must not show this.
    assert dropped or table == "kuhn"
    native.close()


def test_when_events_do_not_fit_the_newest_are_kept_and_the_rest_are_counted():
    env = gymnasium.make(WINTER, seat=3, extras="events", max_events=5)
    _, info = env.reset(seed=0)
    events = env.unwrapped.game_state.view().events
    assert (told(info), info["events_dropped"]) == (events[-5:], len(events) - 5)


def test_events_are_the_same_in_games_that_differ_only_in_what_the_seat_cannot_see():
    game = game_at("winter")
    state = game.new(0)
    baseline(game, "expert").play_alone(state, 0b0111)
    twins = [state, *(state.resample(3, seed) for seed in range(5))]
    envs = vector_env(game, 6, seat=3, extras=["events", "advice", "state"])
    observations, info = envs.reset(options={"state": twins})
    for shown in (observations, info["events"], info["event_count"], info["advice"]):
        assert (shown == shown[0]).all()
    assert info["event_count"][0] > 0
    assert len(np.unique(info["state"], axis=0)) == 6


@pytest.mark.parametrize("table", ["winter", "winter-3-rulebook", "winter-5-betrayed", "dorasure"])
def test_a_step_that_leaves_a_seat_the_same_view_tells_it_the_same_events(table):
    """Twins differ in all that the seat cannot see, and so may the action that another takes."""
    game, draw, compared, hidden_actions = game_at(table), random.Random(0), 0, 0
    expert, extras = baseline(game, "expert"), Extras(game, ["events", "advice"])
    while compared < 600:
        state = game.new(draw.randrange(10**6))
        while not state.done:
            seat = draw.randrange(game.players)
            twin = state.resample(seat, compared)
            twin.record.dice = state.record.dice
            action = draw.choice([expert.act(state.view()), draw.choice(state.legal_actions())])
            other = action if action in twin.legal_actions() else draw.choice(twin.legal_actions())
            state.step(action)
            twin.step(other)
            ours, theirs = state.view(seat), twin.view(seat)
            # The last ballot of a vote shows the others, and the table keeps no trace of them.
            shows_ballots = "winter" in table and any(e.kind == Saw.VOTED for e in ours.events)
            if bytes(ours.record) == bytes(theirs.record) and not (shows_ballots or state.done):
                assert (ours.all_events, ours.history) == (theirs.all_events, theirs.history)
                infos = [extras.of_state(each, [seat])[0] for each in (state, twin)]
                assert data_equivalence(*infos, exact=True)
                compared, hidden_actions = compared + 1, hidden_actions + (action != other)
    assert hidden_actions or table == "dorasure"


def test_a_large_same_step_batch_keeps_the_last_extras_of_games_that_end():
    late, same = (
        vector_env(game_at("dorasure"), 200, extras=ALL, autoreset_mode=mode)
        for mode in ("NextStep", "SameStep")
    )
    late.reset(seed=0)
    same.reset(seed=0)
    late.action_space.seed(0)
    ended = np.zeros(1, bool)
    while not ended.any():
        actions = late.action_space.sample()
        (*_, ended, _, last), info = late.step(actions), same.step(actions)[4]
    for name in ("events", "state"):
        assert np.array_equal(info["final_info"][name][ended], last[name][ended])
        assert not info["final_info"][name][~ended].any()


@both_games
def test_pettingzoo_agents_each_get_their_own_events(name):
    aec, parallel = (make(name, extras=ALL) for make in (turncoat.aec_env, turncoat.parallel_env))
    aec.reset(seed=0)
    _, infos = parallel.reset(seed=0)
    while parallel.agents:
        action = aec.last()[4]["advice"]
        aec.step(action)
        infos = parallel.step({infos["player_0"]["active_agent"]: action})[4]
        for seat, agent in enumerate(aec.possible_agents):
            assert told(aec.infos[agent]) == told(infos[agent]) == aec.game_state.view(seat).events
    assert np.array_equal(infos["player_2"]["state"], aec.state())
    assert infos["player_2"]["summary"] == aec.infos["player_0"]["summary"]


def test_only_a_last_info_has_extras_that_nobody_asked_for():
    env = gymnasium.make(WINTER)
    env.action_space.seed(0)
    (_, info), ended = env.reset(seed=0), False
    while not ended:
        assert set(info) == {"action_mask", "seat"}
        _, _, ended, _, info = env.step(env.action_space.sample())
    assert set(info) == {"action_mask", "seat", "roles", "summary"}
    assert {"outcome", "right_exiles", "traitor_lies", "sabotage"} < set(info["summary"])
    assert not gymnasium.make_vec(WINTER)._pool.batch.keeps_events


def test_gymnasiums_checker_passes_with_every_extra():
    check_env(gymnasium.make(DORASURE, extras=ALL).unwrapped, skip_render_check=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"extras": ["stat"]}, "did you mean 'state'"),
        ({"extras": True}, "should be a list"),
        ({"extras": [["state"]]}, "no extra"),
        ({"max_events": 0}, "max_events should be from 1"),
        ({"illegal": "ignore"}, "raise, forfeit"),
        ({"autoreset_mode": "Never"}, "no autoreset mode"),
        ({"max_episode_steps": 0}, "max_episode_steps should be from 1"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        gymnasium.make_vec(DORASURE, **options)
