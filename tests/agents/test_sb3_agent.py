"""A Stable-Baselines3 zip plays as the model that was trained, or says why it cannot."""

import warnings

import gymnasium
import numpy as np
import pytest

from tests.tables import DORASURE, game_at
from turncoat.cli import main
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, resolve

sb3, contrib = pytest.importorskip("stable_baselines3"), pytest.importorskip("sb3_contrib")
SHORT = {"n_steps": 32, "batch_size": 32, "n_epochs": 1}
NO_BUFFER = {"buffer_size": 64, "learning_starts": 1000}


class Forgiving(gymnasium.ActionWrapper):
    """For the algorithms that read no mask."""

    def action(self, action):
        return self.unwrapped.game_state.legal_actions()[0]


def small():
    """Algorithms write their defaults into `policy_kwargs`, so each needs its own."""
    return {"policy_kwargs": {"net_arch": [16]}, "seed": 0}


def vec_env():
    return sb3.common.vec_env.DummyVecEnv([lambda: Forgiving(gymnasium.make(DORASURE))])


def views(count=60):
    state, expert = game_at("dorasure").new(0), resolve("expert", game_at("dorasure"))
    while not state.done and (count := count - 1):
        yield state.view()
        state.step(expert.act(state.view()))


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        (sb3.PPO, SHORT),
        (sb3.A2C, {}),
        (sb3.DQN, NO_BUFFER),
        (contrib.MaskablePPO, SHORT),
        (contrib.QRDQN, NO_BUFFER),
        (contrib.TRPO, {}),
        (contrib.ARS, {"zero_policy": False}),
    ],
)
def test_each_algorithm_plays_its_own_choice_where_that_is_legal(algorithm, options, tmp_path):
    model = algorithm("MlpPolicy", vec_env(), **small(), **options)
    model.save(tmp_path / "model")
    spec = f"sb3:{tmp_path}/model"
    agent = resolve(spec, game_at("dorasure"))
    for view in views(10):
        view.action_mask[:] = 1
        assert agent.act(view) == model.predict(view.observation, deterministic=True)[0]
    assert evaluate("dorasure", spec, games=3).results[0].forfeits == 0


def test_a_model_from_under_vec_normalize_needs_its_statistics_and_says_so(tmp_path):
    env = sb3.common.vec_env.VecNormalize(vec_env())
    model = contrib.MaskablePPO("MlpPolicy", env, **small(), **SHORT).learn(64)
    model.save(tmp_path / "a+b.zip")
    env.save(tmp_path / "statistics.pkl")
    game, spec = game_at("dorasure"), f"sb3:{tmp_path}/a+b.zip"
    with pytest.warns(UserWarning, match=r"VecNormalize.*sb3:a\+b.zip\+STATISTICS.pkl"):
        bare = resolve(spec, game)
    contrib.MaskablePPO.load(tmp_path / "a+b.zip", env).save(tmp_path / "again.zip")
    with pytest.warns(UserWarning, match="VecNormalize"):
        resolve(f"sb3:{tmp_path}/again.zip", game)
    with warnings.catch_warnings(action="error"):
        whole = resolve(f"{spec}+{tmp_path}/statistics.pkl", game)
    own = [
        model.predict(env.normalize_obs(v.observation), None, None, True, v.action_mask)[0]
        for v in views()
    ]
    assert list(map(whole.act, views())) == own != list(map(bare.act, views()))
    with pytest.raises(InputError, match=r"not a file that VecNormalize\.save wrote"):
        resolve(f"{spec}+{tmp_path}/a+b.zip", game)
    with pytest.raises(InputError, match=r"no file 'gone\.pkl'"):
        resolve(f"{spec}+gone.pkl", game)


@pytest.mark.parametrize(
    ("algorithm", "options", "normalised", "warns"),
    [
        (sb3.DQN, NO_BUFFER, None, False),
        (sb3.DQN, NO_BUFFER, {}, True),
        (sb3.PPO, SHORT, None, False),
        (sb3.PPO, SHORT, {"norm_obs": False}, False),
    ],
)
def test_only_rescaled_observations_bring_the_warning(
    algorithm, options, normalised, warns, tmp_path
):
    env = (
        vec_env()
        if normalised is None
        else sb3.common.vec_env.VecNormalize(vec_env(), **normalised)
    )
    algorithm("MlpPolicy", env, **small(), **options).learn(32).save(tmp_path / "model")
    with warnings.catch_warnings(record=True, action="always") as caught:
        resolve(f"sb3:{tmp_path}/model.zip", game_at("dorasure"))
    assert any("VecNormalize" in str(each.message) for each in caught) == warns


def test_the_warning_stands_beside_the_score_in_every_report(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    env = sb3.common.vec_env.VecNormalize(vec_env())
    sb3.DQN("MlpPolicy", env, **small(), **NO_BUFFER).learn(32).save("model")
    kinds = ("json", "csv", "html", "markdown", "latex")
    assert (
        main(["eval", "dorasure", "sb3:model.zip", "--games=2", *(f"--{k}={k}" for k in kinds)])
        == 0
    )
    for report in (capsys.readouterr().out, *((tmp_path / kind).read_text() for kind in kinds)):
        assert "model.zip was trained on rescaled observations" in report
        assert str(tmp_path) not in report


def test_a_model_that_cannot_play_is_refused_by_name(tmp_path):
    diverged = sb3.PPO("MlpPolicy", vec_env(), **small())
    next(diverged.policy.parameters()).data[:] = np.nan
    models = {
        "RecurrentActorCriticPolicy, which is recurrent": contrib.RecurrentPPO(
            "MlpLstmPolicy", vec_env(), **small()
        ),
        "SACPolicy .* train it on this game": sb3.SAC("MlpPolicy", "Pendulum-v1", buffer_size=1),
        "weights are NaN": diverged,
    }
    for message, model in models.items():
        model.save(tmp_path / "model")
        with pytest.raises(InputError, match=message):
            resolve(f"sb3:{tmp_path}/model.zip", game_at("dorasure"))
    (tmp_path / "model.zip").write_text("not a zip")
    with pytest.raises(InputError, match="not a Stable-Baselines3 model"):
        resolve(f"sb3:{tmp_path}/model.zip", game_at("dorasure"))


def test_an_actor_critic_shows_its_odds(tmp_path):
    contrib.MaskablePPO("MlpPolicy", vec_env(), **small()).save(tmp_path / "model")
    agent = resolve(f"sb3:{tmp_path}/model", game_at("dorasure"))
    for view in views(5):
        odds = agent.inspect(view).probabilities
        assert odds.nonzero()[0].tolist() == view.legal_actions
        assert (odds.sum(), odds.argmax()) == (pytest.approx(1), agent.act(view))
