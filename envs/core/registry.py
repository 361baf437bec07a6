"""The games by name: ours, installed packages' and registered ones. Each loads when asked for."""

import functools
import importlib
import re
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

from turncoat.core.gymnasium_ids import BUILT_IN_IDS
from turncoat.errors import InputError, suggestion

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from turncoat.core.engine import Engine

GAMES = {
    "dorasure": "turncoat.dorasure.engine",
    "dead-of-winter": "turncoat.dead_of_winter.engine",
}
"""The module that holds each built-in game's `ENGINE`."""

ENTRY_POINT_GROUP = "turncoat.games"

_registered: dict[str, "Engine[Any, Any]"] = {}


def _key(name: object) -> str:
    return "-".join(str(name).lower().replace("_", " ").split())


@functools.cache
def _installed() -> dict[str, list[tuple["EntryPoint", int]]]:
    """Entry points by game, each with the version that its name ends in, as in `coup-v1`, or 0."""
    from importlib.metadata import entry_points

    found: dict[str, list[tuple[EntryPoint, int]]] = {}
    for point in entry_points(group=ENTRY_POINT_GROUP):
        parts = re.fullmatch(r"(.*?)(?:-v(\d+))?", _key(point.name))
        if parts and parts[1] not in GAMES:
            found.setdefault(parts[1], []).append((point, int(parts[2] or 0)))
    return found


def game_names() -> list[str]:
    """Every game that `Game` takes by name, the built-in ones first."""
    return list(GAMES | dict.fromkeys(sorted(_installed() | _registered)))


def named_games(words: Sequence[str]) -> list[str]:
    """The games that any of these words name."""
    keys = {_key(word) for word in words if not word.startswith("-")}
    return [name for name in game_names() if name in keys] if keys else []


def register(engine: "Engine[Any, Any]") -> None:
    """Make a game work by its name, in this process and in the workers that it starts.

    Its Gymnasium id is its name in capitals with its version: `turncoat/MyGame-v0` for `my-game`.
    A later engine of the same name replaces an earlier one, but never a built-in game.
    """
    from turncoat.core.engine import Engine

    if not isinstance(engine, Engine):
        raise InputError(f"register takes an Engine, not {engine!r:.80}")
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", engine.name):
        raise InputError(f"a game's name is lower-case words joined by '-', not {engine.name!r}")
    if "expert" not in engine.bots:
        raise InputError(f"{engine.name} needs a bot named expert, the default for other seats")
    if engine.name not in GAMES:
        _registered[engine.name] = engine
        _when_gymnasium_loads(lambda: _gymnasium_id(engine.name, engine.version))
    elif engine is not find_engine(engine.name):
        raise InputError(f"{engine.name} is a built-in game; give yours another name")


def is_registered(engine: "Engine[Any, Any]") -> bool:
    return _registered.get(engine.name) is engine


def find_engine(name: str) -> "Engine[Any, Any]":
    key = _key(name)
    if key in GAMES:
        return importlib.import_module(GAMES[key]).ENGINE
    if key not in _registered:
        if key not in _installed():
            raise InputError(f"there is no game {name!r}; {suggestion(key, game_names())}")
        register(_load(key))
    return _registered[key]


def _load(name: str) -> "Engine[Any, Any]":
    from turncoat.core.engine import Engine

    (point, version), *rivals = _installed()[name]
    if rivals:
        places = " and ".join(each.value for each, _ in _installed()[name])
        raise InputError(f"{places} each provide the game {name}; uninstall one")
    origin = f"the entry point {point.name} = {point.value}"
    try:
        engine = point.load()
    except Exception as error:
        raise InputError(f"cannot load {origin}: {type(error).__name__}: {error}") from error
    if not isinstance(engine, Engine):
        raise InputError(f"{origin} should name an Engine, not {engine!r:.80}")
    if (engine.name, engine.version) != (name, version):
        wanted = f"{engine.name}-v{engine.version}" if engine.version else engine.name
        raise InputError(f"{origin} should be called {wanted}, after its engine")
    return engine


def add_gymnasium_ids() -> None:
    """Give Gymnasium the built-in and the installed games, without loading any."""

    def ids() -> dict[str, dict[str, Any]]:
        found = dict(BUILT_IN_IDS)
        for name, ((_, version), *_) in _installed().items():
            found |= _gymnasium_id(name, version)
        return found

    _when_gymnasium_loads(ids)


def _gymnasium_id(name: str, version: int) -> dict[str, dict[str, Any]]:
    return {f"turncoat/{name.title().replace('-', '')}-v{version}": {"game": name}}


def _when_gymnasium_loads(ids: Callable[[], dict[str, dict[str, Any]]]) -> None:
    """Whichever of the two is imported first, without making `turncoat --help` wait for it."""

    def add(gymnasium: ModuleType) -> None:
        for name, arguments in ids().items():
            if name not in gymnasium.registry:
                gymnasium.register(
                    name,
                    entry_point="turncoat.adapters.environments:gymnasium_env",
                    vector_entry_point="turncoat.adapters.environments:vector_env",
                    kwargs=arguments,
                )

    register_post_import_hook(add, "gymnasium")
