"""Each test runs on one of the library's own environments, and then on ours."""

import ctypes
import sys
import threading
import time

import gymnasium
import numpy as np
import pytest
from pettingzoo.test.example_envs import generated_agents_env_v0
from pettingzoo.utils import BaseWrapper

import turncoat
from tests.tables import DORASURE, WINTER, both_copies, game_at
from turncoat.adapters import env_pool
from turncoat.adapters.environments import gymnasium_env, vector_env
from turncoat.agents.baselines import baseline
from turncoat.agents.names import resolve
from turncoat.compiler import thread_pool
from turncoat.core.batch import Batch

beside_cart_pole = pytest.mark.parametrize("env_id", ["CartPole-v1", DORASURE])
beside_pettingzoos_own = pytest.mark.parametrize(
    "make", [generated_agents_env_v0.raw_env, lambda: turncoat.aec_env("dorasure")]
)


@beside_cart_pole
@both_copies
@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_copy_samples_what_the_original_does(env_id, clone, make):
    env = make(env_id)
    env.reset(seed=0)
    env.action_space.seed(1)
    env.observation_space.seed(1)
    twin = clone(env)
    for space in ("action_space", "observation_space"):
        drawn = [[getattr(each, space).sample() for _ in range(20)] for each in (env, twin)]
        assert np.array_equal(*drawn)


@beside_pettingzoos_own
@both_copies
def test_a_copied_aec_environment_samples_what_the_original_does(make, clone):
    env = make()
    env.reset(seed=0)
    agent = env.agent_selection
    env.action_space(agent).seed(1)
    drawn = [[each.action_space(agent).sample() for _ in range(20)] for each in (clone(env), env)]
    assert drawn[0] == drawn[1]


class CutShort(BaseWrapper):
    def step(self, action):
        super().step(action)
        if action is not None:
            self.unwrapped.truncations = dict.fromkeys(self.agents, True)


@beside_pettingzoos_own
def test_agents_that_a_wrapper_truncates_step_none_and_leave(make):
    env = CutShort(make())
    env.reset(seed=0)
    env.step(env.action_space(env.agent_selection).sample())
    present, left = sorted(env.agents), []
    for agent in env.agent_iter(100):
        assert env.last()[3]
        left.append(agent)
        env.step(None)
    assert (sorted(left), env.agents) == (present, [])


def test_one_truncated_agent_takes_the_others_with_it():
    env = turncoat.aec_env("dorasure")
    env.reset(seed=0)
    env.truncations[env.agent_selection] = True
    for _ in env.agent_iter(4):
        assert env.last()[3]
        env.step(None)
    assert env.agents == []


@beside_cart_pole
def test_a_step_limit_truncates_and_the_next_step_deals(env_id):
    envs = gymnasium.make_vec(env_id, 2, max_episode_steps=3)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    cut = [envs.step(envs.action_space.sample())[3].all() for _ in range(7)]
    assert cut == [False, False, True, False, False, False, True]


@pytest.mark.parametrize("mode", ["rgb_array_list", "ansi_list"])
def test_a_list_mode_collects_frames_as_gymnasiums_wrapper_does(mode):
    def frames(env):
        env.reset(seed=0)
        env.step(np.array(first).reshape(env.action_space.shape))
        return env.render(), env.render()

    first = game_at("dorasure").new(0).legal_actions()[0]
    single, emptied = frames(gymnasium.make(DORASURE, render_mode=mode))
    (native,), also_emptied = frames(gymnasium.make_vec(DORASURE, render_mode=mode))
    assert (len(single), emptied, also_emptied) == (2, [], ([],))
    assert np.array_equal(single, native)


def test_gymnasiums_own_vector_samples_legally_when_given_the_masks():
    envs = gymnasium.make_vec(DORASURE, 3, "sync")
    _, info = envs.reset(seed=0)
    envs.action_space.seed(0)
    for _ in range(150):
        info = envs.step(envs.action_space.sample(tuple(info["action_mask"])))[4]
    assert "autoreset_mode" not in gymnasium.make(DORASURE).metadata


@pytest.mark.parametrize(
    "make",
    [gymnasium_env, vector_env, turncoat.aec_env, turncoat.parallel_env, turncoat.sb3_vec_env],
)
def test_an_unknown_reset_option_is_named_in_a_warning(make):
    env, options = make("dorasure"), {"nonsense": 1}
    with pytest.warns(UserWarning, match="ignores the option 'nonsense'"):
        if hasattr(env, "set_options"):
            env.set_options(options)
            env.reset()
        else:
            env.reset(options=options)


def race(work, rounds):
    """Run `work` in two threads. An action may be illegal by its turn, but nothing worse."""
    failures, interval = [], sys.getswitchinterval()

    def run():
        for _ in range(rounds):
            try:
                work()
            except turncoat.InputError:
                pass
            except Exception as error:
                failures.append(error)

    threads = [threading.Thread(target=run) for _ in range(2)]
    sys.setswitchinterval(1e-5)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert failures == []


def assert_sound(batch):
    """Each game is the one that its actions lead to from its deal."""
    for row in range(0, batch.size, 16):
        state = batch.game.new(int(batch.states["dice"]["seed"][row]))
        for action in batch.actions(row):
            state.step(action)
        assert bytes(state.record) == bytes(batch.state(row).record)


@pytest.mark.parametrize("seat", ["all", 0])
def test_two_threads_take_turns_with_a_vector_environment(seat):
    envs = gymnasium.make_vec(WINTER, 128, seat=seat, illegal="forfeit", extras=["events"])
    envs.reset(seed=0)
    race(lambda: envs.step(envs.action_space.sample()), 40)
    envs.step(envs.action_space.sample())
    batch = envs._pool.batch
    batch.reset(batch.states["bot_seed"][batch.done], np.flatnonzero(batch.done))
    assert_sound(batch)


def test_two_threads_take_turns_with_a_batch():
    batch = Batch(game_at("winter"), 128, events=True)
    bot = baseline(batch.game, "random")

    def work():
        batch.reset(np.arange(batch.size))
        bot.play(batch, np.full(batch.size, 0b1111, np.uint8))

    race(work, 4)
    assert_sound(batch)


def test_two_threads_take_turns_with_a_state_and_a_single_environment():
    state, env = game_at("winter").new(0), gymnasium_env("dead-of-winter", others="random")
    race(lambda: state.step((state.legal_actions() or [0])[-1]), 200)
    assert state.verified().record.decisions > 20
    env.reset(seed=0)
    race(lambda: env.reset() if env.game_state.done else env.step(env.action_space.sample()), 200)
    env.game_state.verified()


@pytest.mark.parametrize("name", ["expert", "trained", "search:100"])
def test_two_threads_share_an_agent_and_a_game(name):
    game = game_at("dorasure")
    agent, states = resolve(name, game), [game.new(seed) for seed in range(6)]
    expected = [agent.act(state.view()) for state in states]

    def work():
        assert [agent.act(state.view()) for state in states] == expected

    race(work, 10)


def test_two_threads_take_turns_with_the_other_forms():
    native = turncoat.sb3_vec_env("dorasure", 64, illegal="forfeit", extras=["events"])
    native.reset()
    race(lambda: native.step(native.action_masks().argmax(axis=1)), 30)
    assert_sound(native._pool.batch)
    aec, parallel = turncoat.aec_env("dead-of-winter"), turncoat.parallel_env("dead-of-winter")
    aec.reset(seed=0)
    parallel.reset(seed=0)
    race(lambda: aec.step(aec.action_space(aec.agent_selection).sample()), 30)
    race(lambda: parallel.step({a: parallel.action_space(a).sample() for a in parallel.agents}), 30)
    for env in (aec, parallel):
        assert env.game_state.verified().record.decisions > 0


def test_close_does_not_wait_out_a_threads_patience_on_a_busy_machine(monkeypatch):
    offers, waiting = [], threading.Event()

    @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int64)
    def lose_the_core(_):
        offers.append(None)
        waiting.set()
        time.sleep(0.003)
        return 0

    monkeypatch.setattr(thread_pool, "_give_way", lambda: thread_pool._address(lose_the_core))
    monkeypatch.setattr(env_pool, "usable_cores", lambda: 2)
    envs, before = gymnasium.make_vec(DORASURE, 64, threads=2), set(threading.enumerate())
    envs.reset(seed=0)
    envs.step(envs.action_space.sample())
    assert waiting.wait(60)
    envs.close()
    assert len(offers) < thread_pool.PATIENCE
    assert set(threading.enumerate()) <= before
