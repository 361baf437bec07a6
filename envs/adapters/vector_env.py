"""Many games as a native Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces, vector

from turncoat.adapters import rendering
from turncoat.adapters.env_pool import EnvPool, StepResult
from turncoat.adapters.seating import Seating
from turncoat.adapters.spaces import LegalMultiDiscrete, observation_box
from turncoat.core.seeds import checked_seed
from turncoat.errors import InputError


class VectorEnv(vector.VectorEnv[np.ndarray, Any, np.ndarray]):
    """Plays the same games as `num_envs` single environments, whatever the number of threads.

    A game that has ended has a mask of zeros; the next step ignores its action and deals anew.
    """

    metadata = {**rendering.METADATA, "autoreset_mode": vector.AutoresetMode.NEXT_STEP}  # noqa: RUF012
    single_observation_space: spaces.Box

    def __init__(
        self, seating: Seating, num_envs: int, threads: int = 1, render_mode: str | None = None
    ) -> None:
        self._pool = EnvPool(seating, num_envs, threads)
        self.game, self.num_envs = seating.game, self._pool.size
        self.render_mode = rendering.checked_mode(render_mode)
        self.single_observation_space = observation_box(self.game)
        self.single_action_space = spaces.Discrete(len(self.game.action_names))
        self._nowhere, self._everywhere = np.zeros(num_envs, bool), np.ones(num_envs, bool)
        self._link_spaces()

    def _link_spaces(self) -> None:
        self.observation_space = _batched(self.single_observation_space, self.num_envs)
        self.action_space = LegalMultiDiscrete(self.game, self.num_envs, self._pool.sample)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Any = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise InputError("reset_mask is not supported: games that end are dealt anew by step()")
        if seed is None:
            seeds: Sequence[int | None] = [None] * self.num_envs
        elif isinstance(seed, Sequence) or np.ndim(seed):
            seeds = seed  # type: ignore[assignment]
        else:
            first = checked_seed(seed)
            super().reset(seed=first)
            seeds = range(first, first + self.num_envs)
        result = self._pool.reset(seeds)
        return result.observations, self._info(result)

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Any]:
        result = self._pool.step(actions)
        truncated = self._nowhere.copy()
        return result.observations, result.rewards, result.ended, truncated, self._info(result)

    def _info(self, result: StepResult) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        everywhere = self._everywhere.copy()
        info = {
            "action_mask": result.masks,
            "seat": result.seats,
            "_action_mask": everywhere,
            "_seat": everywhere,
        }
        if not self._pool.seating.others and 1 in result.ended.tobytes():
            info["rewards"], info["_rewards"] = self._pool.payouts.copy(), result.ended.copy()
        return info

    def action_masks(self) -> np.ndarray:
        return self._pool.batch.masks.copy()

    def render(self) -> tuple[Any, ...] | None:
        return tuple(self._pool.render(self.render_mode)) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self._pool.close()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "observation_space"}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._link_spaces()
        self.action_space._np_random = attributes["action_space"]._np_random


def _batched(box: spaces.Box, size: int) -> spaces.Box:
    """A batch of boxes whose bounds share one row; full copies would outweigh the games."""
    batch = spaces.Box(0, 1, (1, *box.shape), np.float32)
    batch._shape = (size, *box.shape)
    for bound in ("low", "high", "bounded_below", "bounded_above"):
        setattr(batch, bound, np.broadcast_to(getattr(batch, bound), batch.shape))
    return batch
