"""Large arrays for a step to fill. Fresh memory would cost more in page faults than the step."""

import math
import mmap
from sys import getrefcount
from typing import Any

import numpy as np

KEPT = 3
_WORTH_MAPPING = 2**20


def sparse_zeros(shape: tuple[int, ...], kind: Any) -> np.ndarray:
    """Zeros of which few will be touched. `np.zeros` clears all of any memory that it reuses."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    if size < _WORTH_MAPPING:
        return np.zeros(shape, kind)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), kind).reshape(shape)


class Recycler:
    """Hands out zeros, or an old array again when nobody else holds it or a view of it."""

    def __init__(self, shape: tuple[int, ...], kind: Any) -> None:
        self._shape, self._kind = shape, np.dtype(kind)
        self._arrays = [np.zeros(shape, kind)]
        for array in self._arrays:
            self._unheld = getrefcount(array)

    def take(self) -> np.ndarray:
        for array in self._arrays:
            if (
                getrefcount(array) == self._unheld
                and array.shape == self._shape
                and array.dtype == self._kind
                and array.flags.carray
            ):
                return array
        self._arrays = [*self._arrays[1 - KEPT :], np.zeros(self._shape, self._kind)]
        return self._arrays[-1]

    def __reduce__(self) -> tuple[Any, ...]:
        return Recycler, (self._shape, self._kind)
