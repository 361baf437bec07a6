"""`SelfPlayPPO` does what a `MaskablePPO` does."""

import io

import numpy as np
import pytest
import torch
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.callbacks import CheckpointCallback

import turncoat
from tests.tables import game_at
from tests.training.extractors import Busy, Reader
from tests.training.tiny import tiny
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, resolve
from turncoat.training import SelfPlayPPO, train

KUHN = game_at("kuhn")


def same(ours, theirs):
    ours, theirs = ours.tensors(), theirs.tensors()
    return ours.keys() == theirs.keys() and all((ours[k] == theirs[k]).all() for k in ours)


@pytest.mark.parametrize(
    ("table", "games"), [("kuhn", 64), ("winter-5-betrayed", 2), ("dorasure", 4)]
)
def test_predict_takes_the_action_that_the_policy_of_that_seats_role_does(table, games):
    game = game_at(table)
    model = SelfPlayPPO(game, recipe=tiny(games=games, learning_rate=0.01)).learn(200)
    policy, views = model.agent(), []
    for state in map(game.new, range(3)):
        while not state.done:
            views.append(state.view())
            state.step(policy.act(views[-1]))
    seen, masks = (np.array([getattr(v, k) for v in views]) for k in ("observation", "action_mask"))
    actions, memory = model.predict(seen, action_masks=masks, deterministic=True)
    assert (actions.tolist(), memory) == ([policy.act(view) for view in views], None)
    one, _ = model.policy.predict(seen[0], action_masks=masks[0], deterministic=True)
    assert (one.shape, one) == ((), actions[0])
    assert masks[range(len(masks)), model.predict(seen, action_masks=masks)[0]].all()


def test_predict_samples_at_the_policys_odds_and_follows_its_weights():
    model, view = SelfPlayPPO(KUHN, "loyal", tiny(learning_rate=0.01)), KUHN.new(0).view()
    first, many = model.get_parameters(), np.tile(view.observation, (4000, 1))
    torch.manual_seed(0)
    for change in (lambda: None, lambda: model.learn(3000), lambda: model.set_parameters(first)):
        change()
        odds = model.agent().inspect(view).probabilities[1]
        assert model.predict(many)[0].mean() == pytest.approx(odds, abs=0.03)


def test_predict_says_what_is_wrong_or_lacking():
    model, seen = SelfPlayPPO(KUHN, "loyal", tiny(guided=True)), np.zeros(KUHN.observation_size)
    with pytest.warns(UserWarning, match=r"expert's advice.*model\.agent\(\)"):
        model.predict(seen)
    for given, message in (
        ({"observation": seen[1:]}, "observations of 9 numbers"),
        ({"observation": seen, "action_masks": [1, 1, 1]}, "2 action masks"),
        ({"observation": seen, "role": "traitor"}, "plays loyal, not 'traitor'"),
    ):
        with pytest.raises(InputError, match=message):
            model.predict(**given)


@pytest.mark.parametrize("given", [{}, {"network": "gru"}, {"network": Busy, "others": Reader}])
def test_a_loaded_model_trains_on_exactly_as_the_saved_one(given):
    model, file = SelfPlayPPO(KUHN, "both", tiny(steps=800), **given).learn(400), io.BytesIO()
    model.save(file)
    loaded = SelfPlayPPO.load(file, device="cpu")
    assert (loaded.num_timesteps, len(loaded.league.past)) == (model.num_timesteps, 4)
    for each in (model, loaded):
        each.learn(300, reset_num_timesteps=False)
    assert same(loaded, model)


def test_parameters_pass_between_the_back_ends_and_wrong_ones_are_refused(tmp_path):
    model = SelfPlayPPO(KUHN, recipe=tiny()).learn(200)
    other, parameters = (
        SelfPlayPPO(KUHN, recipe=tiny(seed=1, backend="torch")),
        model.get_parameters(),
    )
    other.set_parameters(parameters)
    assert same(other, model)
    model.learn(200).save(tmp_path / "model")
    assert not same(other, model)
    other.set_parameters(tmp_path / "model.zip")
    assert same(other, model)

    part = {"policy": {"loyal:actor.biases.1": torch.tensor([9.0, 0, 0])}}
    other.set_parameters(part, exact_match=False)
    assert other.agent().inspect(KUHN.new(0).view()).probabilities[0] > 0.99
    for wrong in (part, parameters | part, {"critic": {}}):
        with pytest.raises(ValueError, match="parameter"):
            other.set_parameters(wrong)


def test_stock_callbacks_evaluate_and_save_models_that_play(tmp_path):
    env = turncoat.sb3_vec_env(KUHN.engine, num_envs=4)
    callbacks = [
        MaskableEvalCallback(env, eval_freq=2, n_eval_episodes=8, verbose=0, warn=False),
        CheckpointCallback(3, tmp_path / "zips"),
    ]
    train(KUHN, tmp_path / "run", recipe=tiny(steps=500), callback=callbacks, quiet=True)
    assert 0 < callbacks[0].best_mean_reward <= 1
    saved, view = next((tmp_path / "zips").iterdir()), KUHN.new(0).view()
    expected = SelfPlayPPO.load(saved).agent().inspect(view).value
    assert resolve(f"sb3:{saved}", KUHN).inspect(view).value == expected
    assert evaluate(KUHN, [f"sb3:{saved}"], games=4).forfeited_games == 0
    with pytest.raises(InputError, match="a callback is"):
        train(KUHN, tmp_path / "other", callback=CheckpointCallback)
