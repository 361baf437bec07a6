"""The `gru` network, run without torch: a GRU over a seat's events, then a `Tower`.

The GRU takes one step for each event, from zeros at the deal, as `torch.nn.GRU` does.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from turncoat.agents.networks.histories import Histories, Memories, TokenRow
from turncoat.agents.networks.mlp import Tower
from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.networks.stack import Layer, Stack, new_lines
from turncoat.compiler.language import clear, copy, entry, local, part, rule
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, i64
from turncoat.compiler.simd import LANES, Lanes, Total, add_scaled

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
def _read_events(
    embedding: Array[Lanes],
    from_event: Array[Lanes],
    from_state: Array[Lanes],
    scratch: Array[Lanes],
    tokens: Array[TokenRow],
    counts: Array[i64],
    states: Array[Lanes],
) -> None:
    tiles, gates, first = len(states) // len(counts), len(scratch) // 2, 0
    embedded, by_event = part(scratch, 0, 1), part(scratch, 1, gates)
    by_state = part(scratch, 1 + gates, gates)
    for row, count in enumerate(counts):
        state = part(states, row * tiles, tiles)
        for event in part(tokens, first, count):
            clear(embedded)
            for token in event:
                add_scaled(embedded[0], 1.0, embedding[token])
            _product(embedded, from_event, by_event)
            _product(state, from_state, by_state)
            _step(by_event, by_state, state)
        first += count


class RecurrentTower:
    """A tower whose inputs are the observation and then the GRU's state."""

    remembers = True

    def __init__(self, gru: Gru, tower: Tower) -> None:
        self.gru, self.tower, self.widths = gru, tower, tower.widths
        embedding = new_lines(len(gru.embedding))
        embedding[:] = gru.embedding
        layers = (Stack.of([layer]).lines for layer in (gru.from_event, gru.from_state))
        self._arrays, self._memories = (embedding, *layers), Memories()

    def __call__(
        self, rows: Sparse, histories: Histories | None = None, masks: np.ndarray | None = None
    ) -> np.ndarray:
        """With no `histories`, every row is as at the deal, before any event."""
        states = np.zeros((len(rows.starts), self.gru.width), np.float32)
        if histories is not None:
            memories = histories.memories or self._memories
            states = memories.after(histories, self.gru.width, self._advance)
        return self.tower(Sparse.of_values(np.hstack([rows.dense(), states])))

    def _advance(self, tokens: np.ndarray, counts: np.ndarray, states: np.ndarray) -> np.ndarray:
        scratch = new_lines(1 + 2 * GATES * self.gru.width // LANES)
        call(_read_events, *self._arrays, scratch, tokens, counts, states.reshape(-1, LANES))
        return states

    def tensors(self, prefix: str) -> dict[str, np.ndarray]:
        return {
            f"{prefix}.embedding": self.gru.embedding,
            **Tower([self.gru.from_event]).tensors(f"{prefix}.from_event"),
            **Tower([self.gru.from_state]).tensors(f"{prefix}.from_state"),
            **self.tower.tensors(prefix),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return RecurrentTower, (self.gru, self.tower)
