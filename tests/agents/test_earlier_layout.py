"""What was trained on revision 1 plays revision 2, from the values that it knows."""

from pathlib import Path

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from tests.tables import WINTER
from tests.training.tiny import tiny, untrained
from turncoat import Game
from turncoat.agents.policy import Policy
from turncoat.agents.value_network import read_value_network
from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, resolve
from turncoat.training import SelfPlayPPO

RELEASE = Path(__file__).parents[1] / "release" / "files"
ZIP = RELEASE / "1cf5b64" / "model-winter-extractor.zip"
NOW, THEN = (Game("dead-of-winter", betrayer="always", revision=number) for number in (2, 1))
KNOWN = THEN.observation_size
SHORT = NOW.shortened(KNOWN)


def stored(networks, folder):
    origin = {"game": THEN.name, "layout": THEN.layout_hash, "training": {}}
    Policy(networks, origin=origin).save(folder / "policy.safetensors")
    return folder


def maskable(folder):
    env = VecNormalize(DummyVecEnv([lambda: gymnasium.make(WINTER, revision=1)]))
    small = {"n_steps": 32, "batch_size": 32, "n_epochs": 1, "policy_kwargs": {"net_arch": [16]}}
    MaskablePPO("MlpPolicy", env, seed=0, **small).learn(32).save(folder / "model.zip")
    env.save(folder / "statistics.pkl")
    return f"sb3:{folder}/model.zip+{folder}/statistics.pkl"


def extractor(folder):
    SelfPlayPPO.load(ZIP).agent().save(folder / "policy.safetensors")
    return f"torch:{folder}"


STORED = {
    "trained-1": lambda _: "trained-1",
    "trained-2": lambda _: "trained-2",
    "run": lambda _: RELEASE / "run",
    "gru": lambda folder: stored(untrained(THEN, network="gru", memory=64), folder),
    "torch": extractor,
    "sb3": maskable,
    "self-play zip": lambda _: f"sb3:{ZIP}",
}


@pytest.mark.parametrize("kind", STORED)
def test_it_makes_of_the_longer_observation_what_it_makes_of_its_own(kind, tmp_path):
    name = STORED[kind](tmp_path)
    agent, as_it_was, expert = resolve(name, NOW), resolve(name, SHORT), resolve("expert", NOW)
    whole, cut, values = NOW.new(1), SHORT.new(1), set()
    traitor = whole.roles().index(Role.TRAITOR)
    while not whole.done and len(values) < 12:
        if whole.seat == traitor:
            now, then = agent.inspect(whole.view()), as_it_was.inspect(cut.view())
            assert now.probabilities == pytest.approx(then.probabilities, abs=1e-5)
            assert now.value == pytest.approx(then.value, abs=1e-5)
            values.add(now.probabilities.max())
        action = expert.act(whole.view())
        for state in (whole, cut):
            state.step(action)
    assert len(values) == 12
    assert whole.view(traitor).observation[KNOWN:].any()
    assert evaluate(NOW, name, role="traitor", games=3).results[0].games == 3


def test_one_policy_plays_both_revisions_and_is_saved_for_both(tmp_path):
    policy = resolve("trained-2", NOW)
    policy.save(tmp_path / "again.safetensors")
    for game in (NOW, THEN):
        agents = [policy, resolve(tmp_path / "again.safetensors", game)]
        assert len({agent.inspect(game.new(0).view()).value for agent in agents}) == 1


def test_searchs_value_network_ignores_the_new_values():
    now, then = (read_value_network(game).layers[0].weights for game in (NOW, THEN))
    assert np.array_equal(now[:KNOWN], then)
    assert (len(now), now[KNOWN:].any()) == (NOW.observation_size, False)


def test_training_starts_from_it_and_learns_to_read_the_new_values():
    recipe = tiny(steps=600).as_if_not_given({"actor", "critic"})
    model = SelfPlayPPO(NOW, "traitor", recipe, start="trained-2", others="trained-1")
    view = NOW.new(0).view(NOW.new(0).roles().index(Role.TRAITOR))
    before = resolve("trained-2", NOW).inspect(view).value
    assert model.agent().inspect(view).value == pytest.approx(before, abs=1e-3)
    (network,) = model.learn(600).networks().values()
    assert network.actor.layers[0].weights[KNOWN:].any()


def test_a_saved_model_trains_on_under_the_rules_that_it_began_with():
    model = SelfPlayPPO.load(ZIP)
    assert model.game.options["revision"] == 1
    assert model.learn(200, reset_num_timesteps=False).agent().about.layout == THEN.layout_hash


def test_a_users_own_network_cannot_be_given_more_inputs():
    with pytest.raises(InputError, match="reads 802 values, and this game shows 1,603"):
        SelfPlayPPO(NOW, "traitor", start=SelfPlayPPO.load(ZIP).agent())


def test_a_policy_for_revision_2_is_refused_on_revision_1(tmp_path):
    policy = SelfPlayPPO(NOW, "both", tiny()).agent()
    policy.save(tmp_path / "policy.safetensors")
    with pytest.raises(InputError, match=r"another layout.*use the revision"):
        resolve(tmp_path, THEN)
    with pytest.raises(InputError, match="reads 1,603 values, and this game of dead-of-winter"):
        policy.act(THEN.new(0).view())
