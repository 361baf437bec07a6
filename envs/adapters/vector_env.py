"""Many games as a native Gymnasium vector environment."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces, vector
from gymnasium.vector import AutoresetMode

from turncoat.adapters import rendering
from turncoat.adapters.env_pool import EnvPool, StepResult
from turncoat.adapters.extras import Extras, summaries
from turncoat.adapters.options import reset_options
from turncoat.adapters.recycler import sparse_zeros
from turncoat.adapters.seating import Seating
from turncoat.adapters.spaces import LegalMultiDiscrete, observation_box
from turncoat.core.seeds import checked_seed
from turncoat.errors import InputError, suggestion

_COLLECTED = "_list"


class VectorEnv(vector.VectorEnv[np.ndarray, Any, np.ndarray]):
    """Plays the same games as `num_envs` single environments, whatever the number of threads.

    Under the default autoreset mode, a game that has ended has a mask of zeros; the next step
    ignores its action and deals anew.
    """

    metadata = {**rendering.METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012
    single_observation_space: spaces.Box

    def __init__(
        self,
        seating: Seating,
        num_envs: int,
        threads: int = 1,
        render_mode: str | None = None,
        extras: Extras | None = None,
        illegal: str = "raise",
        max_episode_steps: int | None = None,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self._pool = EnvPool(seating, num_envs, threads, extras, illegal, max_episode_steps)
        self.game, self.num_envs = seating.game, self._pool.size
        drawn = (
            render_mode.removesuffix(_COLLECTED) if isinstance(render_mode, str) else render_mode
        )
        self.render_mode, self._drawn = render_mode, rendering.checked_mode(drawn)
        self._frames: list[list[Any]] = [[] for _ in range(num_envs * (drawn != render_mode))]
        self.single_observation_space = observation_box(self.game)
        self.single_action_space = spaces.Discrete(len(self.game.action_names))
        self._everywhere = np.ones(num_envs, bool)
        self._link_spaces()

    def _link_spaces(self) -> None:
        self.observation_space = _batched(self.single_observation_space, self.num_envs)
        self.action_space = LegalMultiDiscrete(self.game, self.num_envs, self._pool.sample)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Any = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Deal every game, or those in `options["reset_mask"]`.

        `options["state"]` is a position to play on from, or a list of positions and `None`s.
        """
        options = reset_options(options, ("state", "reset_mask"))
        if seed is None:
            seeds: Sequence[int | None] = [None] * self.num_envs
        elif isinstance(seed, Sequence) or np.ndim(seed):
            seeds = seed  # type: ignore[assignment]
        else:
            first = checked_seed(seed)
            super().reset(seed=first)
            seeds = range(first, first + self.num_envs)
        rows = self._masked(options.get("reset_mask"))
        with self._pool.lock:
            result = self._pool.reset(seeds, rows, options.get("state"))
            for row in rows if self._frames else ():
                self._frames[row].clear()
            return result.observations, self._info(result)

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, Any]:
        pool, mode = self._pool, self.autoreset_mode
        with pool.batch.lock:
            if mode is AutoresetMode.DISABLED and len(over := pool.over()):
                raise InputError(
                    f"game {over[0]} has ended, and autoreset is disabled: "
                    'call reset(options={"reset_mask": terminated | truncated})'
                )
            result, truncated = pool.step(actions), pool.truncated.copy()
            endings = self._endings(result.ended) if 1 in result.ended.tobytes() else {}
            if mode is AutoresetMode.SAME_STEP and len(over := pool.over()):
                endings = self._restart(over, result, endings)
            info = self._info(result) | endings
        return result.observations, result.rewards, result.ended, truncated, info

    def _info(self, result: StepResult) -> dict[str, Any]:
        if self.render_mode:
            self._show()
        everywhere = self._everywhere.copy()
        info = {
            "action_mask": result.masks,
            "seat": result.seats,
            "_action_mask": everywhere,
            "_seat": everywhere,
        }
        for name, values in result.extras.named.items():
            info[name], info[f"_{name}"] = values, everywhere
        return info

    def _endings(self, ended: np.ndarray) -> dict[str, Any]:
        """What `info` holds only for games that have just ended."""
        pool, info = self._pool, dict[str, Any]()
        if not pool.seating.others:
            info["rewards"], info["_rewards"] = pool.payouts.copy(), ended.copy()
        if "summary" in pool.extras.names:
            rows = ended.nonzero()[0]
            info["summary"] = self._spread(summaries(pool.batch, rows), rows)
            info["_summary"] = ended.copy()
        return info

    def _restart(
        self, rows: np.ndarray, result: StepResult, endings: dict[str, Any]
    ) -> dict[str, Any]:
        """Deal these games anew within the step, and give what `info` tells of the old ones."""
        observations = np.full(len(rows), None)
        for place, row in enumerate(rows):
            observations[place] = result.observations[row].copy()
        last = {"action_mask": result.masks, "seat": result.seats} | result.extras.named
        final = self._spread({name: values[rows] for name, values in last.items()}, rows)
        self._pool.restart(rows, result)
        info = self._spread({"final_obs": observations}, rows)
        info["final_info"], info["_final_info"] = final | endings, info["_final_obs"].copy()
        return info | {name: endings[name] for name in ("summary", "_summary") if name in endings}

    def _spread(self, columns: Mapping[str, np.ndarray], rows: np.ndarray) -> dict[str, Any]:
        """Some games' values in Gymnasium's form: a row for each game, and a mask `_NAME`."""
        info, present = {}, np.zeros(self.num_envs, bool)
        present[rows] = True
        for name, values in columns.items():
            shape, blank = (self.num_envs, *values.shape[1:]), values.dtype == object
            info[name] = np.full(shape, None) if blank else sparse_zeros(shape, values.dtype)
            info[name][rows], info[f"_{name}"] = values, present.copy()
        return info

    def _masked(self, mask: Any) -> np.ndarray:
        if mask is None:
            return np.arange(self.num_envs)
        mask = np.asarray(mask)
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            found = f"{mask.dtype} with shape {mask.shape}"
            raise InputError(f"reset_mask should be {self.num_envs} booleans, not {found}")
        return np.flatnonzero(mask)

    def action_masks(self) -> np.ndarray:
        return self._pool.masks()

    def _show(self) -> None:
        if self._frames or self.render_mode == "human":
            for frames, frame in zip(self._frames, self._pool.render(self._drawn), strict=False):
                frames.append(frame)

    def render(self) -> tuple[Any, ...] | None:
        """A frame for each game. In a `_list` mode, its frames since the last call."""
        if self._frames:
            collected, self._frames = self._frames, [[] for _ in self._frames]
            return tuple(collected)
        return tuple(self._pool.render(self.render_mode)) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        # Gymnasium 1.2 also closes an environment whose constructor raised.
        if hasattr(self, "_pool"):
            self._pool.close()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"observation_space": self.observation_space._np_random}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self._link_spaces()
        self.observation_space._np_random = attributes["observation_space"]
        self.action_space._np_random = attributes["action_space"]._np_random


def _autoreset_mode(given: object) -> AutoresetMode:
    """From a member, its value such as `SameStep`, or its name such as `same_step`."""
    modes = {mode.value.lower(): mode for mode in AutoresetMode}
    word = "".join(filter(str.isalpha, str(getattr(given, "value", given)).lower()))
    if word not in modes:
        known = [mode.value for mode in AutoresetMode]
        raise InputError(f"there is no autoreset mode {given!r}; {suggestion(given, known)}")
    return modes[word]


def _batched(box: spaces.Box, size: int) -> spaces.Box:
    """A batch of boxes whose bounds share one row; full copies would outweigh the games."""
    batch = spaces.Box(0, 1, (1, *box.shape), np.float32)
    batch._shape = (size, *box.shape)
    for bound in ("low", "high", "bounded_below", "bounded_above"):
        setattr(batch, bound, np.broadcast_to(getattr(batch, bound), batch.shape))
    return batch
