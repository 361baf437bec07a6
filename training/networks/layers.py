"""A built-in network's weights, from their names in training to the towers that play, and back."""

from collections.abc import Iterable, Mapping

import numpy as np

from turncoat.agents.networks.gru import Gru, RecurrentTower
from turncoat.agents.networks.mlp import Tower
from turncoat.agents.networks.stack import Layer
from turncoat.training.networks.weights import Weights

_PARTS = ("weights", "biases")
_GATES = [(f"gru.weight_{side}_l0", f"gru.bias_{side}_l0") for side in ("ih", "hh")]
_EMBEDDING = "embedding.weight"


def named(layers: Iterable[Layer], suffix: str = "") -> dict[str, np.ndarray]:
    return {
        f"{part}.{depth}{suffix}": tensor
        for depth, layer in enumerate(layers)
        for part, tensor in zip(_PARTS, layer, strict=True)
    }


def layers_in(tensors: Mapping[str, np.ndarray], suffix: str = "") -> list[Layer]:
    depths = range(sum(name.startswith("biases.") and "/" not in name for name in tensors))
    return [Layer(*(tensors[f"{part}.{depth}{suffix}"] for part in _PARTS)) for depth in depths]


def frozen(weights: Mapping[str, np.ndarray]) -> Tower | RecurrentTower:
    """A tower with the same outputs, whose first layer also does the standardising."""
    tower = Tower(Weights.of(layers_in(weights)).folded(-weights["mean"], weights["gain"]).layers())
    if _EMBEDDING not in weights:
        return tower
    gates = (Layer(weights[matrix].T, weights[bias]) for matrix, bias in _GATES)
    return RecurrentTower(Gru(weights[_EMBEDDING], *gates), tower)


def thawed(
    tower: Tower | RecurrentTower, mean: np.ndarray, gain: np.ndarray
) -> dict[str, np.ndarray]:
    """The weights that `frozen` makes this tower of, for inputs that are standardised so."""
    weights = {"mean": mean, "gain": gain}
    if isinstance(tower, RecurrentTower):
        (weights[_EMBEDDING], *gates), tower = tower.gru, tower.tower
        for (matrix, bias), layer in zip(_GATES, gates, strict=True):
            weights[matrix], weights[bias] = layer.weights.T, layer.bias
    weights |= named(Weights.of(tower.layers).folded(mean * gain, 1 / gain).layers())
    return {name: array.astype(np.float32) for name, array in weights.items()}
