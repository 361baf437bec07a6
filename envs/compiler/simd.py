"""Primitives on 64 single-precision numbers at once, which networks are built from.

Each rounds in one fixed order, so its result is the same on every processor, compiled or not.
"""

from typing import Annotated, Any

import numpy as np

from turncoat.compiler.language import primitive
from turncoat.compiler.records import Array, Record, f32

LANES = 64

Lanes = Annotated[Array[f32], LANES]


class Total(Record):
    """As a `local`, it stays in vector registers."""

    lanes: Lanes


def _numbers(lanes: Any) -> np.ndarray:
    return np.frombuffer(lanes, np.float32, LANES)


@primitive
def add_scaled(total: Lanes, factor: float, line: Lanes) -> None:
    """Add `factor * line` to `total`."""
    _numbers(total)[:] += np.float32(factor) * _numbers(line)


@primitive
def keep_where_positive(target: Lanes, gate: Lanes) -> None:
    """Zero each lane of `target` in which `gate` is not above 0. With itself, that is a ReLU."""
    _numbers(target)[~(_numbers(gate) > 0)] = 0


@primitive
def dot(left: Lanes, right: Lanes) -> float:
    """The products are summed by adding one half to the other, again and again."""
    terms = _numbers(left) * _numbers(right)
    while len(terms) > 1:
        terms = terms[: len(terms) // 2] + terms[len(terms) // 2 :]
    return float(terms[0])
