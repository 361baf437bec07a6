"""The fixed place of each shipped entry, so that actions and observations hold in any pack."""

from collections.abc import Iterable
from pathlib import Path

from turncoat.core.packs import shipped_tables
from turncoat.dead_of_winter import vocabulary as v
from turncoat.dead_of_winter.pack import WinterPack

PACK_FILE = Path(__file__).with_name("pack.toml")
_SHIPPED = shipped_tables(WinterPack, PACK_FILE, len(WinterPack.REVISIONS))


def _padded(names: Iterable[str], size: int) -> tuple[str, ...]:
    shipped = tuple(names)
    return *shipped, *(f"spare-{number + 1}" for number in range(size - len(shipped)))


LOCATION_SLOTS: tuple[str, ...] = tuple(_SHIPPED["locations"])
ITEM_SLOTS = _padded(_SHIPPED["items"], v.MAX_ITEMS)
SLOTS = {
    "survivors": _padded(_SHIPPED["survivors"], v.MAX_SURVIVORS),
    "crises": _padded(_SHIPPED["crises"], v.MAX_CRISES),
    "crossroads": _padded(_SHIPPED["crossroads"], v.MAX_CROSSROADS),
    "objectives": _padded(_SHIPPED["objectives"], v.MAX_OBJECTIVES),
    "loyal": _padded(_SHIPPED["loyal"], v.MAX_LOYAL),
    "betrayal": _padded(_SHIPPED["betrayal"], v.MAX_BETRAYALS),
    "exile": _padded(_SHIPPED["exile"], v.MAX_EXILES),
}


def assign(names: Iterable[str], slots: tuple[str, ...]) -> dict[str, int]:
    """Each name's slot: its own if it is a shipped name, or else the next that is free."""
    wanted = list(names)
    free = (number for number, slot in enumerate(slots) if slot not in wanted)
    return {name: slots.index(name) if name in slots else next(free) for name in wanted}


def slots_of(pack: WinterPack, table: str) -> dict[str, int]:
    """Where the observation shows each entry of one of `SLOTS`."""
    names = tuple(getattr(pack, table))
    return assign(names, names if pack.by_position else SLOTS[table])
