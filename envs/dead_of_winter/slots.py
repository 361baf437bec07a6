"""The fixed numbers of items and locations, so that an action keeps its meaning in any pack."""

from collections.abc import Iterable
from pathlib import Path

from turncoat.dead_of_winter.vocabulary import MAX_ITEMS
from turncoat.files.reading import read_toml

PACK_FILE = Path(__file__).with_name("pack.toml")
_SHIPPED = read_toml(PACK_FILE)
LOCATION_SLOTS: tuple[str, ...] = tuple(_SHIPPED["locations"])
ITEM_SLOTS: tuple[str, ...] = (
    *_SHIPPED["items"],
    *(f"spare-{number + 1}" for number in range(MAX_ITEMS - len(_SHIPPED["items"]))),
)


def assign(names: Iterable[str], slots: tuple[str, ...]) -> dict[str, int]:
    """Each name's slot: its own if it is a shipped name, or else the next that is free."""
    wanted = list(names)
    free = (number for number, slot in enumerate(slots) if slot not in wanted)
    return {name: slots.index(name) if name in slots else next(free) for name in wanted}
