"""A Stable-Baselines3 zip as an agent. Loading one unpickles it, which can run any code."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.save_util import load_from_zip_file

from turncoat.agents.base import Agent
from turncoat.core.batch import Batch
from turncoat.core.game import Game
from turncoat.core.state import View
from turncoat.errors import InputError


class Sb3Agent(Agent):
    """Takes the legal action that a MaskablePPO, PPO, A2C or DQN model likes best."""

    def __init__(self, path: Path, game: Game) -> None:
        try:
            self.policy = _load_policy(path)
        except ModuleNotFoundError:
            raise
        except Exception as error:
            raise InputError(f"{path} is not a Stable-Baselines3 model: {error}") from None
        seen, actions = self.policy.observation_space, self.policy.action_space
        wanted = spaces.Discrete(len(game.action_names))
        if seen.shape != (game.observation_size,) or actions != wanted:
            raise InputError(
                f"{path} takes observations of shape {seen.shape} and gives {actions}, but "
                f"{game.name} has ({game.observation_size},) and {wanted}: train it on this game"
            )
        if hasattr(self.policy, "lstm_actor"):
            raise InputError(f"{path} is recurrent; wrap it in a class that keeps its memory")

    def act(self, view: View) -> int:
        return int(self._best(view.observation[None], view.action_mask[None])[0])

    def choose(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        return self._best(batch.observe(rows), batch.masks[rows])

    def _best(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        with torch.no_grad():
            seen = torch.from_numpy(observations)
            if hasattr(self.policy, "q_net"):
                liking = self.policy.q_net(seen)
            else:
                liking = self.policy.get_distribution(seen).distribution.logits
        best: np.ndarray = np.where(masks, np.nan_to_num(liking.numpy()), -np.inf).argmax(axis=1)
        return best


def _load_policy(path: Path) -> Any:
    with path.open("rb") as file:
        data, weights, _ = load_from_zip_file(file, device="cpu")
    if not data or "policy" not in weights:
        raise ValueError("it holds no policy")
    policy = data["policy_class"](
        data["observation_space"], data["action_space"], lambda _: 0.0, **data["policy_kwargs"]
    )
    policy.load_state_dict(weights["policy"])
    policy.set_training_mode(False)
    return policy
