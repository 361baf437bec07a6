"""Observations, and choices of a network's outputs, as lists of the few columns that matter."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from turncoat.compiler.language import (
    copy,
    entry,
    lowest_bit,
    nonzero_bits,
    part,
    rule,
    without_lowest,
)
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, Record, dtype, f32, i32, i64, u8
from turncoat.compiler.simd import LANES

_ONE = np.float32(1)


class Term(Record):
    column: i32
    value: f32


class Column(Record):
    """How to read a count: its `scale`, and the `base` value that is left out of every row."""

    scale: f32
    base: f32


def legend(scale: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """A `Column` for each of an observation's `usual` counts."""
    columns = np.empty(len(scale), dtype(Column))
    columns["scale"], columns["base"] = scale, np.minimum(usual * scale, 1)
    return columns


def spare_bytes(count: int) -> np.ndarray:
    """Zeros, as many as `nonzero_bits` needs to read `count` bytes in whole runs."""
    return np.zeros(-(-count // LANES) * LANES, np.uint8)


@rule
def list_counts(
    counts: Array[u8],
    usual: Array[u8],
    columns: Array[Column],
    spare: Array[u8],
    terms: Array[Term],
    kept: int,
) -> int:
    """Append a term for each count that is not the usual one, and give the new number `kept`."""
    for column in range(len(counts)):
        spare[column] = counts[column] ^ usual[column]
    for first in range(0, len(spare), LANES):
        bits = nonzero_bits(spare, first, LANES)
        while bits:
            column, term = first + lowest_bit(bits), terms[kept]
            value = min(np.float32(counts[column]) * np.float32(columns[column].scale), _ONE)
            term.column, term.value = column, float(value - np.float32(columns[column].base))
            bits, kept = without_lowest(bits), kept + 1
    return kept


@entry
def list_rows(
    counts: Array[u8],
    usual: Array[u8],
    columns: Array[Column],
    spare: Array[u8],
    terms: Array[Term],
    bounds: Array[i64],
) -> None:
    """Append the terms of one row of `counts` for each of `bounds` after the first."""
    for row in range(len(bounds) - 1):
        observations = part(counts, row * len(usual), len(usual))
        bounds[row + 1] = list_counts(observations, usual, columns, spare, terms, bounds[row])


def writable(array: np.ndarray) -> np.ndarray:
    """Compiled code takes writable memory, and arrays that Ray delivers are read-only."""
    return array if array.flags.carray else np.array(array, order="C")


class Sparse(NamedTuple):
    """Row `r` is `base` plus `terms[starts[r]:ends[r]]`, in the order of their columns."""

    base: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    terms: np.ndarray

    @classmethod
    def of_counts(
        cls, counts: np.ndarray, scale: np.ndarray, usual: np.ndarray | None = None
    ) -> "Sparse":
        """Observations, from `Batch.counts` and `Game.scale`. `usual` counts make the base."""
        usual = np.zeros(len(scale), np.uint8) if usual is None else usual
        if not counts.shape[1:] == scale.shape == usual.shape:
            raise ValueError(f"expected rows of {len(scale)} counts, not {counts.shape}")
        columns, bounds = legend(scale, usual), np.zeros(len(counts) + 1, np.int64)
        terms = np.empty(np.count_nonzero(counts != usual), dtype(Term))
        call(list_rows, counts.reshape(-1), usual, columns, spare_bytes(len(usual)), terms, bounds)
        return cls(columns["base"], bounds[:-1], bounds[1:], terms)

    @classmethod
    def of_values(cls, matrix: np.ndarray, base: np.ndarray | None = None) -> "Sparse":
        matrix = np.require(matrix, np.float32, ["C", "W"])
        base = np.zeros(matrix.shape[1], np.float32) if base is None else writable(base)
        bounds = np.zeros(len(matrix) + 1, np.int64)
        terms = np.empty(np.count_nonzero(matrix != base), dtype(Term))
        call(_list_values, matrix.reshape(-1), base, terms, bounds)
        return cls(base, bounds[:-1], bounds[1:], terms)

    @classmethod
    def of_row(cls, observation: np.ndarray) -> "Sparse":
        return cls.of_values(observation[None])

    @classmethod
    def stacked(cls, parts: Sequence["Sparse"]) -> "Sparse":
        """Terms that are slices of one array stay where they are, and others are copied."""
        if any((each.base != parts[0].base).any() for each in parts):
            raise ValueError("rows with different bases cannot be stacked")
        terms, offsets = _in_one_array([each.terms for each in parts])
        return cls(
            parts[0].base,
            np.concatenate([each.starts + at for each, at in zip(parts, offsets, strict=True)]),
            np.concatenate([each.ends + at for each, at in zip(parts, offsets, strict=True)]),
            terms,
        )

    def rows(self, chosen: np.ndarray | slice) -> "Sparse":
        """Some of the rows, sharing this matrix's memory."""
        return self._replace(starts=self.starts[chosen], ends=self.ends[chosen])

    def arrays(self) -> list[np.ndarray]:
        """The starts, ends and terms, for compiled code."""
        return [writable(array) for array in self[1:]]

    def dense(self) -> np.ndarray:
        out = np.empty((len(self.starts), len(self.base)), np.float32)
        call(_spread, writable(self.base), *self.arrays(), out.reshape(-1))
        return out

    def dot(self, weights: np.ndarray) -> np.ndarray:
        """Each row's sum, with a weight for each column."""
        out = np.full(len(self.starts), (self.base * weights).sum(), np.float32)
        call(_add_weighted, *self.arrays(), weights, out)
        return out

    def column_moments(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the variance of each column."""
        sums, squares = np.zeros((2, len(self.base)))
        call(_add_up, *self.arrays(), sums, squares)
        mean = sums / len(self.starts)
        variance = np.maximum(squares / len(self.starts) - mean**2, 0)
        return (self.base + mean).astype(np.float32), variance.astype(np.float32)


def _in_one_array(parts: list[np.ndarray]) -> tuple[np.ndarray, list[int]]:
    """An array of terms that holds all these, and where each part begins in it."""
    whole = parts[0].base
    shared = all(each.base is whole for each in parts)
    if shared and isinstance(whole, np.ndarray) and whole.dtype == dtype(Term):
        return whole, [(each.ctypes.data - whole.ctypes.data) // whole.itemsize for each in parts]
    # NumPy copies records a field at a time, which is several times slower.
    whole = np.concatenate([each.view(np.int64) for each in parts]).view(dtype(Term))
    return whole, [0, *itertools.accumulate(map(len, parts[:-1]))]


@entry
def _list_values(
    values: Array[f32], base: Array[f32], terms: Array[Term], bounds: Array[i64]
) -> None:
    kept = 0
    for row in range(len(bounds) - 1):
        for column, value in enumerate(part(values, row * len(base), len(base))):
            if value != base[column]:
                terms[kept].column, terms[kept].value = column, value - base[column]
                kept += 1
        bounds[row + 1] = kept


@entry
def _spread(
    base: Array[f32], starts: Array[i64], ends: Array[i64], terms: Array[Term], out: Array[f32]
) -> None:
    for row, start in enumerate(starts):
        values = part(out, row * len(base), len(base))
        copy(values, base)
        for term in part(terms, start, ends[row] - start):
            values[term.column] += term.value


@entry
def _add_weighted(
    starts: Array[i64], ends: Array[i64], terms: Array[Term], weights: Array[f32], out: Array[f32]
) -> None:
    for row, start in enumerate(starts):
        total = 0.0
        for term in part(terms, start, ends[row] - start):
            total += term.value * weights[term.column]
        out[row] += total


@entry
def _add_up(
    starts: Array[i64],
    ends: Array[i64],
    terms: Array[Term],
    sums: Array[float],
    squares: Array[float],
) -> None:
    for row, start in enumerate(starts):
        for term in part(terms, start, ends[row] - start):
            sums[term.column] += term.value
            squares[term.column] += term.value * term.value


@entry
def _take_rows(
    bounds: Array[i64], columns: Array[i32], rows: Array[i64], taken: Array[i32]
) -> None:
    kept = 0
    for row in rows:
        for place in range(bounds[row], bounds[row + 1]):
            taken[kept] = columns[place]
            kept += 1


class OutputIndex(NamedTuple):
    """Some of a network's outputs for each row: `columns[bounds[r]:bounds[r + 1]]` for row `r`."""

    bounds: np.ndarray
    columns: np.ndarray

    @classmethod
    def of_table(cls, columns: np.ndarray) -> "OutputIndex":
        """The same number of outputs for every row."""
        rows, each = columns.shape
        return cls(np.arange(rows + 1) * each, columns.astype(np.int32).reshape(-1))

    @classmethod
    def stacked(cls, parts: Sequence["OutputIndex"]) -> "OutputIndex":
        lengths = np.concatenate([[0], *(np.diff(each.bounds) for each in parts)])
        return cls(lengths.cumsum(), np.concatenate([each.columns for each in parts]))

    def masks(self, outputs: int) -> np.ndarray:
        """By row and output, whether it is one of these."""
        masks = np.zeros((len(self.bounds) - 1, outputs), bool)
        rows = np.repeat(np.arange(len(masks)), np.diff(self.bounds))
        masks[rows, self.columns[self.bounds[0] : self.bounds[-1]]] = True
        return masks

    def rows(self, chosen: np.ndarray) -> "OutputIndex":
        """A copy of some rows, which must not be counted from the end."""
        bounds = np.zeros(len(chosen) + 1, np.int64)
        np.cumsum(self.bounds[1:][chosen] - self.bounds[chosen], out=bounds[1:])
        taken = np.empty(bounds[-1], np.int32)
        call(_take_rows, *map(writable, self), chosen, taken)
        return OutputIndex(bounds, taken)
