"""Checks Python's values against an entry's parameters, and puts them in the form it takes."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

from turncoat.core.compiler import settings
from turncoat.core.compiler.sources import Run
from turncoat.core.records import dtype

SCALARS: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}
Converter = Callable[[Any], Any]
"""Returns one argument, or a tuple of them. What it returns keeps the value's memory alive."""


def _array(item: Any) -> Converter:
    row, window = dtype(item), item * 0
    base, shape = row.base, row.shape

    def convert(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            fits = value.dtype == base and value.shape[1:] == shape
        else:
            fits = isinstance(value, ctypes.Array) and value._type_ is item
        if not fits:
            raise TypeError(f"expected an array of {row}, not {value!r:.80}")
        if settings.INTERPRETED:
            return (item * len(value)).from_buffer(value)
        # NumPy spells out every field of a record whenever it is asked for the memory.
        plain = base.names and isinstance(value, np.ndarray) and value.flags.c_contiguous
        memory = window.from_buffer(value.view(np.uint8) if plain else value)
        return ctypes.byref(memory), ctypes.c_int64.from_param(len(value))

    return convert


def _record(cls: Any) -> Converter:
    passed: Converter = (lambda record: record) if settings.INTERPRETED else ctypes.byref

    def convert(value: Any) -> Any:
        if not isinstance(value, cls):
            raise TypeError(f"expected a {cls.__name__}, not {type(value).__name__}")
        return passed(value)

    return convert


def converter(kind: Any) -> Converter:
    if kind in SCALARS:
        return kind if settings.INTERPRETED else SCALARS[kind].from_param
    return _array(kind.item) if isinstance(kind, Run) else _record(kind)
