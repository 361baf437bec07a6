import functools
import warnings

import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.utils.env_checker import data_equivalence
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecMonitor

import turncoat
from tests.tables import DORASURE, WINTER, both_copies, every_seating


def monitored(env_id, **options):
    return Monitor(gymnasium.make(f"turncoat:{env_id}", **options))


def native(env_id, num_envs, **options):
    return turncoat.sb3_vec_env(gymnasium.spec(env_id).kwargs["game"], num_envs, **options)


@every_seating
def test_stable_baselines_checker_passes_without_warnings(env_id, options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(env_id, **options))


def assert_like_a_dummy_one(env_id, options):
    ours = native(env_id, 3, **options)
    theirs = DummyVecEnv([functools.partial(monitored, env_id, **options)] * 3)
    assert ours.seed(4) == theirs.seed(4)
    assert np.array_equal(ours.reset(), theirs.reset())
    chooser, games = np.random.default_rng(0), 0
    while games < 5:
        assert data_equivalence(ours.reset_infos, theirs.reset_infos, exact=True)
        masks = get_action_masks(ours)
        assert np.array_equal(masks, get_action_masks(theirs))
        actions = (chooser.random(masks.shape) * masks).argmax(1)
        (*arrays, infos), (*expected, their_infos) = ours.step(actions), theirs.step(actions)
        assert all(np.array_equal(a, b) for a, b in zip(arrays, expected, strict=True))
        for row in np.flatnonzero(arrays[2]):
            infos[row]["episode"]["t"] = their_infos[row]["episode"]["t"]
            games += 1
        assert data_equivalence(infos, their_infos, exact=True)


@every_seating
def test_the_native_vec_env_matches_a_dummy_one(env_id, options):
    assert_like_a_dummy_one(env_id, options)


@pytest.mark.parametrize("limit", [None, 20])
def test_so_it_does_with_extras_and_a_step_limit(limit):
    extras = ["state", "roles", "events", "summary", "advice"]
    assert_like_a_dummy_one(DORASURE, {"extras": extras, "max_episode_steps": limit})


def test_vec_monitor_finds_every_seats_rewards():
    with pytest.warns(UserWarning, match="already wrapped"):
        env = VecMonitor(native(WINTER, 1, seat="all"), info_keywords=("rewards",))
    env.seed(0)
    env.reset()
    while not (step := env.step(get_action_masks(env).argmax(axis=1)))[2][0]:
        pass
    assert step[3][0]["episode"]["rewards"].shape == (4,)


@pytest.mark.parametrize(
    "make",
    [
        lambda: gymnasium.make(WINTER),
        lambda: DummyVecEnv([functools.partial(monitored, DORASURE)] * 2),
        lambda: SubprocVecEnv([functools.partial(gymnasium.make, f"turncoat:{WINTER}")] * 2),
        lambda: native(WINTER, 4, role="traitor"),
    ],
    ids=["bare", "dummy", "subprocess", "native"],
)
def test_stock_maskable_ppo_finds_the_masks_with_validation_on(make, tmp_path):
    assert torch.distributions.Distribution._validate_args
    env = make()
    model = MaskablePPO("MlpPolicy", env, n_steps=64, batch_size=64, n_epochs=2, seed=0)
    winter = model.observation_space != gymnasium.make(DORASURE).observation_space
    trial = native(WINTER if winter else DORASURE, 2)
    callback = MaskableEvalCallback(trial, n_eval_episodes=2, eval_freq=64, verbose=0, warn=False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Training and eval env are not of the same type")
        model.learn(128, callback=callback)
    assert 0 <= callback.last_mean_reward <= 1
    model.save(tmp_path / "model.zip")
    assert type(MaskablePPO.load(tmp_path / "model.zip").action_space) is gymnasium.spaces.Discrete
    env.close()


@both_copies
def test_a_copy_of_the_native_vec_env_plays_the_same_games_by_itself(clone):
    def play(env):
        return [env.step(env.action_masks().argmax(axis=1))[0] for _ in range(100)]

    env = native(DORASURE, 3)
    env.seed(0)
    env.reset()
    play(env)
    twin = clone(env)
    assert np.array_equal(play(env), play(twin))
