"""Networks playing their seats in a batch, and the buffer of what they saw and chose."""

import functools
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.networks.mlp import Network
from turncoat.agents.networks.sparse import OutputIndex, Sparse, Term, legend, spare_bytes, writable
from turncoat.compiler.native import bind
from turncoat.compiler.records import dtype
from turncoat.core.batch import Batch
from turncoat.core.legal import packing
from turncoat.training.networks.actor_kernels import UNCHOSEN, Decision, choose, look_at, note
from turncoat.training.networks.weights import Weights

DECISION = dtype(Decision)
FIRST_ROOM = 2**16
"""Decisions. Memory that is never written costs nothing, and the room doubles when it runs out."""


class RolloutBuffer:
    """Arrays that grow as decisions are written to them.

    Attributes:
        arrays: The decisions; then bounds and terms of a `Sparse`, and of an `OutputIndex`.
        count: How many decisions are kept. Later ones get overwritten.
    """

    def __init__(self, batch: Batch, usual: np.ndarray) -> None:
        game = batch.game
        if usual.shape != game.scale.shape:
            raise ValueError(f"expected {len(game.scale)} usual counts, not {usual.shape}")
        self.batch, self.usual, self.legend = batch, writable(usual), legend(game.scale, usual)
        self.count, self.outputs = 0, len(game.action_names) + 1
        rows = min(FIRST_ROOM, 512 * batch.size)
        self.arrays: tuple[np.ndarray, ...] = (
            np.zeros(rows, DECISION),
            np.zeros(rows + 1, np.int64),
            np.empty(rows * len(usual) // 8, dtype(Term)),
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
        observations = Sparse(
            self.legend["base"], term_bounds[:-1], term_bounds[1:], terms[: term_bounds[-1]]
        )
        return decisions[: self.count], observations, OutputIndex(bounds, columns[: bounds[-1]])


def _grown(array: np.ndarray, length: int) -> np.ndarray:
    if length <= len(array):
        return array
    larger = np.zeros(2 * length, array.dtype)
    larger[: len(array)] = array
    return larger


class Actor:
    """One network in some seats, given as a bit for each seat of each game.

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
    ) -> None:
        self._buffer, self._teacher, self._keep = buffer, teacher, keep
        batch, game, size = buffer.batch, buffer.batch.game, buffer.batch.size
        weights, base = Weights.of(network.actor.layers), buffer.legend["base"]
        if (weights.sizes[0], weights.sizes[-1]) != (game.observation_size, buffer.outputs):
            raise ValueError(f"this network was not made for {game.name}")
        weights = weights.folded(base.copy(), np.ones_like(base))
        words = packing(len(game.action_names)).words
        chosen, moments = np.full(size, UNCHOSEN), np.zeros((size, 3), np.int64)
        self._rows, self._advice = np.zeros((2, size), np.int64)
        legal, counts = np.zeros((size, words), np.int64), np.zeros((size, len(game.scale)), "u1")
        scores = np.empty(size * buffer.outputs, np.float32)

        games = game.content, batch.log, batch.states, batch.masks, seats
        self._look = bind(look_at(game.engine), *games, chosen, self._rows, moments, legal, counts)
        observations = buffer.usual, buffer.legend, spare_bytes(len(game.scale)), counts.reshape(-1)
        self._note = functools.partial(
            bind, note, *observations, words, legal.ravel(), buffer.outputs - 1
        )
        thinking = *weights.arrays, weights.stack.room(), scores, bool(network.guide), self._advice
        self._choose = functools.partial(bind, choose, *thinking, self._rows, moments, chosen)
        self._bound_to: Any = None
        self._passes: list[Callable[[int, int], None]] = []
        self.engine_seconds = 0.0

    def step(self) -> int:
        """Take the actions chosen last time, then choose again. Gives how many were chosen."""
        start, buffer = time.thread_time(), self._buffer
        count: int = self._look()
        self.engine_seconds += time.thread_time() - start
        if self._teacher and count:
            self._advice[:count] = self._teacher.choose(buffer.batch, self._rows[:count])
        buffer.make_room(count)
        if self._bound_to is not buffer.arrays:
            self._bound_to = buffer.arrays
            self._passes = [self._note(*buffer.arrays[1:]), self._choose(*buffer.arrays)]
        for run in self._passes:
            run(buffer.count, count)
        buffer.count += count * self._keep
        return count
