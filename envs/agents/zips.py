"""Opening a Stable-Baselines3 zip. That unpickles it, which can run any code."""

import sys
from types import SimpleNamespace
from typing import Any

from stable_baselines3.common.save_util import load_from_zip_file

from turncoat.agents.networks.module_tower import ModuleTower
from turncoat.agents.networks.modules import Blueprint


def _tower(code: Any, game: Any, state: Any) -> ModuleTower:
    return ModuleTower(Blueprint(code, game, {}), state)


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
    return data or {}, weights
