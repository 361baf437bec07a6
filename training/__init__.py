"""Self-play training. `Recipe` loads no torch, and the rest do when first asked for."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from turncoat.agents.networks.modules import ActorCritic
    from turncoat.training.recipe import Recipe, shipped_recipe
    from turncoat.training.runs.trainer import train
    from turncoat.training.self_play import SelfPlayPPO

__all__ = ["ActorCritic", "Recipe", "SelfPlayPPO", "shipped_recipe", "train"]

_HOMES = {
    "ActorCritic": "agents.networks.modules",
    "Recipe": "training.recipe",
    "SelfPlayPPO": "training.self_play",
    "shipped_recipe": "training.recipe",
    "train": "training.runs.trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"turncoat.{_HOMES[name]}"), name)
