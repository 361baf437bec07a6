"""Which values of the observation describe what an action is aimed at."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from turncoat.core.observations import Field


class Target(NamedTuple):
    """What an action names, such as a survivor or a place.

    Targets of one kind have as many values as each other, in the same order, so a network can score
    them all with the same weights.

    Attributes:
        fields: Names in `Game.observation_fields`. `NAME[i]` is one place of a row.
        indices: Where their values are in the observation.
    """

    kind: str
    fields: tuple[str, ...]
    indices: tuple[int, ...]


def target(kind: str, parts: Sequence[str], layout: Mapping[str, Field]) -> Target | None:
    """A part is a field, one place of a row, or a record of fields. A layout may lack some."""
    found: dict[str, Sequence[int]] = {}
    for part in parts:
        row, _, place = part.removesuffix("]").rpartition("[")
        if row in layout and part.endswith("]"):
            found[part] = [layout[row].start + int(place)]
        for name, field in layout.items():
            if name == part or name.startswith(f"{part}."):
                found[name] = range(field.start, field.start + field.size)
    indices = tuple(index for each in found.values() for index in each)
    return Target(kind, tuple(found), indices) if found else None
