"""Checks Python's values against an entry's parameters, and puts them in a frame.

A frame is a run of 64-bit words: the result, the address of any exception, and then a word for each
number or record and two for each array. Passing one address is far quicker than having ctypes
convert every argument on every call.
"""

import ctypes
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from turncoat.compiler.records import dtype
from turncoat.compiler.sources import Run

RESULT, RAISED, ARGUMENTS = range(3)

Converter = Callable[[Any], Any]
"""Checks a value, and gives it as a rule sees it in plain Python."""

Setter = Callable[["Frame", Any], Any]
"""Checks a value and puts it in a frame. What it returns keeps the value's memory alive."""


class Frame:
    """`kept` holds whatever the words point to, for as long as the frame lives."""

    __slots__ = ("floats", "kept", "memory", "words")

    def __init__(self, length: int) -> None:
        self.kept: list[Any] = []
        self.memory = (ctypes.c_int64 * length)()
        raw = memoryview(self.memory).cast("B")
        self.words, self.floats = raw.cast("q"), raw.cast("d")


def _array_check(item: Any) -> Converter:
    row = dtype(item)
    base, shape = row.base, row.shape

    def checked(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if value.dtype == base and value.shape[1:] == shape:
                # NumPy spells out every field of a record whenever it is asked for the memory.
                return value.view(np.uint8) if base.names and value.flags.c_contiguous else value
        elif isinstance(value, ctypes.Array) and value._type_ is item:
            return value
        raise TypeError(f"expected an array of {row}, not {value!r:.80}")

    return checked


def _record_check(cls: Any) -> Converter:
    def checked(value: Any) -> Any:
        if not isinstance(value, cls):
            raise TypeError(f"expected a {cls.__name__}, not {type(value).__name__}")
        return value

    return checked


def converter(kind: Any) -> Converter:
    if isinstance(kind, Run):
        checked = _array_check(kind.item)
        return lambda value: (kind.item * len(value)).from_buffer(checked(value))
    return {int: operator.index, float: float, bool: bool}.get(kind) or _record_check(kind)


def _setter(kind: Any, place: int) -> Setter:
    if isinstance(kind, Run):
        checked, window = _array_check(kind.item), (kind.item * 0).from_buffer

        def set_array(frame: Frame, value: Any) -> Any:
            memory = window(checked(value))
            frame.words[place], frame.words[place + 1] = ctypes.addressof(memory), len(value)
            return memory

        return set_array
    convert = converter(kind)

    def set_number(frame: Frame, value: Any) -> None:
        (frame.floats if kind is float else frame.words)[place] = convert(value)

    def set_record(frame: Frame, value: Any) -> Any:
        frame.words[place] = ctypes.addressof(convert(value))
        return value

    return set_number if kind in (int, float, bool) else set_record


def layout(kinds: Sequence[Any]) -> tuple[list[Setter], int]:
    """How to put each argument in a frame, and the frame's length."""
    setters, place = [], ARGUMENTS
    for kind in kinds:
        setters.append(_setter(kind, place))
        place += 2 if isinstance(kind, Run) else 1
    return setters, place
