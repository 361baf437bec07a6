"""Reinforcement learning for cooperative and hidden-traitor board games.

Importing this package registers each game with Gymnasium, under an id such as
`turncoat/Dorasure-v0`. Everything else loads on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

from turncoat.core.registry import add_gymnasium_ids, register
from turncoat.errors import InputError

__all__ = [
    "Game",
    "InputError",
    "Pool",
    "State",
    "View",
    "aec_env",
    "parallel_env",
    "register",
    "sb3_vec_env",
    "text_env",
]

_HOMES = {
    "Game": "core.game",
    "Pool": "agents.lineup",
    "State": "core.state",
    "View": "core.state",
    "aec_env": "adapters.environments",
    "parallel_env": "adapters.environments",
    "sb3_vec_env": "adapters.environments",
    "text_env": "adapters.environments",
}

if TYPE_CHECKING:
    from turncoat.adapters.environments import aec_env, parallel_env, sb3_vec_env, text_env
    from turncoat.agents.lineup import Pool
    from turncoat.core.game import Game
    from turncoat.core.state import State, View


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'turncoat' has no attribute {name!r}")
    return getattr(importlib.import_module(f"turncoat.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


add_gymnasium_ids()
