import os
import pickle
from unittest import mock

import gymnasium
import numpy as np
import psutil
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

from tests.tables import DORASURE, WINTER, both_copies, every_seating


def unasked_dropped(info):
    """A single game's last info always has these extras."""
    kept = {key: value for key, value in info.items() if key.strip("_") not in ("roles", "summary")}
    return kept | {key: unasked_dropped(kept[key]) for key in kept.keys() & {"final_info"}}


@every_seating
@pytest.mark.parametrize("threads", [1, 2])
def test_it_matches_gymnasiums_own_vector_of_single_games(env_id, options, threads):
    native = gymnasium.make_vec(env_id, num_envs=3, threads=threads, **options)
    plain = gymnasium.make_vec(env_id, num_envs=3, vectorization_mode="sync", **options)
    assert native.observation_space == plain.observation_space
    assert native.action_space == plain.action_space
    assert native.metadata["autoreset_mode"] == plain.metadata["autoreset_mode"]
    native.action_space.seed(0)
    assert data_equivalence(native.reset(seed=7), plain.reset(seed=7), exact=True)
    games = 0
    while games < 7:
        actions = native.action_space.sample()
        ours, theirs = native.step(actions), plain.step(actions)
        assert all(np.array_equal(a, b) for a, b in zip(ours[:4], theirs[:4], strict=True))
        assert data_equivalence(ours[4], unasked_dropped(theirs[4]), exact=True)
        games += ours[2].sum()
    assert data_equivalence(native.reset(), plain.reset(), exact=True)
    native.close()


@pytest.mark.parametrize("threads", [2, 3, 40])
def test_threads_that_share_many_games_give_the_results_of_one(threads):
    alone, shared = (gymnasium.make_vec(DORASURE, num_envs=1000, threads=n) for n in (1, threads))
    assert data_equivalence(alone.reset(seed=3), shared.reset(seed=3), exact=True)
    alone.action_space.seed(0)
    for _ in range(150):
        actions = alone.action_space.sample()
        assert data_equivalence(alone.step(actions), shared.step(actions), exact=True)
    shared.close()


@every_seating
def test_one_illegal_action_stops_the_whole_step(env_id, options):
    env, twin = (gymnasium.make_vec(env_id, num_envs=4, **options) for _ in range(2))
    _, info = env.reset(seed=0)
    twin.reset(seed=0)
    legal = env.action_space.sample()
    for wrong in (np.flatnonzero(info["action_mask"][3] == 0)[0], -1, 10**9):
        with pytest.raises(ValueError, match="game 3: "):
            env.step([*legal[:3], wrong])
    for junk in (legal[:3], legal.astype(float), legal[:, None], None):
        with pytest.raises(ValueError, match="expected 4 whole numbers"):
            env.step(junk)
    assert data_equivalence(env.step(legal), twin.step(legal), exact=True)


def test_arrays_that_the_caller_keeps_are_never_overwritten():
    env = gymnasium.make_vec(DORASURE, num_envs=8)
    env.reset(seed=0)
    kept = []
    for step in range(60):
        observations, _, _, _, info = env.step(env.action_space.sample())
        if step % 7 == 0:
            kept += [(part, part.copy()) for part in (observations[2:], info["action_mask"])]
    assert all(np.array_equal(part, original) for part, original in kept)


@every_seating
@both_copies
@pytest.mark.parametrize("threads", [1, 2])
def test_a_copy_plays_the_same_games_by_itself(env_id, options, clone, threads):
    env = clone(gymnasium.make_vec(env_id, num_envs=70, threads=threads, **options))
    env.reset(seed=0)
    env.action_space.seed(0)
    while not env.step(env.action_space.sample())[2].any():
        pass
    twin = clone(env)
    assert twin.observation_space == env.observation_space
    played = [env.step(env.action_space.sample()) for _ in range(20)]
    env.close()
    for step in played:
        assert data_equivalence(twin.step(twin.action_space.sample()), step, exact=True)
    twin.close()


def test_a_pickle_holds_only_the_games_and_is_refused_if_they_are_damaged():
    env = gymnasium.make_vec(DORASURE, num_envs=100)
    observations, _ = env.reset(seed=0)
    saved, first = pickle.dumps(env), bytes(env.game.new(0).record)
    assert len(saved) < observations.nbytes
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(saved.replace(first, first[:-1] + b"\x7f"))


def test_a_caller_that_scribbles_on_its_mask_cannot_unlock_an_action():
    env = gymnasium.make_vec(DORASURE, num_envs=1)
    _, info = env.reset(seed=0)
    illegal = np.flatnonzero(info["action_mask"][0] == 0)[:1]
    info["action_mask"][:] = env.action_masks()[:] = 1
    with pytest.raises(ValueError, match="is illegal"):
        env.step(illegal)


def test_samples_are_uniform_over_the_legal_actions():
    env = gymnasium.make_vec(DORASURE, num_envs=6000)
    _, info = env.reset(seed=[11] * 6000)
    env.action_space.seed(0)
    mask = info["action_mask"][0]
    expected = mask / mask.sum() * 6000
    counts = np.bincount(env.action_space.sample(), minlength=len(mask))
    assert (abs(counts - expected) <= 4 * np.sqrt(expected)).all()


def test_gymnasiums_vector_wrappers_work():
    env = DictInfoToList(RecordEpisodeStatistics(gymnasium.make_vec(DORASURE, num_envs=2)))
    env.reset(seed=0)
    length = 1
    while not (step := env.step(env.action_space.sample()))[2][0]:
        length += 1
    assert step[4][0]["episode"]["l"] == length


@pytest.mark.parametrize("options", [{"num_envs": 0}, {"num_envs": 10**12}, {"threads": 0}])
def test_bad_sizes_are_named(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} should be from 1"):
        gymnasium.make_vec(DORASURE, **options)


def test_a_step_before_reset_is_refused():
    with pytest.raises(ValueError, match="call reset"):
        gymnasium.make_vec(DORASURE, num_envs=2).step([0, 0])


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("limit", [None, 25])
@pytest.mark.parametrize(("env_id", "seat"), [(DORASURE, "all"), (WINTER, 2)])
def test_each_autoreset_mode_and_a_step_limit_match_gymnasiums_own(mode, limit, env_id, seat):
    options = {"seat": seat, "max_episode_steps": limit, "extras": ["events", "state"]}
    native = gymnasium.make_vec(env_id, 3, autoreset_mode=mode.value, **options)
    plain = gymnasium.make_vec(env_id, 3, "sync", {"autoreset_mode": mode}, **options)
    assert native.metadata["autoreset_mode"] is mode
    native.action_space.seed(0)
    assert data_equivalence(native.reset(seed=2), plain.reset(seed=2), exact=True)
    games = 0
    while games < 4:
        actions = native.action_space.sample()
        ours, theirs = native.step(actions), plain.step(actions)
        assert all(np.array_equal(a, b) for a, b in zip(ours[:4], theirs[:4], strict=True))
        assert data_equivalence(ours[4], unasked_dropped(theirs[4]), exact=True)
        games += (over := ours[2] | ours[3]).sum()
        assert mode is not AutoresetMode.SAME_STEP or ours[4]["action_mask"].any(axis=1).all()
        if mode is AutoresetMode.DISABLED and over.any():
            with pytest.raises(ValueError, match="reset_mask"):
                native.step(actions)
            dealt = [env.reset(options={"reset_mask": over})[0] for env in (native, plain)]
            assert np.array_equal(*dealt)


def test_a_same_step_reset_tells_of_the_game_that_ended():
    envs = gymnasium.make_vec(DORASURE, 4, autoreset_mode="same_step", extras=["summary"])
    envs.reset(seed=0)
    envs.action_space.seed(0)
    while not (step := envs.step(envs.action_space.sample()))[2].any():
        assert "summary" not in step[4]
    ended, info = step[2], step[4]
    assert info["summary"] is info["final_info"]["summary"]
    assert (info["summary"]["turns"] > 0).tolist() == info["_summary"].tolist() == ended.tolist()


def test_a_bad_reset_mask_is_named():
    envs = gymnasium.make_vec(DORASURE, 2)
    with pytest.raises(ValueError, match="first reset must deal every game"):
        envs.reset(options={"reset_mask": [True, False]})
    with pytest.raises(ValueError, match="2 booleans"):
        envs.reset(options={"reset_mask": [0, 1]})


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs processor affinity")
def test_it_starts_no_more_threads_than_the_process_has_cores():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert gymnasium.make_vec(DORASURE, 64, threads=8)._pool._threads == 1
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.mark.parametrize(("size", "extras"), [(10**7, []), (10**6, ["events"])])
def test_more_games_than_memory_holds_are_refused(size, extras, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: mock.Mock(total=8e9))
    with pytest.raises(ValueError, match=r"needs about \d+ GB of memory, and this machine has 8"):
        gymnasium.make_vec(DORASURE, size, extras=extras)
