"""Many environments, each playing its own series of games. Both vector forms are built on it."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import psutil
from numpy.typing import ArrayLike

from turncoat.adapters import rendering
from turncoat.adapters.env_pool_kernels import Shard, pool_kernels
from turncoat.adapters.extras import NO_EXTRAS, ExtraArrays, Extras
from turncoat.adapters.options import forfeits, with_mask_advice
from turncoat.adapters.recycler import Recycler
from turncoat.adapters.seating import ENDED_TOO_SOON, MOST_DEALS, NO_SEAT, Seating
from turncoat.agents.base import play_seats
from turncoat.compiler.native import bind
from turncoat.compiler.records import aligned, dtype, from_bytes
from turncoat.compiler.thread_pool import ThreadPool
from turncoat.core.batch import Batch, locked, whole_numbers
from turncoat.core.cores import usable_cores
from turncoat.core.events import Log
from turncoat.core.kernels import ALL_WELL, BLOCK
from turncoat.core.legal import packing
from turncoat.core.seeds import checked_seed, next_seed
from turncoat.core.state import State, is_whole
from turncoat.errors import InputError

MAX_GAMES = 10_000_000
MAX_THREADS = 256
MAX_STEPS = 2**62
_COUNTERS = 256
"""About the bytes that a game takes beyond its state and what the caller is given."""


class StepResult(NamedTuple):
    """What the caller gets from every game. Nothing overwrites these arrays."""

    observations: np.ndarray
    masks: np.ndarray
    seats: np.ndarray
    rewards: np.ndarray
    ended: np.ndarray
    extras: ExtraArrays = NO_EXTRAS


class _Passes(NamedTuple):
    """The compiled passes with a pool's own arrays bound."""

    pack_masks: Callable[[], None]
    sample: Callable[[int], None]
    prepare: Callable[[], int]
    step: ThreadPool
    events: np.ndarray


class EnvPool:
    """Threads take turns with `lock`.

    Attributes:
        payouts: If the caller plays every seat, their rewards in games that have ended.
        truncated: The games that have reached `max_steps`.
    """

    def __init__(
        self,
        seating: Seating,
        size: int,
        threads: int = 1,
        extras: Extras | None = None,
        illegal: str = "raise",
        max_steps: int | None = None,
    ) -> None:
        self._max_steps = None if max_steps is None or max_steps == -1 else max_steps
        for name, value, most in (
            ("num_envs", size, MAX_GAMES),
            ("threads", threads, MAX_THREADS),
            ("max_episode_steps", 1 if self._max_steps is None else max_steps, MAX_STEPS),
        ):
            if not (value is not None and is_whole(value) and 1 <= value <= most):
                raise InputError(f"{name} should be from 1 to {most} (found {value!r})")
        self.seating, self.game, self.size = seating, seating.game, int(size)
        self.extras, self._forfeits = extras or Extras(self.game), forfeits(illegal)
        self._check_memory()
        read = "events" in self.extras.names or any(agent.needs_events for agent in seating.others)
        self.batch = Batch(self.game, self.size, events=read)
        self.dealt = False
        self._all = np.arange(size)
        self._seeds, self._own_seats, self._steps = np.zeros((3, size), np.int64)
        self._others_seats = np.zeros((len(seating.others), size), np.uint8)
        self._ended, self.truncated = np.zeros(size, bool), np.zeros(size, bool)
        self._actions, self._samples = np.zeros((2, size), np.int64)
        self._seats, self._rewards = np.zeros(size, np.int64), np.zeros(size, np.float32)
        self.payouts = np.zeros((size, self.game.players), np.float32)
        self._observations = Recycler((size, self.game.observation_size), np.float32)
        self._masks = Recycler(self.batch.masks.shape, np.int8)
        self._threads = 1 if threads == 1 else min(int(threads), usable_cores())

    def _check_memory(self) -> None:
        """Arrays take memory only as they fill, so too many games would end in a kill, later."""
        game = self.game
        given = 4 * game.observation_size + len(game.action_names) + self.extras.nbytes(game)
        # A caller holds one step's arrays while the next step's are written.
        needed = self.size * (dtype(game.engine.state).itemsize + 2 * given + _COUNTERS)
        if needed > (memory := psutil.virtual_memory().total):
            raise InputError(
                f"num_envs={self.size} needs about {needed / 1e9:.0f} GB of memory, and this "
                f"machine has {memory / 1e9:.0f} GB"
            )

    @property
    def lock(self) -> Any:
        return self.batch.lock

    @locked
    def reset(
        self, seeds: Sequence[int | None], rows: np.ndarray | None = None, positions: Any = None
    ) -> StepResult:
        """Deal in these rows: the game of its seed, or for `None` the next in its series.

        `seeds` has an entry for every row, and so has `positions`, unless it is one for all.
        """
        rows = self._all if rows is None else rows
        if len(seeds) != self.size:
            raise InputError(f"expected one seed, or {self.size} of them, not {len(seeds)}")
        if len(rows) < self.size and not self.dealt:
            raise InputError("the first reset must deal every game; leave out reset_mask")
        starts = self._checked_positions(positions, rows)
        self._seeds[rows] = [
            next_seed(last) if seeds[row] is None and self.dealt else checked_seed(seeds[row])
            for row, last in zip(rows.tolist(), self._seeds[rows].tolist(), strict=True)
        ]
        self.dealt = False
        for position, some in starts:
            self._load(position, some)
        self._deal(np.setdiff1d(rows, [r for _, some in starts for r in some]) if starts else rows)
        self.dealt = True
        return self._result()

    def step(self, actions: ArrayLike) -> StepResult:
        """Act in every game. One that was over ignores its action, and deals the next."""
        with self.batch.lock:
            if not self.dealt:
                raise InputError("no games have been dealt: call reset() first")
            self._actions[:] = whole_numbers(actions, self.size, "actions")
            if self.batch.keeps_events and self.batch.store.ready()[1] is not self._passes.events:
                self.close()
                del self._passes
            if (row := self._passes.prepare()) != ALL_WELL:
                self._refuse(row)
            if self._max_steps:
                self._steps[:] = np.where(self._ended, 0, self._steps + 1)
                self.truncated[:] = self._steps >= self._max_steps
            result = self._step_among_others() if self.seating.others else self._step_alone()
            if self._max_steps:
                self._ended |= self.truncated
            return result

    def over(self) -> np.ndarray:
        """The rows whose games have ended or been cut short."""
        return self._ended.nonzero()[0]

    @locked
    def restart(self, rows: np.ndarray, result: StepResult) -> None:
        """Deal the next games in these rows at once, and show them in a step's result."""
        self._deal_next(rows)
        self._passes.pack_masks()
        result.seats[rows] = seats = self._watching()[rows]
        result.observations[rows] = self.batch.observe(rows, seats)
        result.masks[rows] = self.batch.masks[rows]
        self.extras.fill(self.batch, rows, result.seats, result.extras)

    @locked
    def masks(self) -> np.ndarray:
        return self.batch.masks.copy()

    def sample(self, seed: int) -> np.ndarray:
        """A random legal action for each game."""
        with self.batch.lock:
            self._passes.sample(seed)
            return self._samples.copy()

    @locked
    def render(self, mode: str | None) -> list[Any]:
        views = (self.batch.view(row, seat) for row, seat in enumerate(self._watching()))
        return [rendering.render(view, mode) for view in views]

    @locked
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
        unasked = () if self.extras.names else (self._all[:0], *self.extras.blank(batch).compiled)
        log, *events = batch.store.ready()
        logs = [from_bytes(Log, log) for _ in shards]
        passes = _Passes(
            bind(kernels.pack_masks, batch.masks, legal),
            bind(kernels.sample, legal, self._samples),
            bind(kernels.prepare, legal, self._ended, self._actions, shards),
            ThreadPool(
                kernels.step,
                [
                    (game.content, own, *events, shards, thread, scale, *games, *results, *unasked)
                    for thread, own in enumerate(logs)
                ],
            ),
            events[0],
        )
        passes.pack_masks()
        return passes

    def _refuse(self, first: int) -> None:
        """Forfeit the games whose masks forbid their actions, or else raise and change nothing."""
        batch, rows = self.batch, np.flatnonzero(~self._ended)
        actions = self._actions[rows]
        if len(strays := rows[(actions < 0) | (actions >= batch.masks.shape[1])]):
            raise batch.refusal(strays[0], self._actions[strays[0]])
        if not self._forfeits:
            raise with_mask_advice(batch.refusal(first, self._actions[first]))
        batch.forfeit(rows[batch.masks[rows, actions] == 0])

    def _step_alone(self) -> StepResult:
        observations, masks = self._observations.take(), self._masks.take()
        if self.extras.names:
            extras = self.extras.blank(self.batch)
            self._passes.step.run(self._all, *extras.compiled, observations.ravel(), masks)
            self.extras.finish(self.batch, self._all, extras)
        else:
            extras = NO_EXTRAS
            self._passes.step.run(observations.ravel(), masks)
        seats, rewards, ended = self._seats.copy(), self._rewards.copy(), self._ended.copy()
        return StepResult(observations, masks, seats, rewards, ended, extras)

    def _step_among_others(self) -> StepResult:
        playing = np.flatnonzero(~(self._ended | self.batch.done))
        self.batch.step(self._actions[playing], playing)
        if len(over := self.over()):
            self._deal_next(over)
        else:
            self._let_others_play()
        return self._result()

    def _checked_positions(self, positions: Any, rows: np.ndarray) -> list[tuple[State, list[int]]]:
        """Each different position, with the rows that start from it."""
        if not isinstance(positions, list | tuple):
            return [] if positions is None else [(self.seating.position(positions), rows.tolist())]
        if len(positions) != self.size:
            raise InputError(f"expected one state, or {self.size} of them, not {len(positions)}")
        starts: dict[int, list[int]] = {}
        for row in rows.tolist():
            if positions[row] is not None:
                starts.setdefault(id(positions[row]), []).append(row)
        return [(self.seating.position(positions[some[0]]), some) for some in starts.values()]

    def _load(self, position: State, some: list[int]) -> None:
        self.batch.load_checked(position, rows := np.array(some, np.int64))
        if len(self._begin(rows, position.seat)):
            raise InputError(ENDED_TOO_SOON)

    def _deal_next(self, rows: np.ndarray) -> None:
        self._follow(rows)
        self._deal(rows)

    def _follow(self, rows: np.ndarray) -> None:
        self._seeds[rows] = [next_seed(seed) for seed in self._seeds[rows].tolist()]

    def _deal(self, rows: np.ndarray) -> None:
        """Deal until the caller has a decision in each of these rows. Others catch up in all."""
        for _ in range(MOST_DEALS):
            self.batch.reset(self._seeds[rows], rows)
            if not len(rows := self._begin(rows, NO_SEAT)):
                return
            self._follow(rows)
        raise self.seating.no_deal_suits()

    def _begin(self, rows: np.ndarray, preferred: int) -> np.ndarray:
        """Seat everyone at new games, and give the rows in which the caller will not decide."""
        self._ended[rows] = self.truncated[rows] = self.payouts[rows] = self._steps[rows] = 0
        if not self.seating.others:
            return rows[:0]
        seeds, roles = self._seeds[rows], self.batch.roles(rows)
        deals = zip(roles.tolist(), seeds.tolist(), strict=True)
        self._own_seats[rows] = [self.seating.choose(*deal, preferred) for deal in deals]
        seated = self._own_seats[rows] != NO_SEAT
        seats = self.seating.others_seats(seeds, roles, self._own_seats[rows])
        self._others_seats[:, rows] = seats * seated
        self._let_others_play()
        return rows[~seated | self.batch.done[rows]]

    def _let_others_play(self) -> None:
        """If one raises, the games are dropped: the caller must not take that decision."""
        dealt, self.dealt = self.dealt, False
        play_seats(self.batch, list(zip(self.seating.others, self._others_seats, strict=True)))
        self.dealt = dealt

    def _watching(self) -> np.ndarray:
        return self._own_seats.copy() if self.seating.others else self.batch.seats.astype(np.int64)

    def _result(self) -> StepResult:
        batch, seats = self.batch, self._watching()
        self._ended[:] = batch.done | self.truncated
        self._passes.pack_masks()
        rewards = batch.rewards()[self._all, seats]
        observations, masks = batch.observe(seats=seats), batch.masks.copy()
        extras = self.extras.blank(batch) if self.extras.names else NO_EXTRAS
        self.extras.fill(batch, self._all, seats, extras)
        return StepResult(observations, masks, seats, rewards, batch.done.copy(), extras)
