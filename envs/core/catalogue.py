"""The games by name. Each is imported only when it is asked for."""

import importlib
from typing import TYPE_CHECKING, Any

from turncoat.core.errors import InputError, suggestion

if TYPE_CHECKING:
    from turncoat.core.engine import Engine

GAMES = {
    "dorasure": "turncoat.dorasure.engine",
    "dead-of-winter": "turncoat.dead_of_winter.engine",
}
"""The module that holds each game's `ENGINE`."""


def find_engine(name: str) -> "Engine[Any, Any]":
    key = "-".join(str(name).lower().replace("_", " ").split())
    if key not in GAMES:
        raise InputError(f"there is no game {name!r}; {suggestion(key, GAMES)}")
    engine: Engine[Any, Any] = importlib.import_module(GAMES[key]).ENGINE
    return engine
