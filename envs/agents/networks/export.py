"""From the `state_dict` of a built-in module to the tower that plays without torch, and back."""

from collections.abc import Mapping

import numpy as np

from turncoat.agents.networks.gru import Gru, RecurrentTower
from turncoat.agents.networks.mlp import Tower
from turncoat.agents.networks.stack import Layer

_GATES = [(f"gru.weight_{side}_l0", f"gru.bias_{side}_l0") for side in ("ih", "hh")]
_EMBEDDING = "embedding.weight"


def _folded(layer: Layer, shift: np.ndarray, gain: np.ndarray) -> Layer:
    """A layer that does for `x` what this one does for `(x + shift) * gain`."""
    weights = layer.weights * gain[:, None]
    # BLAS would round by its number of threads.
    return Layer(weights, layer.bias + np.einsum("i,ij->j", shift, weights))


def exported(state: Mapping[str, np.ndarray]) -> Tower | RecurrentTower:
    """Its first layer also does the standardising."""
    depths = range(sum(name.startswith("biases.") for name in state))
    first, *rest = (Layer(state[f"weights.{depth}"], state[f"biases.{depth}"]) for depth in depths)
    tower = Tower([_folded(first, -state["mean"], state["gain"]), *rest])
    if _EMBEDDING not in state:
        return tower
    gates = (Layer(state[matrix].T, state[bias]) for matrix, bias in _GATES)
    return RecurrentTower(Gru(state[_EMBEDDING], *gates), tower)


def imported(
    tower: Tower | RecurrentTower, mean: np.ndarray, gain: np.ndarray
) -> dict[str, np.ndarray]:
    """The state that `exported` makes this tower of, for inputs that are standardised so."""
    state = {"mean": mean, "gain": gain}
    if isinstance(tower, RecurrentTower):
        (state[_EMBEDDING], *gates), tower = tower.gru, tower.tower
        for (matrix, bias), layer in zip(_GATES, gates, strict=True):
            state[matrix], state[bias] = layer.weights.T, layer.bias
    first, *rest = tower.layers
    for depth, layer in enumerate([_folded(first, mean * gain, 1 / gain), *rest]):
        state[f"weights.{depth}"], state[f"biases.{depth}"] = layer
    return {name: array.astype(np.float32) for name, array in state.items()}
