import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import turncoat
from tests.tables import DORASURE, WINTER, both_copies, every_seating


def play(env, seed):
    """Every step of one game of sampled actions."""
    env.action_space.seed(seed)
    steps, ended = [env.reset(seed=seed)], False
    while not ended:
        steps.append(env.step(env.action_space.sample()))
        ended = steps[-1][2]
    return steps


@every_seating
def test_gymnasiums_checker_passes_without_warnings(env_id, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(env_id, **options).unwrapped)


@every_seating
def test_a_game_pays_once_at_its_end_and_then_refuses_to_go_on(env_id, options):
    env = gymnasium.make(env_id, **options)
    _, *steps, (observation, reward, _, truncated, info) = play(env, 0)
    assert all(step[1] == 0 and step[4]["action_mask"].any() for step in steps)
    assert reward == env.unwrapped.game_state.rewards()[info["seat"]]
    assert observation in env.observation_space
    assert not truncated
    assert not info["action_mask"].any()
    with pytest.raises(ValueError, match="the game is over"):
        env.step(0)


@every_seating
def test_an_illegal_action_raises_and_changes_nothing(env_id, options):
    env = gymnasium.make(env_id, **options)
    _, info = env.reset(seed=0)
    before = bytes(env.unwrapped.game_state.record)
    with pytest.raises(ValueError, match="is illegal"):
        env.step(np.flatnonzero(info["action_mask"] == 0)[0])
    assert bytes(env.unwrapped.game_state.record) == before
    assert np.array_equal(env.unwrapped.action_masks(), info["action_mask"])


@pytest.mark.parametrize("env_id", [DORASURE, WINTER])
def test_options_hold_across_resets_and_the_games_differ(env_id):
    env = gymnasium.make(env_id, players=3).unwrapped
    records = []
    for seed in (1, None, 1):
        env.reset(seed=seed)
        records.append(bytes(env.game_state.record))
        assert env.game_state.record.players == 3
    assert records[0] == records[2] != records[1]


@pytest.mark.parametrize(("role", "number"), [("loyal", 0), ("traitor", 1)])
def test_a_role_gives_the_caller_one_seat_of_that_role(role, number):
    env = gymnasium.make(WINTER, role=role, others="greedy", betrayer="always").unwrapped
    seats = set()
    for seed in range(24):
        first, *steps = play(env, seed)
        seat = first[1]["seat"]
        assert env.game_state.roles()[seat] == number
        assert {step[4]["seat"] for step in steps} == {seat}
        assert "rewards" not in steps[-1][4]
        seats.add(seat)
    assert seats == {0, 1, 2, 3}


def test_a_role_and_a_seat_together_both_hold():
    env = gymnasium.make(WINTER, role="traitor", seat=2, others="random").unwrapped
    for seed in range(6):
        assert env.reset(seed=seed)[1]["seat"] == 2
        assert env.game_state.roles()[2] == 1


def test_the_default_seating():
    def seats(env_id, **options):
        return {step[-1]["seat"] for step in play(gymnasium.make(env_id, **options), 0)}

    assert seats(DORASURE) == seats(WINTER, mode="cooperative") == {0, 1, 2, 3}
    assert seats(WINTER) == {0}


@pytest.mark.parametrize(
    ("env_id", "options", "cause"),
    [
        (DORASURE, {"role": "traitor"}, "no traitor role"),
        (WINTER, {"role": "traitor", "betrayer": "never"}, "betrayer is 'never'"),
        (WINTER, {"role": "trator"}, "did you mean 'traitor'"),
        (WINTER, {"role": "cooperative"}, "needs a cooperative game"),
        (WINTER, {"seat": 4}, "seat should be 0 to 3"),
        (WINTER, {"seat": "all", "others": "expert"}, "leaves no seat"),
        (WINTER, {"others": "exprt"}, "exprt"),
        (DORASURE, {"render_mode": "video"}, "no render mode"),
    ],
)
def test_bad_seating_is_named(env_id, options, cause):
    with pytest.raises(ValueError, match=cause):
        gymnasium.make(env_id, **options)


@pytest.mark.parametrize("env_id", [DORASURE, WINTER])
@both_copies
def test_a_copied_environment_plays_on_by_itself(env_id, clone):
    env = gymnasium.make(env_id).unwrapped
    env.reset(seed=3)
    before, twin = bytes(env.game_state.record), clone(env)
    while not twin.step(twin.action_space.sample())[2]:
        pass
    assert bytes(env.game_state.record) == before


@pytest.mark.parametrize("others", ["random", "greedy", "expert", "search:200", "trained"])
@both_copies
def test_a_copy_meets_the_same_players(others, clone):
    def play(env):
        while not env.step(env.action_masks().argmax())[2]:
            pass
        return env.game_state.history(0)

    env = gymnasium.make(DORASURE, seat=1, others=others).unwrapped
    env.reset(seed=3)
    assert play(clone(env)) == play(env)


def test_text_rendering_shows_the_callers_seat(capsys):
    env = gymnasium.make(WINTER, seat=1, render_mode="ansi")
    env.reset(seed=0)
    assert env.render() == env.unwrapped.game_state.text(1)
    gymnasium.make(WINTER, seat=1, render_mode="human").reset(seed=0)
    assert capsys.readouterr().out == env.render() + "\n"


@pytest.mark.parametrize("imports", ["gymnasium, turncoat", "turncoat, gymnasium"])
def test_another_process_plays_the_same_game_without_torch_or_numba(imports):
    expected = [play(gymnasium.make(env_id), 5)[-1][0].sum() for env_id in (DORASURE, WINTER)]
    program = f"""
import sys, {imports}
for env_id in {(DORASURE, WINTER)}:
    env = gymnasium.make(env_id)
    env.action_space.seed(5)
    env.reset(seed=5)
    while not (step := env.step(env.action_space.sample()))[2]:
        pass
    print(step[0].sum())
assert not {{"torch", "numba"}} & set(sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.split() == list(map(str, expected))


def test_the_package_lists_its_public_names():
    assert all(callable(getattr(turncoat, name)) for name in dir(turncoat))
    with pytest.raises(AttributeError):
        _ = turncoat.absent
