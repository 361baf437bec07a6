"""Reinforcement learning for cooperative and hidden-traitor board games.

Importing this package registers `turncoat/Dorasure-v0` and `turncoat/DeadOfWinter-v0` with
Gymnasium. Everything else loads on first use.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING, Any

from wrapt.importer import register_post_import_hook

if TYPE_CHECKING:
    from turncoat.core.game import Game
    from turncoat.core.state import State, View
    from turncoat.environments import aec_env, parallel_env, sb3_vec_env

__all__ = ["Game", "State", "View", "aec_env", "parallel_env", "sb3_vec_env"]

_HOMES = {"Game": "core.game", "State": "core.state", "View": "core.state"}
_GYMNASIUM_IDS = {"turncoat/Dorasure-v0": "dorasure", "turncoat/DeadOfWinter-v0": "dead-of-winter"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'turncoat' has no attribute {name!r}")
    return getattr(importlib.import_module(f"turncoat.{_HOMES.get(name, 'environments')}"), name)


def __dir__() -> list[str]:
    return __all__


def _register(gymnasium: ModuleType) -> None:
    for name, game in _GYMNASIUM_IDS.items():
        gymnasium.register(
            name,
            entry_point="turncoat.environments:gymnasium_env",
            vector_entry_point="turncoat.environments:vector_env",
            kwargs={"game": game},
        )


# Whichever of the two is imported first, without making `turncoat --help` wait for Gymnasium.
register_post_import_hook(_register, "gymnasium")
