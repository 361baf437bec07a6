"""Layers, laid out as the compiled passes read them."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from turncoat.agents.networks.forward import CHUNK, all_outputs
from turncoat.agents.networks.sparse import Sparse
from turncoat.compiler.native import call
from turncoat.compiler.records import aligned
from turncoat.compiler.simd import LANES


class Layer(NamedTuple):
    weights: np.ndarray
    bias: np.ndarray


def new_lines(count: int) -> np.ndarray:
    return aligned((count, LANES), np.float32)


def line_count(widths: Sequence[int]) -> int:
    if len(widths) < 2 or any(width < 1 or width % LANES for width in widths[1:]):
        raise ValueError(f"expected layers in multiples of {LANES}, not {widths[1:]}")
    return sum((inputs + 1) * outputs // LANES for inputs, outputs in itertools.pairwise(widths))


def layer_sizes(layers: Sequence[Layer]) -> list[int]:
    sizes = [len(layers[0].weights), *(len(layer.bias) for layer in layers)]
    shapes = [layer.weights.shape for layer in layers]
    if shapes != list(itertools.pairwise(sizes)):
        raise ValueError(f"expected layers that lead into each other, not {shapes}")
    return sizes


def fill_layers(views: Iterator[Layer], layers: Sequence[Layer]) -> None:
    for view, layer in zip(views, layers, strict=True):
        for target, source in zip(view, layer, strict=True):
            target[:] = source.reshape(target.shape)


class Stack(NamedTuple):
    """Layers whose widths are multiples of `LANES`, as the first arguments of a pass."""

    widths: np.ndarray
    lines: np.ndarray

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> "Stack":
        widths = layer_sizes(layers)
        stack = cls(np.array(widths), new_lines(line_count(widths)))
        fill_layers(stack.views(), layers)
        return stack

    def views(self) -> Iterator[Layer]:
        """The layers, with their outputs split into tiles and lanes."""
        first = 0
        for inputs, outputs in itertools.pairwise(self.widths.tolist()):
            count = line_count([inputs, outputs])
            both = self.lines[first : first + count].reshape(-1, inputs + 1, LANES).swapaxes(0, 1)
            yield Layer(both[:-1], both[-1])
            first += count

    def room(self, rows: int = 1) -> np.ndarray:
        """For the activations of this many rows."""
        return new_lines(-(-rows // CHUNK) * CHUNK * sum(self.widths.tolist()[1:]) // LANES)

    def checked(self, observations: Sparse) -> list[np.ndarray]:
        if len(observations.base) != self.widths[0]:
            raise ValueError(
                f"expected rows of {self.widths[0]} numbers, not {len(observations.base)}"
            )
        return observations.arrays()

    def outputs(self, observations: Sparse) -> np.ndarray:
        if observations.base.any():
            raise ValueError("expected rows with no base")
        out = np.empty((len(observations.starts), self.widths[-1]), np.float32)
        call(
            all_outputs,
            *self,
            *self.checked(observations),
            self.room(),
            out.reshape(-1, LANES),
        )
        return out
