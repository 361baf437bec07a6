"""Many environments, each playing its own series of games. Both vector forms are built on it."""

import functools
import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from turncoat.adapters import rendering
from turncoat.adapters.env_pool_kernels import Shard, pool_kernels
from turncoat.adapters.recycler import Recycler
from turncoat.adapters.seating import NO_SEAT, Seating
from turncoat.agents.base import ALL_SEATS
from turncoat.compiler.native import bind
from turncoat.compiler.records import aligned, dtype
from turncoat.compiler.thread_pool import ThreadPool
from turncoat.core.batch import Batch, whole_numbers
from turncoat.core.events import Log
from turncoat.core.kernels import ALL_WELL, BLOCK
from turncoat.core.legal import packing
from turncoat.core.seeds import checked_seed, next_seed
from turncoat.core.state import is_whole
from turncoat.errors import InputError

MAX_GAMES = 10_000_000
MAX_THREADS = 256


class StepResult(NamedTuple):
    """What the caller gets from every table. Nothing overwrites these arrays."""

    observations: np.ndarray
    masks: np.ndarray
    seats: np.ndarray
    rewards: np.ndarray
    ended: np.ndarray


class _Passes(NamedTuple):
    """The compiled passes with a pool's own arrays bound."""

    pack_masks: Callable[[], None]
    sample: Callable[[int], None]
    prepare: Callable[[], int]
    step: ThreadPool


class EnvPool:
    """If the caller plays every seat, `payouts` holds their rewards in games that have ended."""

    def __init__(self, seating: Seating, size: int, threads: int = 1) -> None:
        for name, value, most in (
            ("num_envs", size, MAX_GAMES),
            ("threads", threads, MAX_THREADS),
        ):
            if not (is_whole(value) and 1 <= value <= most):
                raise InputError(f"{name} should be from 1 to {most} (found {value!r})")
        self.seating, self.game, self.size = seating, seating.game, int(size)
        self.batch = Batch(
            self.game, self.size, bool(seating.others and seating.others.needs_events)
        )
        self.dealt = False
        self._seeds = np.zeros(size, np.int64)
        self._own_seats = np.zeros(size, np.int64)
        self._ended = np.zeros(size, bool)
        self._actions, self._samples = np.zeros((2, size), np.int64)
        self._seats, self._rewards = np.zeros(size, np.int64), np.zeros(size, np.float32)
        self.payouts = np.zeros((size, self.game.players), np.float32)
        self._observations = Recycler((size, self.game.observation_size), np.float32)
        self._masks = Recycler(self.batch.masks.shape, np.int8)
        self._threads = min(int(threads), os.cpu_count() or 1)

    def reset(self, seeds: Sequence[int | None]) -> StepResult:
        """Deal at every table: the game of its seed, or for `None` the next in its series."""
        if len(seeds) != self.size:
            raise InputError(f"expected one seed, or {self.size} of them, not {len(seeds)}")
        self._seeds[:] = [
            next_seed(last) if seed is None and self.dealt else checked_seed(seed)
            for seed, last in zip(seeds, self._seeds.tolist(), strict=True)
        ]
        self._deal(np.arange(self.size))
        self.dealt = True
        return self._result()

    def step(self, actions: ArrayLike) -> StepResult:
        """Act at every table. One whose game had ended ignores its action, and deals the next."""
        if not self.dealt:
            raise InputError("no games have been dealt: call reset() first")
        self._actions[:] = actions = whole_numbers(actions, self.size, "actions")
        passes = self._passes
        if (row := passes.prepare()) != ALL_WELL:
            raise self.batch.refusal(row, actions[row])
        if self.seating.others:
            playing, finished = np.flatnonzero(~self._ended), np.flatnonzero(self._ended)
            self.batch.step(actions[playing], playing)
            self._let_others_play(playing)
            self._deal_next(finished)
            return self._result()

        observations, masks = self._observations.take(), self._masks.take()
        passes.step.run(observations, masks)
        seats, rewards, ended = self._seats.copy(), self._rewards.copy(), self._ended.copy()
        return StepResult(observations, masks, seats, rewards, ended)

    def restart(self, rows: np.ndarray) -> np.ndarray:
        """Deal the next games at these tables at once, and return their first observations."""
        self._deal_next(rows)
        self._passes.pack_masks()
        return self.batch.observe(rows)

    def sample(self, seed: int) -> np.ndarray:
        """A random legal action for each table."""
        self._passes.sample(seed)
        return self._samples.copy()

    def render(self, mode: str | None) -> list[Any]:
        views = (self.batch.state(row).view(seat) for row, seat in enumerate(self._watching()))
        return [rendering.render(view, mode) for view in views]

    def close(self) -> None:
        if "_passes" in vars(self):
            self._passes.step.close()

    def __getstate__(self) -> dict[str, Any]:
        """A copy binds its own passes, and starts its own threads."""
        return {name: value for name, value in vars(self).items() if name != "_passes"}

    @functools.cached_property
    def _passes(self) -> _Passes:
        kernels, batch, game = pool_kernels(self.game.engine), self.batch, self.game
        legal = np.zeros((self.size, packing(len(game.action_names)).words), np.int64)
        shards = np.zeros(self._threads, dtype(Shard))
        bounds = -(-self.size // BLOCK) * np.arange(self._threads + 1) // self._threads
        shards["first"], shards["stop"] = bounds[:-1], bounds[1:]
        games = batch.states, batch.masks, legal, self._seeds, self._ended, self._actions
        scale = aligned(game.scale.shape, np.float32)
        scale[:] = game.scale
        results = self._seats, self._rewards, self.payouts.reshape(-1)
        passes = _Passes(
            bind(kernels.pack_masks, batch.masks, legal),
            bind(kernels.sample, legal, self._samples),
            bind(kernels.prepare, legal, self._ended, self._actions, shards),
            ThreadPool(
                kernels.step,
                [
                    (game.content, Log(), shards, thread, scale, *games, *results)
                    for thread in range(self._threads)
                ],
            ),
        )
        passes.pack_masks()
        return passes

    def _deal_next(self, rows: np.ndarray) -> None:
        if len(rows):
            self._seeds[rows] = [next_seed(seed) for seed in self._seeds[rows].tolist()]
            self._deal(rows)

    def _deal(self, rows: np.ndarray) -> None:
        self.batch.reset(self._seeds[rows], rows)
        self._ended[rows], self.payouts[rows] = False, 0
        if self.seating.others:
            deals = zip(self.batch.roles(rows).tolist(), self._seeds[rows].tolist(), strict=True)
            self._own_seats[rows] = [self.seating.choose(*deal) for deal in deals]
            unseated = self._own_seats[rows] == NO_SEAT
            self._let_others_play(rows[~unseated])
            self._deal_next(rows[unseated | self.batch.done[rows]])

    def _let_others_play(self, rows: np.ndarray) -> None:
        assert self.seating.others is not None
        seats = np.zeros(self.size, np.uint8)
        seats[rows] = ALL_SEATS ^ (1 << self._own_seats[rows])
        self.seating.others.play(self.batch, seats)

    def _watching(self) -> np.ndarray:
        return self._own_seats.copy() if self.seating.others else self.batch.seats.astype(np.int64)

    def _result(self) -> StepResult:
        batch, seats = self.batch, self._watching()
        self._ended[:] = batch.done
        self._passes.pack_masks()
        rewards = batch.rewards()[np.arange(self.size), seats]
        observations = batch.observe(seats=seats)
        return StepResult(observations, batch.masks.copy(), seats, rewards, self._ended.copy())
