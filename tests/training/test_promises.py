"""`SelfPlayPPO` does what a `MaskablePPO` does."""

import io

import numpy as np
import pytest
import torch
import tqdm
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.callbacks import CheckpointCallback, StopTrainingOnMaxEpisodes

import turncoat
from tests.tables import game_at
from tests.training.extractors import Busy, Reader, Whole
from tests.training.tiny import tiny
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, resolve
from turncoat.training import Recipe, SelfPlayPPO, inherited, train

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
    model.note = "mine"
    model.save(file)
    loaded = SelfPlayPPO.load(file)
    assert (loaded.note, loaded.device.type) == ("mine", "cpu")
    assert (loaded.num_timesteps, len(loaded.past)) == (model.num_timesteps, 4)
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


def saved(model):
    model.save(file := io.BytesIO())
    return file.getvalue()


def set_on_the_model(stored, name, value):
    setattr(model := SelfPlayPPO.load(io.BytesIO(stored)), name, value)
    return model.learn(200)


def set_in_a_callback(stored, name, value):
    model = SelfPlayPPO.load(io.BytesIO(stored))
    return model.learn(200, lambda *_: setattr(model, name, value) or True)


def set_by_keyword(stored, name, value):
    return SelfPlayPPO.load(io.BytesIO(stored), **{name: value}).learn(200)


def set_by_custom_objects(stored, name, value):
    return SelfPlayPPO.load(io.BytesIO(stored), custom_objects={name: value}).learn(200)


WAYS = set_on_the_model, set_in_a_callback, set_by_keyword, set_by_custom_objects


@pytest.fixture(scope="module")
def stored():
    recipe = Recipe(games=64, batch_size=32, learning_rate=0.02)
    return saved(SelfPlayPPO(KUHN, "loyal", recipe, network=Whole).learn(100))


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("learning_rate", "learning_rate", 1e-3),
        ("ent_coef", "entropy", 0.5),
        ("vf_coef", "value_weight", 9),
        ("clip_range", "clip_range", 0.001),
        ("batch_size", "batch_size", 16),
        ("n_epochs", "epochs", 2),
        ("gae_lambda", "gae_lambda", 0.1),
        ("max_grad_norm", "max_grad_norm", 1e-3),
        ("seed", "seed", 5),
    ],
)
def test_an_inherited_setting_does_what_the_recipes_does(stored, name, key, value):
    plain = SelfPlayPPO.load(io.BytesIO(stored))
    expected = set_by_keyword(stored, "recipe", plain.recipe.changed({key: value}))
    assert not same(expected, plain.learn(200))
    for way in WAYS:
        model = way(stored, name, value)
        assert (same(model, expected), getattr(model, name)) == (True, pytest.approx(value))


@pytest.mark.parametrize(
    ("name", "value", "key"),
    [
        ("lr_schedule", lambda _: 0.1, "learning_rate"),
        ("learning_rate", lambda _: 0.1, "learning_rate"),
        ("gamma", 0.9, "gae_lambda"),
        ("target_kl", 0.01, "epochs"),
        ("normalize_advantage", False, "learning_rate"),
        ("n_steps", 64, "games"),
        ("clip_range_vf", 0.1, "critic_rate"),
        ("policy_kwargs", {"net_arch": [8]}, "actor"),
    ],
)
def test_any_other_is_refused_with_the_key_to_set(stored, name, value, key):
    for way in WAYS:
        with pytest.raises(InputError, match=f"{name} cannot be .*the recipe's .*{key}"):
            way(stored, name, value)


def test_what_cannot_be_honoured_is_refused(stored):
    model, env = SelfPlayPPO(KUHN, recipe=tiny()), turncoat.sb3_vec_env(KUHN.engine, num_envs=1)
    for attempt, message in (
        (lambda: model.set_env(env), "takes no env.*recipe's games"),
        (lambda: SelfPlayPPO.load(io.BytesIO(stored), env), "takes no env"),
        (lambda: SelfPlayPPO.load(io.BytesIO(stored), entropy=0.1), "has no entropy"),
        (lambda: model.learn(1, use_masking=False), "use_masking"),
        (lambda: setattr(model, "vf_coef", 3), "value_weight does not apply"),
        (lambda: setattr(model, "recipe", tiny(actor=[128])), "actor cannot change"),
    ):
        with pytest.raises(InputError, match=message):
            attempt()


def test_set_random_seed_deals_other_games(stored):
    model = SelfPlayPPO.load(io.BytesIO(stored))
    model.set_random_seed(5)
    assert same(model.learn(200), set_by_keyword(stored, "seed", 5))


def test_a_loaded_model_goes_on_with_its_recipe_and_shows_the_rate_in_use():
    model = SelfPlayPPO(KUHN, "loyal", tiny(cloning_steps=500, learning_rate=(1e-3, 1e-4)))
    assert model.learning_rate == model.recipe.cloning_rate
    loaded = SelfPlayPPO.load(io.BytesIO(saved(model.learn(1000))))
    rate, optimiser = loaded.learning_rate, loaded.learners[0].actor.optimizer
    assert "loyal/imitation_loss" not in loaded.learn(1).figures
    assert 1e-4 < rate == optimiser.param_groups[0]["lr"] < 8e-4


def test_the_progress_bar_fills_and_a_callback_can_count_games(monkeypatch):
    model, bars = SelfPlayPPO(KUHN, recipe=tiny(steps=10**5)), []
    monkeypatch.setattr(inherited._Bar, "_on_training_end", lambda bar: bars.append(bar.pbar))
    monkeypatch.setattr("stable_baselines3.common.callbacks.tqdm", tqdm.tqdm)
    model.learn(300, progress_bar=True)
    assert (bars[0].n, bars[0].total) == (300, 300)
    before = model.games_played
    model.learn(10**5, StopTrainingOnMaxEpisodes(150))
    assert model.games_played - before == 192
