"""A tower's weights, laid out as the compiled passes read them."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from turncoat.agents.networks.sparse import OutputIndex, Sparse, Term, writable
from turncoat.agents.networks.stack import (
    Layer,
    Stack,
    fill_layers,
    layer_sizes,
    line_count,
    new_lines,
)
from turncoat.compiler.native import bind, call
from turncoat.compiler.records import aligned, dtype
from turncoat.compiler.simd import LANES
from turncoat.training.sparse import passes
from turncoat.training.sparse.products import BUCKET


class Weights:
    """A `Stack` of hidden layers and a head, in one array. Passes ignore their rows' `base`.

    Attributes:
        sizes: Of the inputs, and then of each layer.
        arrays: Views of `numbers`: the first arguments of `passes.forward`.
    """

    def __init__(self, sizes: Sequence[int], numbers: np.ndarray | None = None) -> None:
        *widths, outputs = self.sizes = list(sizes)
        hidden = line_count(widths)
        size = hidden * LANES + (widths[-1] + 1) * outputs
        self.numbers = aligned((size,), np.float32) if numbers is None else numbers
        lines = self.numbers[:-outputs].reshape(-1, LANES)
        self.stack = Stack(np.array(widths), lines[:hidden])
        self.arrays = *self.stack, lines[hidden:], self.numbers[-outputs:]
        self._first = lines[: line_count(widths[:2])]

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> "Weights":
        return cls(layer_sizes(layers)).fill(layers)

    def fill(self, layers: Sequence[Layer]) -> "Weights":
        fill_layers(iter(self._views), layers)
        return self

    @functools.cached_property
    def _views(self) -> list[Layer]:
        head, bias = self.arrays[2:]
        return [*self.stack.views(), Layer(head.reshape(len(bias), -1).T, bias)]

    def layers(self) -> list[Layer]:
        """Copies, as plain matrices."""
        return [Layer(w.copy().reshape(len(w), -1), bias.flatten()) for w, bias in self._views]

    def fold(self, shift: np.ndarray, gain: np.ndarray, kernel: Any = passes.fold) -> "Weights":
        """Apply `passes.fold`, or `passes.unfold`, in place."""
        if not len(shift) == len(gain) == self.sizes[0]:
            raise ValueError(f"expected a number for each of {self.sizes[0]} inputs")
        call(kernel, self._first, shift, gain)
        return self

    def forward(
        self, observations: Sparse, index: OutputIndex, activations: np.ndarray
    ) -> np.ndarray:
        beyond = index.columns.view(np.uint32).max(initial=0) >= self.sizes[-1]
        if beyond or len(index.bounds) != len(observations.starts) + 1:
            raise ValueError("expected, for each row, outputs that the last layer has")
        out = np.empty(len(index.columns), np.float32)
        rows = *self.stack.checked(observations), *map(writable, index)
        call(passes.forward, *self.arrays, *rows, activations, out)
        return out

    def backward(
        self, observations: Sparse, index: OutputIndex, activations: np.ndarray, given: np.ndarray
    ) -> "Weights":
        """The gradient, from the outputs' and what `forward` took, with room for all its rows."""
        found, (inputs, *hidden, _) = Weights(self.sizes), self.sizes
        found.numbers.fill(0)
        known = *self.arrays[:3], *observations.arrays(), *map(writable, index), activations
        reverse = new_lines(line_count(hidden[::-1]) if len(hidden) > 1 else 0)
        sorting = np.empty(inputs, np.int64), np.empty(inputs * BUCKET, dtype(Term))
        spare = reverse, self.stack.room(), *sorting
        call(passes.backward, *known, writable(given), *spare, *found.arrays[1:])
        return found


def scorer(layers: Sequence[Layer], base: np.ndarray, scores: np.ndarray) -> Callable[..., Any]:
    """Given a buffer's lists, a pass that writes only the legal actions' `scores`."""
    weights = Weights.of(layers).fold(base.copy(), np.ones_like(base))
    return functools.partial(bind, passes.score, *weights.arrays, weights.stack.room(), scores)
