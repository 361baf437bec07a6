import re
import warnings

import numpy as np
import pytest
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test
from pettingzoo.test.state_test import state_test

import turncoat
from tests.tables import both_games, game_at
from turncoat.agents.baselines import baseline

# PettingZoo gives these for dictionary observations and idle agents' masks in any game but its own.
EXPECTED = "not a NumPy array|should be gymnasium.spaces.box|Action mask numpy array is all zeros"
EXPECTED += "|ignores the option 'options'"
FORMS = turncoat.aec_env, turncoat.parallel_env


@both_games
@pytest.mark.parametrize("players", [2, 4])
def test_pettingzoos_checkers_pass(name, players):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        api_test(turncoat.aec_env(name, players=players), num_cycles=400)
        seed_test(lambda: turncoat.aec_env(name, players=players))
        parallel_api_test(turncoat.parallel_env(name, players=players), num_cycles=2000)
        parallel_seed_test(lambda: turncoat.parallel_env(name, players=players))
        state_test(*(make(name, players=players) for make in FORMS), num_cycles=200)
    assert [w.message for w in caught if not re.search(EXPECTED, str(w.message))] == []


@both_games
def test_every_agent_is_paid_once_steps_none_and_leaves(name):
    env = turncoat.aec_env(name)
    expert = baseline(env.game, "expert")
    wins = 0
    for seed in range(8):
        env.reset(seed=seed)
        paid = []
        for agent in env.agent_iter():
            observation, reward, ended, _, _ = env.last()
            if ended:
                paid.append((agent, reward))
                env.step(None)
                continue
            assert reward == 0
            idle = [env.observe(other)["action_mask"] for other in env.agents if other != agent]
            assert observation["action_mask"].any()
            assert not np.any(idle)
            env.step(expert.act(env.game_state.view()))
        assert sorted(paid) == list(zip(env.possible_agents, env.game_state.rewards(), strict=True))
        assert env.agents == []
        wins += sum(reward for _, reward in paid)
    assert wins > 0
    with pytest.raises(ValueError, match="the game is over"):
        env.step(None)


@both_games
def test_the_parallel_form_plays_the_same_game(name):
    env, state = turncoat.parallel_env(name), turncoat.Game(name).new(2)
    observations, infos = env.reset(seed=2)
    with pytest.raises(ValueError, match="is deciding"):
        env.step({})
    while env.agents:
        acting = infos["player_0"]["active_agent"]
        assert np.array_equal(observations[acting]["observation"], state.observation())
        actions = {agent: env.action_space(agent).sample() for agent in env.agents}
        state.step(actions[acting])
        observations, rewards, ended, _, infos = env.step(actions)
    assert list(rewards.values()) == state.rewards()
    assert state.done
    assert all(ended.values())


def test_a_game_that_adds_nothing_has_a_state_too():
    state_test(*(make(game_at("kuhn")) for make in FORMS))


def test_the_name_follows_the_revision():
    names = [turncoat.aec_env("dead-of-winter", revision=n).metadata["name"] for n in (0, 1)]
    assert names == ["dead_of_winter_v0", "dead_of_winter_v1"]
    assert turncoat.parallel_env("dorasure").metadata["name"] == "dorasure_v0"
