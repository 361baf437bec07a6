"""A Stable-Baselines3 zip as an agent. Loading one unpickles it, which can run any code."""

import inspect
import pickle
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecNormalize

from turncoat.agents.base import Agent
from turncoat.agents.policy import Inspection
from turncoat.agents.zips import read_zip
from turncoat.core.batch import Batch
from turncoat.core.game import Game
from turncoat.core.state import View
from turncoat.errors import InputError

_PLAYABLE = "MaskablePPO, PPO, A2C, TRPO, DQN, QR-DQN and ARS"


def load_sb3(path: Path, game: Game, statistics: Path | None = None) -> Agent:
    """The agent in a zip.

    Args:
        statistics: What `VecNormalize.save` wrote, if the model was trained under it.
    """
    try:
        data, weights = _read_zip(path)
        _check_spaces(path, data, game)
        if "saved_agent" in data:  # `SelfPlayPPO` stores its policy ready to play.
            return data["saved_agent"]
        policy = _build_policy(data, weights["policy"])
    except (ModuleNotFoundError, InputError):
        raise
    except Exception as error:
        raise InputError(f"{path} is not a Stable-Baselines3 model: {error}") from None
    kind = Sb3ActorCritic if hasattr(policy, "predict_values") else Sb3Agent
    agent = kind(policy, _read_statistics(statistics, policy) if statistics else None)
    _check_that_it_plays(path, agent, game)
    if statistics is None and _saw_rescaled_observations(data):
        agent.warning = (
            "was trained on rescaled observations, as under VecNormalize, and is another "
            "policy without them: save the statistics with VecNormalize.save, and write "
            f"sb3:{path.name}+STATISTICS.pkl"
        )
        warnings.warn(f"{path} {agent.warning}", stacklevel=2)
    return agent


class Sb3Agent(Agent):
    """Takes the legal action that a model likes best."""

    needs_events = False

    def __init__(self, policy: Any, statistics: VecNormalize | None = None) -> None:
        self.policy, self._statistics = policy, statistics

    def act(self, view: View) -> int:
        return int(self._best(view.observation[None], view.action_mask[None])[0])

    def choose(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        return self._best(batch.observe(rows), batch.masks[rows])

    def _best(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        scores = np.nan_to_num(self._scores(observations))
        best: np.ndarray = np.where(masks, scores, -np.inf).argmax(axis=1)
        return best

    def _seen(self, observations: np.ndarray) -> torch.Tensor:
        observations = observations[:, : self.policy.observation_space.shape[0]]
        if self._statistics is None:
            return torch.tensor(observations)
        return torch.tensor(self._statistics.normalize_obs(observations))

    @torch.no_grad()
    def _scores(self, observations: np.ndarray) -> np.ndarray:
        """Each action's logit, or its value."""
        policy, seen = self.policy, self._seen(observations)
        if hasattr(policy, "q_net"):
            return policy.q_net(seen).numpy()
        if hasattr(policy, "quantile_net"):
            return policy.quantile_net(seen).mean(dim=1).numpy()
        if hasattr(policy, "get_distribution"):
            return policy.get_distribution(seen).distribution.logits.numpy()
        return policy.action_net(seen).numpy()


class Sb3ActorCritic(Sb3Agent):
    """A model whose odds and value the replay viewer can show."""

    @torch.no_grad()
    def inspect(self, view: View) -> Inspection:
        """It has no suspicions. Its value is its critic's, kept from 0 to 1."""
        observations, probabilities = view.observation[None], np.zeros(len(view.action_mask))
        if legal := view.legal_actions:
            logits = torch.tensor(self._scores(observations)[0, legal], dtype=torch.float64)
            probabilities[legal] = logits.softmax(dim=0).numpy()
        value = self.policy.predict_values(self._seen(observations)).item()
        if self._statistics is not None:
            value = self._statistics.unnormalize_reward(np.array(value))
        return Inspection(probabilities, float(np.clip(value, 0, 1)), np.zeros(0))


def _check_that_it_plays(path: Path, agent: Sb3Agent, game: Game) -> None:
    kind = f"{path} holds a {type(agent.policy).__name__}"
    if hasattr(agent.policy, "lstm_actor"):
        raise InputError(f"{kind}, which is recurrent; wrap it in a class with act_batch")
    if any(weights.isnan().any() for weights in agent.policy.parameters()):
        raise InputError(f"{kind} whose weights are NaN: its training diverged")
    try:
        agent.act(game.new(0).view())
    except Exception as error:
        raise InputError(
            f"{kind}, which cannot be played ({error}); sb3: plays {_PLAYABLE}, and a class with "
            "act or act_batch can wrap any other"
        ) from None


def _read_zip(path: Path) -> tuple[dict[str, Any], Any]:
    with path.open("rb") as file:
        data, weights = read_zip(file)
    if not data or not ("policy" in weights or "saved_agent" in data):
        raise ValueError("it holds no policy")
    return data, weights


def _check_spaces(path: Path, data: dict[str, Any], game: Game) -> None:
    seen, actions = data["observation_space"], data["action_space"]
    wanted = spaces.Discrete(len(game.action_names))
    if seen.shape not in [(size,) for size in game.layouts.values()] or actions != wanted:
        raise InputError(
            f"{path} holds a {data['policy_class'].__name__} that takes observations of shape "
            f"{seen.shape} and gives {actions}, but {game.name} has ({game.observation_size},) "
            f"and {wanted}: train it on this game, with one of {_PLAYABLE}"
        )


def _build_policy(data: dict[str, Any], weights: Any) -> Any:
    kind, options = data["policy_class"], dict(data["policy_kwargs"])
    # ARS takes no gradient steps, and its policies take no learning rate.
    rate = [] if _takes_no_rate(kind) else [lambda _: 0.0]
    policy = kind(data["observation_space"], data["action_space"], *rate, **options)
    policy.load_state_dict(weights)
    policy.set_training_mode(False)
    return policy


def _takes_no_rate(kind: type) -> bool:
    return not any("lr_schedule" in inspect.signature(base).parameters for base in kind.mro()[:-1])


def _read_statistics(path: Path, policy: Any) -> VecNormalize:
    try:
        statistics = pickle.loads(path.read_bytes())
    except Exception as error:
        raise InputError(f"{path} is not a file that VecNormalize.save wrote: {error}") from None
    if not isinstance(statistics, VecNormalize):
        raise InputError(f"{path} is not a file that VecNormalize.save wrote")
    if (shape := statistics.observation_space.shape) != (seen := policy.observation_space.shape):
        raise InputError(f"{path} is for observations of shape {shape}, and the model's is {seen}")
    return statistics


def _saw_rescaled_observations(data: dict[str, Any]) -> bool:
    """A zip keeps the last observation as the model saw it, and ours lie from 0 to 1.

    A model that was loaded and saved again may have lost that. `_last_original_obs` then still
    shows `VecNormalize`, though also one that rescaled rewards alone.
    """
    if (seen := data.get("_last_obs")) is None:
        return data.get("_last_original_obs") is not None and "buffer_size" not in data
    return bool(np.min(seen) < 0 or np.max(seen) > 1)
