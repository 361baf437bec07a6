"""The `gru` network, run without torch: a GRU over a seat's events, then a `Tower`.

The GRU takes one step for each event, from zeros at the deal, as `torch.nn.GRU` does. So its state
is a function of the seat's history alone, and keeping it between calls only saves time.
"""

import math
import threading
from typing import Any, NamedTuple

import numpy as np

from turncoat.agents.networks.histories import TOKENS, Histories, token
from turncoat.agents.networks.mlp import Tower
from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.networks.stack import Layer, Stack, new_lines
from turncoat.compiler.language import clear, copy, entry, local, part, rule, splitmix
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, Record, dtype, i64
from turncoat.compiler.simd import LANES, Lanes, Total, add_scaled
from turncoat.core.engine import MAX_PLAYERS
from turncoat.core.event_store import EventRow

EMBEDDING = LANES
GATES = 3
"""Reset, update and new, in torch's order."""


class Gru(NamedTuple):
    """An event is the sum of its tokens' rows of `embedding`. Each layer leads to all the gates."""

    embedding: np.ndarray
    from_event: Layer
    from_state: Layer

    @property
    def width(self) -> int:
        return len(self.from_state.weights)


class Bookmark(Record):
    """How many events a kept state has read, and their hash."""

    count: i64
    digest: i64


@rule
def _digest(events: Array[EventRow], start: int) -> int:
    digest = start
    for event in events:
        for half in range(2):
            packed = 0
            for number in part(event, 3 * half, 3):
                packed = packed << 16 | number & 0xFFFF
            digest = splitmix(digest, packed)
    return digest


@rule
def _product(inputs: Array[Lanes], lines: Array[Lanes], out: Array[Lanes]) -> None:
    total, height = local(Total).lanes, len(inputs) * LANES + 1
    for tile in range(len(out)):
        copy(total, lines[(tile + 1) * height - 1])
        for source, values in enumerate(inputs):
            for lane, line in enumerate(part(lines, tile * height + source * LANES, LANES)):
                add_scaled(total, values[lane], line)
        copy(out[tile], total)


@rule
def _sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(min(max(-logit, -40.0), 40.0)))


@rule
def _step(by_event: Array[Lanes], by_state: Array[Lanes], state: Array[Lanes]) -> None:
    tiles = len(state)
    for tile, units in enumerate(state):
        second, third = tiles + tile, 2 * tiles + tile
        for lane in range(LANES):
            reset = _sigmoid(by_event[tile][lane] + by_state[tile][lane])
            update = _sigmoid(by_event[second][lane] + by_state[second][lane])
            new = 2 * _sigmoid(2 * (by_event[third][lane] + reset * by_state[third][lane])) - 1
            units[lane] = new + update * (units[lane] - new)


@entry
def _catch_up(
    embedding: Array[Lanes],
    from_event: Array[Lanes],
    from_state: Array[Lanes],
    scratch: Array[Lanes],
    events: Array[EventRow],
    counts: Array[i64],
    seats: Array[i64],
    players: int,
    slots: Array[i64],
    bookmarks: Array[Bookmark],
    states: Array[Lanes],
) -> None:
    """Bring each row's slot up to its history, from the deal if the slot holds another's."""
    tiles, gates = len(states) // len(bookmarks), len(scratch) // 2
    embedded, by_event = part(scratch, 0, 1), part(scratch, 1, gates)
    by_state = part(scratch, 1 + gates, gates)
    for row, count in enumerate(counts):
        history = part(events, row * (len(events) // len(counts)), count)
        mark, state = bookmarks[slots[row]], part(states, slots[row] * tiles, tiles)
        if mark.count > count or mark.digest != _digest(part(history, 0, mark.count), players):
            mark.count, mark.digest = 0, players
            clear(state)
        unread = part(history, mark.count, count - mark.count)
        for event in unread:
            clear(embedded)
            for place in range(TOKENS):
                add_scaled(embedded[0], 1.0, embedding[token(event, place, seats[row], players)])
            _product(embedded, from_event, by_event)
            _product(state, from_state, by_state)
            _step(by_event, by_state, state)
        mark.count, mark.digest = count, _digest(unread, mark.digest)


class RecurrentTower:
    """A tower whose inputs are the observation and then the GRU's state."""

    remembers = True

    def __init__(self, gru: Gru, tower: Tower) -> None:
        self.gru, self.tower, self.widths = gru, tower, tower.widths
        embedding, tiles = new_lines(len(gru.embedding)), gru.width // LANES
        embedding[:] = gru.embedding
        layers = (Stack.of([layer]).lines for layer in (gru.from_event, gru.from_state))
        self._arrays = embedding, *layers, new_lines(1 + 2 * GATES * tiles)
        self._bookmarks = np.zeros(0, dtype(Bookmark))
        self._states = np.zeros((0, gru.width), np.float32)
        self._lock = threading.Lock()

    def __call__(self, observations: Sparse, histories: Histories | None = None) -> np.ndarray:
        """With no `histories`, every row is as at the deal, before any event."""
        blank = np.zeros((len(observations.starts), self.gru.width), np.float32)
        states = blank if histories is None else self.states(histories)
        return self.tower(Sparse.of_values(np.hstack([observations.dense(), states])))

    def states(self, histories: Histories) -> np.ndarray:
        """The GRU's state after each row's whole history."""
        slots = (histories.games * MAX_PLAYERS + histories.seats).astype(np.int64)
        with self._lock:
            if slots.max() >= len(self._states):
                more = 2 * slots.max() + 1 - len(self._states)
                self._bookmarks = np.append(self._bookmarks, np.zeros(more, dtype(Bookmark)))
                self._states = np.pad(self._states, ((0, more), (0, 0)))
            kept = slots, self._bookmarks, self._states.reshape(-1, LANES)
            call(_catch_up, *self._arrays, *histories.arrays(), *kept)
            return self._states[slots]

    def tensors(self, prefix: str) -> dict[str, np.ndarray]:
        return {
            f"{prefix}.embedding": self.gru.embedding,
            **Tower([self.gru.from_event]).tensors(f"{prefix}.from_event"),
            **Tower([self.gru.from_state]).tensors(f"{prefix}.from_state"),
            **self.tower.tensors(prefix),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return RecurrentTower, (self.gru, self.tower)
