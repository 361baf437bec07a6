"""Matrix products that skip zeros.

Most of an observation is zero, so this is the cheapest form of a network's first layer. Each row is
also summed by itself, in a fixed order, so a result never depends on the rest of the batch. BLAS
gives no such promise, and one changed rounding can change a game.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from turncoat.core.compiler.native import call
from turncoat.core.records import Array, Record, f32, i16, i64, u8
from turncoat.core.rules import copy, entry, local

LANES = 64
"""Products have a multiple of this many columns, which are summed together in vector registers."""

MAX_COLUMNS = 2**15 - 1

Lanes = Annotated[Array[f32], LANES]


class _Registers(Record):
    lanes: Lanes


@entry
def _gather_counts(
    counts: Array[u8], scale: Array[f32], ends: Array[i64], columns: Array[i16], values: Array[f32]
) -> None:
    kept = 0
    for row in range(len(ends)):
        first = kept
        # Writing every column and keeping only some is faster than a branch.
        for column in range(len(scale)):
            columns[kept] = column
            kept += counts[row * len(scale) + column] != 0
        for place in range(first, kept):
            column = columns[place]
            values[place] = min(counts[row * len(scale) + column] * scale[column], 1.0)
        ends[row] = kept


@entry
def _gather_positive(
    dense: Array[f32], width: int, ends: Array[i64], columns: Array[i16], values: Array[f32]
) -> None:
    kept = 0
    for row in range(len(ends)):
        for column in range(width):
            columns[kept], values[kept] = column, dense[row * width + column]
            kept += dense[row * width + column] > 0
        ends[row] = kept


@entry
def _multiply(
    starts: Array[i64],
    ends: Array[i64],
    columns: Array[i16],
    values: Array[f32],
    weights: Array[Lanes],
    bias: Array[Lanes],
    out: Array[Lanes],
) -> None:
    registers = local(_Registers)
    blocks = len(bias)
    for block in range(blocks):
        for row in range(len(starts)):
            copy(registers.lanes, bias[block])
            for place in range(starts[row], ends[row]):
                value, line = np.float32(values[place]), weights[columns[place] * blocks + block]
                for lane in range(LANES):
                    total = np.float32(registers.lanes[lane])
                    registers.lanes[lane] = float(total + value * np.float32(line[lane]))
            copy(out[row * blocks + block], registers.lanes)


@entry
def _multiply_transposed(
    starts: Array[i64],
    ends: Array[i64],
    columns: Array[i16],
    values: Array[f32],
    dense: Array[Lanes],
    blocks: int,
    out: Array[Lanes],
) -> None:
    registers = local(_Registers)
    for block in range(blocks):
        for row in range(len(starts)):
            copy(registers.lanes, dense[row * blocks + block])
            for place in range(starts[row], ends[row]):
                value, line = np.float32(values[place]), out[columns[place] * blocks + block]
                for lane in range(LANES):
                    total = np.float32(line[lane])
                    line[lane] = float(total + value * np.float32(registers.lanes[lane]))


def aligned_zeros(rows: int, columns: int) -> np.ndarray:
    """A matrix that starts on a cache line. NumPy's own do not, which slows vector loads."""
    space = np.zeros(rows * columns + 16, np.float32)
    skip = -space.ctypes.data % 64 // 4
    return space[skip : skip + rows * columns].reshape(rows, columns)


def _blocks(matrix: np.ndarray, rows: int) -> np.ndarray:
    if matrix.ndim != 2 or len(matrix) != rows or matrix.shape[1] % LANES:
        raise ValueError(f"expected {rows} rows of a multiple of {LANES}, not {matrix.shape}")
    return np.require(matrix, np.float32, ["C", "W", "A"]).reshape(-1, LANES)


def _room(dense: np.ndarray, kept: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if dense.shape[1] > MAX_COLUMNS:
        raise ValueError(f"at most {MAX_COLUMNS} columns, not {dense.shape[1]}")
    bounds = np.zeros(len(dense) + 1, np.int64)
    return bounds, np.empty(kept + 1, np.int16), np.empty(kept + 1, np.float32)


class Sparse(NamedTuple):
    """Rows of `width` numbers. Row `r` has `values[starts[r]:ends[r]]` in those `columns`."""

    width: int
    starts: np.ndarray
    ends: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def of_counts(cls, counts: np.ndarray, scale: np.ndarray) -> "Sparse":
        """Observations, from `Batch.counts` and `Game.scale`."""
        if counts.shape[1:] != scale.shape:
            raise ValueError(f"expected rows of {len(scale)} counts, not {counts.shape}")
        bounds, columns, values = _room(counts, int(np.count_nonzero(counts)))
        call(_gather_counts, counts.reshape(-1), scale, bounds[1:], columns, values)
        return cls(len(scale), bounds[:-1], bounds[1:], columns[:-1], values[:-1])

    @classmethod
    def of_positive(cls, dense: np.ndarray) -> "Sparse":
        """The positive part of a `float32` matrix: a ReLU."""
        bounds, columns, values = _room(dense, dense.size)
        call(_gather_positive, dense.reshape(-1), dense.shape[1], bounds[1:], columns, values)
        kept = bounds[-1]
        return cls(dense.shape[1], bounds[:-1], bounds[1:], columns[:kept], values[:kept])

    @classmethod
    def stacked(cls, parts: Sequence["Sparse"]) -> "Sparse":
        offsets = np.cumsum([0, *(len(part.values) for part in parts[:-1])])
        return cls(
            parts[0].width,
            np.concatenate([part.starts + at for part, at in zip(parts, offsets, strict=True)]),
            np.concatenate([part.ends + at for part, at in zip(parts, offsets, strict=True)]),
            np.concatenate([part.columns for part in parts]),
            np.concatenate([part.values for part in parts]),
        )

    def rows(self, chosen: np.ndarray | slice) -> "Sparse":
        """Some of the rows, sharing this matrix's memory."""
        return self._replace(starts=self.starts[chosen], ends=self.ends[chosen])

    def times(self, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
        """`self @ weights + bias`."""
        out = np.empty((len(self.starts), weights.shape[1]), np.float32)
        lines, first = _blocks(weights, self.width), _blocks(bias.reshape(1, out.shape[1]), 1)
        call(_multiply, *self._arrays(), lines, first, out.reshape(-1, LANES))
        return out

    def transposed_times(self, dense: np.ndarray) -> np.ndarray:
        """`self.T @ dense`."""
        out = aligned_zeros(self.width, dense.shape[1])
        lines, blocks = _blocks(dense, len(self.starts)), dense.shape[1] // LANES
        call(_multiply_transposed, *self._arrays(), lines, blocks, out.reshape(-1, LANES))
        return out

    def column_moments(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the variance of each column."""
        shares = np.full((len(self.starts), LANES), 1 / len(self.starts), np.float32)
        mean = self.transposed_times(shares)[:, 0]
        squares = self._replace(values=self.values**2).transposed_times(shares)[:, 0]
        return mean, np.maximum(squares - mean**2, 0)

    def _arrays(self) -> list[np.ndarray]:
        # Compiled code takes writable memory, and arrays that Ray delivers are read-only.
        return [np.require(array, requirements=["C", "W", "A"]) for array in self[1:]]
