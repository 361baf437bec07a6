"""Observation layouts. One record of bytes gives the layout, the space and the manual's table.

    class Observation(Record):
        morale: Annotated[u8, Shown(10, "The colony's morale")]
        phase: Annotated[Array[u8], 4, Shown(1, "The phase, one-hot", labels_of(Phase))]
        heroes: Annotated[Array[HeroObservation], 5]

A game writes whole numbers. Each is divided by its field's `high`, and capped at 1.

A revision of the rules may show more. Its record derives from the last, with `REVISION = N`, so
that the earlier layout stays the start of it.
"""

import ctypes
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any, get_args, get_type_hints

import numpy as np

from turncoat.compiler.records import Record, fields


@dataclass(frozen=True)
class Shown:
    """`labels` name a row's places. If the pack decides them, give a function from the pack to the
    place of each name.
    """

    high: int
    meaning: str
    labels: tuple[str, ...] | Callable[[Any], Mapping[str, int]] = ()


def labels_of(members: Iterable[Enum]) -> tuple[str, ...]:
    return tuple(member.name.lower().replace("_", "-") for member in members)


@dataclass(frozen=True)
class Field:
    """A named part of the observation: `observation[field.slice] * field.high` gives its counts.

    Attributes:
        labels: A name for each place of a one-hot field, or of another row that goes by kind.
    """

    name: str
    start: int
    size: int
    high: int
    meaning: str
    labels: tuple[str, ...] = ()

    @property
    def slice(self) -> slice:
        return slice(self.start, self.start + self.size)


def _labels(shown: Shown, name: str, size: int, pack: Any) -> tuple[str, ...]:
    if not callable(shown.labels):
        if len(shown.labels) not in (0, size):
            raise TypeError(f"{name} has {size} places, but {len(shown.labels)} labels")
        return tuple(shown.labels)
    if pack is None:
        return ()
    names = {place: label for label, place in shown.labels(pack).items()}
    return tuple(names.get(place, f"unused-{place}") for place in range(size))


@functools.cache
def _notes(cls: Any) -> dict[str, Shown]:
    hints = get_type_hints(cls, include_extras=True).items()
    return {
        name: note for name, hint in hints for note in get_args(hint) if isinstance(note, Shown)
    }


def _walk(cls: Any, prefix: str, start: int, pack: Any) -> Iterator[Field]:
    for name, (offset, kind) in fields(cls).items():
        if note := _notes(cls).get(name):
            size = ctypes.sizeof(kind)
            labels = _labels(note, prefix + name, size, pack)
            yield Field(prefix + name, start + offset, size, note.high, note.meaning, labels)
        elif issubclass(kind, Record):
            yield from _walk(kind, f"{prefix}{name}.", start + offset, pack)
        elif issubclass(kind, ctypes.Array) and issubclass(kind._type_, Record):
            item: Any = kind._type_
            for index in range(ctypes.sizeof(kind) // ctypes.sizeof(item)):
                place = start + offset + index * ctypes.sizeof(item)
                yield from _walk(item, f"{prefix}{name}[{index}].", place, pack)
        else:
            raise TypeError(f"{cls.__name__}.{name} needs a Shown(high, meaning) annotation")


def layout(cls: type[Record], pack: Any = None) -> dict[str, Field]:
    """Every field of an observation record, by names such as `heroes[0].life`."""
    return {field.name: field for field in _walk(cls, "", 0, pack)}


def beginnings(cls: Any) -> dict[int, type[Record]]:
    """An observation record and those that it derives from, by their sizes, the longest first."""
    return {ctypes.sizeof(base): base for base in cls.__mro__[: cls.__mro__.index(Record)]}


def as_of(cls: type[Record], revision: int) -> type[Record]:
    """The record without the fields that later revisions add."""
    return next(base for base in cls.__mro__ if vars(base).get("REVISION", 0) <= revision)


def scales(cls: type[Record]) -> np.ndarray:
    """What each byte of the record is multiplied by. Rounded up, so that `high` gives exactly 1."""
    highs = np.concatenate([np.full(f.size, f.high, np.float32) for f in layout(cls).values()])
    scale = 1 / highs
    return np.where(scale.astype(np.float64) * highs < 1, np.nextafter(scale, 2), scale)
