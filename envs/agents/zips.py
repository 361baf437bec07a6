"""Opening a Stable-Baselines3 zip. That unpickles it, which can run any code."""

import sys
from types import SimpleNamespace
from typing import Any

from stable_baselines3.common.save_util import load_from_zip_file

from turncoat.agents.networks.module_tower import ModuleTower
from turncoat.agents.networks.modules import Blueprint
from turncoat.core.game import Game


def _as_in_1cf5b64(game: Game) -> Game:
    """A pickled game has only the options that were given, and one default has changed since."""
    meant_1 = game.name == "dead-of-winter" and "revision" not in game.settings.model_fields_set
    return game.with_options(revision=1) if meant_1 else game


def _tower(code: Any, game: Game, state: Any) -> ModuleTower:
    return ModuleTower(Blueprint(code, _as_in_1cf5b64(game), {}), state)


_PICKLED_BY_1CF5B64: dict[str, Any] = {
    "turncoat.agents.networks.extractor": SimpleNamespace(ExtractorTower=_tower),
    "turncoat.training.networks.sparse_input": SimpleNamespace(SparseInputTower=_tower),
}


def read_zip(file: Any, print_system_info: bool = False) -> tuple[dict[str, Any], Any]:
    """A model's attributes, and its weights on the CPU."""
    sys.modules.update(_PICKLED_BY_1CF5B64)
    try:
        data, weights, _ = load_from_zip_file(file, True, None, "cpu", 0, print_system_info)
    finally:
        for name in _PICKLED_BY_1CF5B64:
            sys.modules.pop(name, None)
    data = data or {}
    if "saved" in data and data["observation_space"].shape != (data["game"].observation_size,):
        data["game"] = _as_in_1cf5b64(data["game"])
    return data, weights
