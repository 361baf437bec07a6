"""Self-play training. `train` and `SelfPlayPPO` load torch when first asked for; `Recipe` never."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from turncoat.training.recipe import Recipe, shipped_recipe
    from turncoat.training.self_play import SelfPlayPPO
    from turncoat.training.trainer import train

__all__ = ["Recipe", "SelfPlayPPO", "shipped_recipe", "train"]

_HOMES = {
    "Recipe": "recipe",
    "SelfPlayPPO": "self_play",
    "shipped_recipe": "recipe",
    "train": "trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
