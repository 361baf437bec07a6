"""Networks playing their seats in a batch, and the buffer of what they saw and chose."""

import functools
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from turncoat.adapters.recycler import Recycler
from turncoat.agents.base import Agent
from turncoat.agents.networks.gru import RecurrentTower
from turncoat.agents.networks.histories import Histories, Memories
from turncoat.agents.networks.mlp import Network, Tower
from turncoat.agents.networks.sparse import OutputIndex, Sparse, Term, legend, spare_bytes, writable
from turncoat.compiler.native import bind
from turncoat.compiler.records import dtype
from turncoat.core.batch import Batch
from turncoat.core.legal import packing
from turncoat.training.actor_kernels import UNCHOSEN, choose, look_at, note, take_legal
from turncoat.training.experience import DECISION

FIRST_ROOM = 2**19
"""Decisions. Memory that is never written costs nothing, while doubling the room means a copy."""


def _first_rows(games: int) -> int:
    return min(FIRST_ROOM, 512 * games)


def rooms_for_terms(games: Sequence[int], inputs: int, kept: dict[int, Recycler]) -> list[Any]:
    """For buffers of so many games each: slices of one array, so that joining them copies none.

    The array is `kept` for the next update, since fresh memory costs as much as the games do.
    """
    ends = np.cumsum([_first_rows(count) * inputs // 6 for count in games])
    if (size := 1 << int(ends[-1]).bit_length()) not in kept:
        kept[size] = Recycler((size,), dtype(Term))
    return np.split(kept[size].take(), ends)[:-1]


class RolloutBuffer:
    """Arrays that grow as decisions are written to them. `room` is one of `rooms_for_terms`.

    Attributes:
        arrays: The decisions; then bounds and terms of a `Sparse`, and of an `OutputIndex`.
        count: How many decisions are kept. Later ones get overwritten.
    """

    def __init__(self, batch: Batch, usual: np.ndarray, room: np.ndarray | None = None) -> None:
        game = batch.game
        if usual.shape != game.scale.shape:
            raise ValueError(f"expected {len(game.scale)} usual counts, not {usual.shape}")
        self.batch, self.usual, self.legend = batch, writable(usual), legend(game.scale, usual)
        self.count, self.outputs = 0, len(game.action_names) + 1
        rows = _first_rows(batch.size)
        self.arrays: tuple[np.ndarray, ...] = (
            np.zeros(rows, DECISION),
            np.zeros(rows + 1, np.int64),
            rooms_for_terms([batch.size], len(usual), {})[0] if room is None else room,
            np.zeros(rows + 1, np.int64),
            np.empty(rows * self.outputs // 8, np.int32),
        )

    def make_room(self, count: int) -> None:
        """For this many more decisions, whatever they hold. `arrays` is replaced if any grows."""
        decisions, term_bounds, terms, bounds, columns = self.arrays
        rows = self.count + count
        most_terms = term_bounds.item(self.count) + count * len(self.usual)
        most_columns = bounds.item(self.count) + count * self.outputs
        if rows > len(decisions) or most_terms > len(terms) or most_columns > len(columns):
            decisions = _grown(decisions, rows)
            self.arrays = (
                decisions,
                _grown(term_bounds, len(decisions) + 1),
                _grown(terms, most_terms),
                _grown(bounds, len(decisions) + 1),
                _grown(columns, most_columns),
            )

    def kept(self) -> tuple[np.ndarray, Sparse, OutputIndex]:
        decisions, term_bounds, terms, bounds, columns = self.arrays
        term_bounds, bounds = term_bounds[: self.count + 1], bounds[: self.count + 1]
        kept = term_bounds[:-1], term_bounds[1:], terms[: term_bounds[-1]]
        observations = Sparse(self.legend["base"], *kept)
        return decisions[: self.count], observations, OutputIndex(bounds, columns[: bounds[-1]])


def _grown(array: np.ndarray, length: int) -> np.ndarray:
    if length <= len(array):
        return array
    larger = np.zeros(2 * length, array.dtype)
    larger[: len(array)] = array
    return larger


class Actor:
    """One network in some seats, given as a bit for each seat of each game.

    Args:
        teacher: Who is asked for advice at each decision, if anyone.
        sample: Whether it draws its actions, rather than taking the likeliest.
        keep: Whether the buffer keeps its decisions.
        sparse: Whether an MLP may be played by the kernels that work out only legal actions.

    Attributes:
        engine_seconds: Processor time spent on the games' rules, masks and observations.
    """

    def __init__(
        self,
        buffer: RolloutBuffer,
        network: Network,
        seats: np.ndarray,
        teacher: Agent | None,
        keep: bool,
        sample: bool,
        sparse: bool,
    ) -> None:
        self._buffer, self._tower, self._seats = buffer, network.actor, seats
        self._teacher, self._keep, self._memories = teacher, keep, Memories()
        batch, game, size = buffer.batch, buffer.batch.game, buffer.batch.size
        words = packing(len(game.action_names)).words
        self._chosen, moments = np.full(size, UNCHOSEN), np.zeros((size, 3), np.int64)
        self._rows, self._advice = np.zeros((2, size), np.int64)
        self._counts = np.zeros((size, len(game.scale)), np.uint8)
        self._scores = np.empty(size * buffer.outputs, np.float32)
        legal = np.zeros((size, words), np.int64)

        games = game.content, batch.log, batch.states, batch.masks, seats
        found = self._chosen, self._rows, moments, legal, self._counts.reshape(-1)
        self._look = bind(look_at(game.engine), *games, *found)
        seen = buffer.usual, buffer.legend, spare_bytes(len(game.scale)), self._counts.reshape(-1)
        self._note = functools.partial(bind, note, *seen, words, legal.ravel(), buffer.outputs - 1)
        self._score = self._scorer() if sparse else None
        how = self._scores, bool(network.guide), sample, self._advice
        self._choose = functools.partial(bind, choose, *how, self._rows, moments, self._chosen)
        self._bound_to: Any = None
        self._passes: list[Callable[[int, int], None]] = []
        self.engine_seconds = 0.0

    def step(self) -> int:
        """Take the actions chosen last time, then choose again. Gives how many were chosen."""
        start, buffer = time.thread_time(), self._buffer
        if buffer.batch.keeps_events:
            self._take_actions()
        count: int = self._look()
        self.engine_seconds += time.thread_time() - start
        if not count:
            return 0
        if self._teacher:
            self._advice[:count] = self._teacher.choose(buffer.batch, self._rows[:count])
        buffer.make_room(count)
        if self._bound_to is not buffer.arrays:
            self._bind()
        for run in self._passes:
            run(buffer.count, count)
        buffer.count += count * self._keep
        return count

    def _scorer(self) -> Callable[..., Any] | None:
        from turncoat.training.sparse.weights import scorer

        if not (isinstance(tower := self._tower, Tower) and len(tower.layers) > 1):
            return None
        if tower.widths[-1] != self._buffer.outputs:
            raise ValueError(f"this network was not made for {self._buffer.batch.game.name}")
        return scorer(tower.layers, self._buffer.legend["base"], self._scores)

    def _bind(self) -> None:
        self._bound_to = decisions, *lists = self._buffer.arrays
        if self._score:
            scoring = self._score(*lists)
        else:
            scoring = functools.partial(self._score_all, bind(take_legal, self._scores, *lists[2:]))
        self._passes = [self._note(*lists), scoring, self._choose(decisions, *lists[2:])]

    def _score_all(self, take: Callable[..., None], kept: int, count: int) -> None:
        """For a tower that gives all its outputs, of which `take` keeps the legal ones."""
        batch, (decisions, bounds, terms, *_) = self._buffer.batch, self._buffer.arrays
        tower, games, histories = self._tower, self._rows[:count], None
        if tower.remembers:
            histories = Histories.of_batch(batch, games)._replace(memories=self._memories)
            decisions["events"][kept : kept + count] = histories.counts
        if isinstance(tower, Tower | RecurrentTower):
            # Their compiled layers take no base.
            rows = Sparse.of_counts(self._counts[:count], batch.game.scale)
        else:
            own = bounds[kept : kept + count + 1]
            rows = Sparse(self._buffer.legend["base"], own[:-1], own[1:], terms)
        if with_values := getattr(tower, "with_values", None):
            outputs, values = with_values(rows, histories, batch.masks[games])
            decisions["value"][kept : kept + count] = values
        else:
            outputs = tower(rows, histories)
        if outputs.shape != (count, self._buffer.outputs):
            raise ValueError(f"this network was not made for {batch.game.name}")
        take(outputs.ravel(), kept, count)

    def _take_actions(self) -> None:
        """Do the stepping that `look` would, through the batch, so that it records the events."""
        batch, rows = self._buffer.batch, np.flatnonzero(self._chosen != UNCHOSEN)
        actions, self._chosen[:] = self._chosen[rows], UNCHOSEN
        while True:
            batch.step(actions, rows)
            rows = batch.waiting(self._seats)
            rows = rows[batch.masks[rows].sum(axis=1, dtype=np.int32) == 1]
            if not len(rows):
                return
            actions = batch.masks[rows].argmax(axis=1)
