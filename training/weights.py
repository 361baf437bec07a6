"""A tower's weights, laid out as the compiled passes read them."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from turncoat.core.compiler.native import call
from turncoat.core.lanes import LANES
from turncoat.core.records import aligned, dtype
from turncoat.training import passes
from turncoat.training.products import BUCKET, CHUNK
from turncoat.training.sparse import Sparse, Term, Wanted, writable


class Layer(NamedTuple):
    weights: np.ndarray
    bias: np.ndarray


def _lines(count: int) -> np.ndarray:
    return aligned((count, LANES), np.float32)


def _line_count(widths: Sequence[int]) -> int:
    if len(widths) < 2 or any(width < 1 or width % LANES for width in widths[1:]):
        raise ValueError(f"expected layers in multiples of {LANES}, not {widths[1:]}")
    return sum((inputs + 1) * outputs // LANES for inputs, outputs in itertools.pairwise(widths))


def _sizes(layers: Sequence[Layer]) -> list[int]:
    sizes = [len(layers[0].weights), *(len(layer.bias) for layer in layers)]
    shapes = [layer.weights.shape for layer in layers]
    if shapes != list(itertools.pairwise(sizes)):
        raise ValueError(f"expected layers that lead into each other, not {shapes}")
    return sizes


def _fill(views: Iterator[Layer], layers: Sequence[Layer]) -> None:
    for view, layer in zip(views, layers, strict=True):
        for target, source in zip(view, layer, strict=True):
            target[:] = source.reshape(target.shape)


class Stack(NamedTuple):
    """Layers whose widths are multiples of `LANES`, as the first arguments of a pass."""

    widths: np.ndarray
    lines: np.ndarray

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> "Stack":
        widths = _sizes(layers)
        stack = cls(np.array(widths), _lines(_line_count(widths)))
        _fill(stack.views(), layers)
        return stack

    def views(self) -> Iterator[Layer]:
        """The layers, with their outputs split into tiles and lanes."""
        first = 0
        for inputs, outputs in itertools.pairwise(self.widths.tolist()):
            count = _line_count([inputs, outputs])
            both = self.lines[first : first + count].reshape(-1, inputs + 1, LANES).swapaxes(0, 1)
            yield Layer(both[:-1], both[-1])
            first += count

    def room(self, rows: int = 1) -> np.ndarray:
        """For the activations of this many rows."""
        return _lines(-(-rows // CHUNK) * CHUNK * sum(self.widths.tolist()[1:]) // LANES)

    def checked(self, seen: Sparse) -> list[np.ndarray]:
        if len(seen.base) != self.widths[0]:
            raise ValueError(f"expected rows of {self.widths[0]} numbers, not {len(seen.base)}")
        return seen.arrays()

    def outputs(self, seen: Sparse) -> np.ndarray:
        if seen.base.any():
            raise ValueError("expected rows with no base")
        out = np.empty((len(seen.starts), self.widths[-1]), np.float32)
        call(passes.all_outputs, *self, *self.checked(seen), self.room(), out.reshape(-1, LANES))
        return out


class Weights:
    """A `Stack` of hidden layers and a head, in one array. Passes ignore their rows' `base`.

    Attributes:
        sizes: Of the inputs, and then of each layer.
        arrays: Views of `numbers`: the first arguments of `passes.forward`.
    """

    def __init__(self, sizes: Sequence[int], numbers: np.ndarray | None = None) -> None:
        *widths, outputs = self.sizes = list(sizes)
        hidden = _line_count(widths)
        size = hidden * LANES + (widths[-1] + 1) * outputs
        self.numbers = aligned((size,), np.float32) if numbers is None else numbers
        lines = self.numbers[:-outputs].reshape(-1, LANES)
        self.stack = Stack(np.array(widths), lines[:hidden])
        self.arrays = *self.stack, lines[hidden:], self.numbers[-outputs:]
        self._first = lines[: _line_count(widths[:2])]

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> "Weights":
        weights = cls(_sizes(layers))
        _fill(weights._views(), layers)
        return weights

    def _views(self) -> Iterator[Layer]:
        yield from self.stack.views()
        head, bias = self.arrays[2:]
        yield Layer(head.reshape(len(bias), -1).T, bias)

    def layers(self) -> list[Layer]:
        """Copies, as plain matrices."""
        return [Layer(w.copy().reshape(len(w), -1), bias.flatten()) for w, bias in self._views()]

    def folded(self, shift: np.ndarray, gain: np.ndarray) -> "Weights":
        """A copy that does for inputs `x` what this does for `(x + shift) * gain`."""
        self._check_inputs(shift, gain)
        copy = Weights(self.sizes)
        copy.numbers[self._first.size :] = self.numbers[self._first.size :]
        call(passes.fold, self._first, shift, gain, copy._first)
        return copy

    def unfold(self, shift: np.ndarray, gain: np.ndarray) -> None:
        """Turn the gradient of a `folded` copy into that of its original."""
        self._check_inputs(shift, gain)
        call(passes.unfold, self._first, shift, gain)

    def forward(self, seen: Sparse, wanted: Wanted, activations: np.ndarray) -> np.ndarray:
        beyond = wanted.columns.view(np.uint32).max(initial=0) >= self.sizes[-1]
        if beyond or len(wanted.bounds) != len(seen.starts) + 1:
            raise ValueError("expected, for each row, outputs that the last layer has")
        out = np.empty(len(wanted.columns), np.float32)
        rows = *self.stack.checked(seen), *map(writable, wanted)
        call(passes.forward, *self.arrays, *rows, activations, out)
        return out

    def backward(
        self, seen: Sparse, wanted: Wanted, activations: np.ndarray, given: np.ndarray
    ) -> "Weights":
        """The gradient, from the outputs' and what `forward` took, with room for all its rows."""
        found, (inputs, *hidden, _) = Weights(self.sizes), self.sizes
        found.numbers.fill(0)
        known = *self.arrays[:3], *seen.arrays(), *map(writable, wanted), activations
        reverse = _lines(_line_count(hidden[::-1]) if len(hidden) > 1 else 0)
        sorting = np.empty(inputs, np.int64), np.empty(inputs * BUCKET, dtype(Term))
        spare = reverse, self.stack.room(), *sorting
        call(passes.backward, *known, writable(given), *spare, *found.arrays[1:])
        return found

    def _check_inputs(self, *arrays: np.ndarray) -> None:
        if any(len(array) != self.sizes[0] for array in arrays):
            raise ValueError(f"expected a number for each of {self.sizes[0]} inputs")
