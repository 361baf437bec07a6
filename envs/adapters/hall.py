"""Many tables, each playing its own series of games. Both vector environments are built on it."""

import itertools
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from turncoat.adapters import rendering
from turncoat.adapters.hall_kernels import hall_kernels
from turncoat.adapters.seating import NO_SEAT, Seating
from turncoat.core.agents import ALL_SEATS
from turncoat.core.batch import Batch, whole_numbers
from turncoat.core.compiler.native import bind
from turncoat.core.errors import InputError
from turncoat.core.events import Log
from turncoat.core.kernels import ALL_WELL
from turncoat.core.seeds import checked_seed, next_seed
from turncoat.core.state import is_whole

MAX_TABLES = 10_000_000
MAX_THREADS = 256


class Outlook(NamedTuple):
    """What the caller gets from every table. Nothing overwrites these arrays."""

    observations: np.ndarray
    masks: np.ndarray
    seats: np.ndarray
    rewards: np.ndarray
    ended: np.ndarray


class _Recycler:
    """Hands out arrays, and an old one again only when nobody else holds it or a view of it.

    Fresh memory for each step would cost more in page faults than the step itself.
    """

    def __init__(self, shape: tuple[int, ...], kind: Any) -> None:
        self._shape, self._kind = shape, kind
        self._arrays = [np.empty(shape, kind)]
        self._unheld = self._references(0)

    def _references(self, index: int) -> int:
        return sys.getrefcount(self._arrays[index])

    def take(self) -> np.ndarray:
        for index in range(len(self._arrays)):
            if self._references(index) == self._unheld and self._untouched(self._arrays[index]):
                return self._arrays[index]
        self._arrays = [*self._arrays[-2:], np.empty(self._shape, self._kind)]
        return self._arrays[-1]

    def _untouched(self, array: np.ndarray) -> bool:
        return array.shape == self._shape and array.dtype == self._kind and array.flags.writeable


class _Passes(NamedTuple):
    """The compiled passes with a hall's own arrays bound, for one thread."""

    sample: Callable[..., Any]
    find_illegal: Callable[..., Any]
    step: Callable[..., Any]


class Hall:
    """If the caller plays every seat, `payouts` holds their rewards in games that have ended."""

    def __init__(self, seating: Seating, size: int, threads: int = 1) -> None:
        for name, value, most in (
            ("num_envs", size, MAX_TABLES),
            ("threads", threads, MAX_THREADS),
        ):
            if not (is_whole(value) and 1 <= value <= most):
                raise InputError(f"{name} should be from 1 to {most} (found {value!r})")
        self.seating, self.game, self.size = seating, seating.game, int(size)
        self.batch = Batch(self.game, self.size)
        self.dealt = False
        self._seeds = np.zeros(size, np.int64)
        self._own_seats = np.zeros(size, np.int64)
        self._ended = np.zeros(size, bool)
        self._actions, self._samples = np.zeros((2, size), np.int64)
        self._seats, self._rewards = np.zeros(size, np.int64), np.zeros(size, np.float32)
        self.payouts = np.zeros((size, self.game.players), np.float32)
        self._observations = _Recycler((size, self.game.observation_size), np.float32)
        self._masks = _Recycler(self.batch.masks.shape, np.int8)
        self._ranges = list(itertools.pairwise(size * n // threads for n in range(threads + 1)))
        self._pool: ThreadPoolExecutor | None = None
        self._passes: list[_Passes] = []

    def reset(self, seeds: Sequence[int | None]) -> Outlook:
        """Deal at every table: the game of its seed, or for `None` the next in its series."""
        if len(seeds) != self.size:
            raise InputError(f"expected one seed, or {self.size} of them, not {len(seeds)}")
        self._seeds[:] = [
            next_seed(last) if seed is None and self.dealt else checked_seed(seed)
            for seed, last in zip(seeds, self._seeds.tolist(), strict=True)
        ]
        self._deal(np.arange(self.size))
        self.dealt = True
        return self._outlook()

    def step(self, actions: ArrayLike) -> Outlook:
        """Act at every table. One whose game had ended ignores its action, and deals the next."""
        if not self.dealt:
            raise InputError("no games have been dealt: call reset() first")
        self._actions[:] = actions = whole_numbers(actions, self.size, "actions")
        batch = self.batch
        for row in self._share([passes.find_illegal for passes in self._bound()]):
            if row != ALL_WELL:
                raise batch.refusal(row, actions[row])
        if self.seating.others:
            playing, finished = np.flatnonzero(~self._ended), np.flatnonzero(self._ended)
            batch.step(actions[playing], playing)
            self._let_others_play(playing)
            self._deal_next(finished)
            return self._outlook()

        shown = self._observations.take(), self._masks.take()
        self._share([passes.step for passes in self._bound()], *shown)
        return Outlook(*shown, self._seats.copy(), self._rewards.copy(), self._ended.copy())

    def restart(self, rows: np.ndarray) -> np.ndarray:
        """Deal the next games at these tables at once, and return their first observations."""
        self._deal_next(rows)
        return self.batch.observe(rows)

    def sample(self, seed: int) -> np.ndarray:
        """A random legal action for each table."""
        self._share([passes.sample for passes in self._bound()], seed)
        return self._samples.copy()

    def render(self, mode: str | None) -> list[Any]:
        views = (self.batch.state(row).view(seat) for row, seat in enumerate(self._watching()))
        return [rendering.render(view, mode) for view in views]

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None

    def _bound(self) -> list[_Passes]:
        while len(self._passes) < len(self._ranges):
            kernels, batch, game = hall_kernels(self.game.engine), self.batch, self.game
            games = batch.states, batch.masks, self._seeds, self._ended, self._actions
            results = self._seats, self._rewards, self.payouts.reshape(-1)
            self._passes.append(
                _Passes(
                    bind(kernels.sample, batch.masks, self._samples),
                    bind(kernels.find_illegal, batch.masks, self._ended, self._actions),
                    bind(kernels.step, game.content, Log(), game.scale, *games, *results),
                )
            )
        return self._passes

    def _share(self, calls: Sequence[Callable[..., Any]], *arguments: Any) -> list[Any]:
        """Run a pass over all rows: the first range in this thread, and the rest in the pool."""
        jobs = []
        for call, rows in zip(calls[1:], self._ranges[1:], strict=True):
            self._pool = self._pool or ThreadPoolExecutor(len(calls) - 1)
            jobs.append(self._pool.submit(call, *arguments, *rows))
        try:
            own = calls[0](*arguments, *self._ranges[0])
        finally:
            others = [job.result() for job in jobs]
        return [own, *others]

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

    def _outlook(self) -> Outlook:
        batch, seats = self.batch, self._watching()
        self._ended[:] = batch.done
        rewards = batch.rewards()[np.arange(self.size), seats]
        observations = batch.observe(seats=seats)
        return Outlook(observations, batch.masks.copy(), seats, rewards, self._ended.copy())
