"""Many games as a native Stable-Baselines3 `VecEnv`."""

import time
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

from turncoat.adapters import rendering
from turncoat.adapters.env_pool import EnvPool, StepResult
from turncoat.adapters.extras import Extras, summaries
from turncoat.adapters.options import reset_options
from turncoat.adapters.seating import Seating
from turncoat.adapters.spaces import observation_box


class Sb3VecEnv(VecEnv):
    """Gives what a `DummyVecEnv` of single environments under `Monitor` gives, infos included."""

    def __init__(
        self,
        seating: Seating,
        num_envs: int,
        threads: int = 1,
        render_mode: str | None = None,
        extras: Extras | None = None,
        illegal: str = "raise",
        max_episode_steps: int | None = None,
    ) -> None:
        self._pool = pool = EnvPool(seating, num_envs, threads, extras, illegal, max_episode_steps)
        self.game = game = seating.game
        self.render_mode = rendering.checked_mode(render_mode)
        actions = gymnasium.spaces.Discrete(len(game.action_names))
        super().__init__(pool.size, observation_box(game), actions)
        self.metadata = dict(rendering.METADATA)
        self._lengths = np.zeros(pool.size, np.int64)
        self._started = time.time()

    def reset(self) -> np.ndarray:
        """`set_options({"state": state})` makes the next reset start from a position."""
        positions = [reset_options(options).get("state") for options in self._options]
        self._reset_options()
        with self._pool.lock:
            result = self._pool.reset(self._seeds, positions=positions)
            self._reset_seeds()
            self._lengths[:] = 0
            self.reset_infos = self._infos(None, result)
        return result.observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        pool = self._pool
        with pool.lock:
            result = pool.step(self._actions)
            self._lengths += 1
            infos, cut_short = self._infos(None, result), pool.truncated & ~result.ended
            for info, truncated in zip(infos, cut_short.tolist(), strict=True):
                info["TimeLimit.truncated"] = truncated
            if len(rows := pool.over()):
                self._report_endings(rows, result, infos)
                pool.restart(rows, result)
                for row, info in zip(rows, self._infos(rows, result), strict=True):
                    self.reset_infos[row] = info
        return result.observations, result.rewards, result.ended | cut_short, infos

    def _infos(self, rows: np.ndarray | None, result: StepResult) -> list[dict[str, Any]]:
        """They hold copies, since `restart` writes to the result."""
        some = np.arange(self.num_envs) if rows is None else rows
        pairs = zip(result.masks[some], result.seats[some].tolist(), strict=True)
        infos = [{"action_mask": mask, "seat": seat} for mask, seat in pairs]
        for name, values in result.extras.named.items():
            column = values[some] if values.ndim > 1 else values[some].tolist()
            for info, value in zip(infos, column, strict=True):
                info[name] = value
        return infos

    def _report_endings(
        self, rows: np.ndarray, result: StepResult, infos: list[dict[str, Any]]
    ) -> None:
        pool, elapsed = self._pool, round(time.time() - self._started, 6)
        for row in rows:
            episode = {"r": float(result.rewards[row]), "l": int(self._lengths[row]), "t": elapsed}
            infos[row].update(episode=episode, terminal_observation=result.observations[row].copy())
        self._lengths[rows] = 0
        ended = rows[result.ended[rows]]
        columns = {name: each.tolist() for name, each in summaries(pool.batch, ended).items()}
        for place, (row, roles) in enumerate(zip(ended, pool.batch.roles(ended), strict=True)):
            infos[row]["roles"] = roles
            infos[row]["summary"] = {name: column[place] for name, column in columns.items()}
            if not pool.seating.others:
                infos[row]["rewards"] = pool.payouts[row].copy()

    def action_masks(self) -> np.ndarray:
        return self._pool.masks()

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
