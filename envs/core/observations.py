"""Observation layouts. One record of bytes gives the layout, the space and the manual's table.

    class Observation(Record):
        morale: Annotated[u8, Shown(10, "The colony's morale")]
        phase: Annotated[Array[u8], 4, Shown(1, "The phase, one-hot")]
        heroes: Annotated[Array[HeroObservation], 5]

A game writes whole numbers. Each is divided by its field's `high`, and capped at 1.
"""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

import numpy as np

from turncoat.compiler.records import Record, fields


@dataclass(frozen=True)
class Shown:
    high: int
    meaning: str


@dataclass(frozen=True)
class Field:
    """A named part of the observation: `observation[field.slice] * field.high` gives its counts."""

    name: str
    start: int
    size: int
    high: int
    meaning: str

    @property
    def slice(self) -> slice:
        return slice(self.start, self.start + self.size)


def _walk(cls: Any, prefix: str, start: int) -> Iterator[Field]:
    hints = get_type_hints(cls, include_extras=True)
    for name, (offset, kind) in fields(cls).items():
        shown = [note for note in get_args(hints[name]) if isinstance(note, Shown)]
        if shown:
            size = ctypes.sizeof(kind)
            yield Field(prefix + name, start + offset, size, shown[0].high, shown[0].meaning)
        elif issubclass(kind, Record):
            yield from _walk(kind, f"{prefix}{name}.", start + offset)
        elif issubclass(kind, ctypes.Array) and issubclass(kind._type_, Record):
            item: Any = kind._type_
            for index in range(ctypes.sizeof(kind) // ctypes.sizeof(item)):
                place = start + offset + index * ctypes.sizeof(item)
                yield from _walk(item, f"{prefix}{name}[{index}].", place)
        else:
            raise TypeError(f"{cls.__name__}.{name} needs a Shown(high, meaning) annotation")


def layout(cls: type[Record]) -> dict[str, Field]:
    """Every field of an observation record, by names such as `heroes[0].life`."""
    return {field.name: field for field in _walk(cls, "", 0)}


def scales(cls: type[Record]) -> np.ndarray:
    """What each byte of the record is multiplied by. Rounded up, so that `high` gives exactly 1."""
    highs = np.concatenate([np.full(f.size, f.high, np.float32) for f in layout(cls).values()])
    scale = 1 / highs
    return np.where(scale.astype(np.float64) * highs < 1, np.nextafter(scale, 2), scale)
