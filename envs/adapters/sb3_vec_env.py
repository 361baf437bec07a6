"""Many games as a native Stable-Baselines3 `VecEnv`."""

import time
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from turncoat.adapters import rendering
from turncoat.adapters.env_pool import EnvPool
from turncoat.adapters.seating import Seating
from turncoat.adapters.spaces import observation_box


class Sb3VecEnv(VecEnv):
    """Deals the next game in the step that ends one, and reports episodes as `Monitor` does."""

    def __init__(
        self, seating: Seating, num_envs: int, threads: int = 1, render_mode: str | None = None
    ) -> None:
        self._pool = pool = EnvPool(seating, num_envs, threads)
        self.game = game = seating.game
        self.render_mode = rendering.checked_mode(render_mode)
        actions = gymnasium.spaces.Discrete(len(game.action_names))
        super().__init__(pool.size, observation_box(game), actions)
        self.metadata = dict(rendering.METADATA)
        self._lengths = np.zeros(pool.size, np.int64)
        self._started = time.time()

    def reset(self) -> np.ndarray:
        observations = self._pool.reset(self._seeds).observations
        self._reset_seeds()
        self._reset_options()
        self._lengths[:] = 0
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        observations, _, _, rewards, ended = self._pool.step(self._actions)
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if len(rows := ended.nonzero()[0]):
            elapsed = round(time.time() - self._started, 6)
            for row in rows:
                infos[row] = {
                    "terminal_observation": observations[row].copy(),
                    "TimeLimit.truncated": False,
                    "episode": {
                        "r": float(rewards[row]),
                        "l": int(self._lengths[row]),
                        "t": elapsed,
                    },
                }
            self._lengths[rows] = 0
            observations[rows] = self._pool.restart(rows)
        return observations, rewards, ended, infos

    def action_masks(self) -> np.ndarray:
        return self._pool.batch.masks.copy()

    def get_images(self) -> list[np.ndarray]:
        return self._pool.render("rgb_array")

    def render(self, mode: str | None = None) -> Any:
        if (mode or self.render_mode) in ("ansi", "human"):
            frames = self._pool.render(mode or self.render_mode)
            return frames if any(frames) else None
        return super().render(mode)

    def close(self) -> None:
        self._pool.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if indices is not None:
            raise ValueError("all games share one set of attributes, so give no indices")
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"the games have no method {method_name!r}, only 'action_masks'")
        masks = self.action_masks()
        return list(masks if indices is None else masks[list(self._get_indices(indices))])

    def env_is_wrapped(self, wrapper_class: Any, indices: VecEnvIndices = None) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]
