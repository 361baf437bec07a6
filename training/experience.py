"""What games leave to learn from: a row for each decision, and each game's result."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from turncoat.agents.networks.histories import Sequences
from turncoat.agents.networks.sparse import OutputIndex, Sparse
from turncoat.compiler.records import Record, dtype, f32, i8, i32

MASKED = -1e9
"""The logit of a cell that holds no action. Minus infinity would make the entropy NaN."""


class Decision(Record):
    """`reward` is the seat's result at the end of that game, and `team_reward` the mean result of
    the seats of its role. `case` is as in `cases.py`. `events` counts the seat's history. `value`
    is noted only by a network that gives it with its logits."""

    game: i32
    seat: i8
    role: i8
    case: i8
    action: i32
    advice: i32
    events: i32
    log_prob: f32
    value: f32
    reward: f32
    team_reward: f32


DECISION = dtype(Decision)
RESULT = np.dtype([("game", "i4"), ("role", "i1"), ("rival", "i4"), ("reward", "f4")])
"""The end of a game for one of the learners' seats. `rival` is who played the other role."""


class Inputs(NamedTuple):
    """What a network reads. `events` are there only for one that remembers."""

    observations: Sparse
    events: Sequences | None = None

    def rows(self, chosen: np.ndarray | slice) -> "Inputs":
        return Inputs(self.observations.rows(chosen), self.events and self.events.rows(chosen))


class Experience(NamedTuple):
    """Decisions are in time order within each game.

    Attributes:
        legal: The actor's outputs that count: the legal actions, and then its trust.
    """

    decisions: np.ndarray
    inputs: Inputs
    legal: OutputIndex
    results: np.ndarray
    engine_seconds: float

    @classmethod
    def joined(cls, parts: Sequence["Experience"]) -> "Experience":
        events = [part.inputs.events for part in parts if part.inputs.events]
        observations = Sparse.stacked([part.inputs.observations for part in parts])
        # NumPy copies records a field at a time, which is several times slower.
        decisions = np.concatenate([part.decisions.view(np.uint8) for part in parts])
        return cls(
            decisions.view(DECISION),
            Inputs(observations, Sequences.stacked(events) if events else None),
            OutputIndex.stacked([part.legal for part in parts]),
            np.concatenate([part.results for part in parts]),
            sum(part.engine_seconds for part in parts),
        )


class Choices:
    """The few outputs that count at each decision, at the right-hand end of a narrow table."""

    def __init__(self, index: OutputIndex) -> None:
        self.index, self._lengths = index, np.diff(index.bounds)
        self.shape = len(self._lengths), int(self._lengths.max())
        self._full = len(index.columns) == self.shape[0] * self.shape[1]

    @functools.cached_property
    def _cells(self) -> np.ndarray:
        """Where each of the index's outputs goes in the flattened table."""
        shifts = np.arange(1, self.shape[0] + 1) * self.shape[1] - self.index.bounds[1:]
        return np.arange(len(self.index.columns)) + np.repeat(shifts, self._lengths)

    def padded(self, values: np.ndarray, filler: float) -> np.ndarray:
        """The table of `values`, which has one for each of the index's outputs."""
        if self._full:
            return values.reshape(self.shape)
        table = np.full(self.shape, filler, values.dtype)
        table.reshape(-1)[self._cells] = values
        return table

    def unpadded(self, table: np.ndarray) -> np.ndarray:
        return table.reshape(-1) if self._full else table.take(self._cells)

    def places(self, outputs: np.ndarray) -> np.ndarray:
        """The table's column for one of each row's outputs."""
        found = np.flatnonzero(self.index.columns == np.repeat(outputs, self._lengths))
        if len(found) != len(outputs):
            raise ValueError("expected an output that each row has")
        return found + self.shape[1] - self.index.bounds[1:]
