"""Playing a game whose observation has grown: a network reads the beginning that it knows."""

from typing import Any

import numpy as np

from turncoat.agents.networks.gru import RecurrentTower
from turncoat.agents.networks.mlp import Network, Tower


def known_inputs(network: Network) -> int:
    """The size of the observation that it was made for."""
    actor: Any = network.actor
    if isinstance(actor, Tower):
        return len(actor.layers[0].weights)
    if isinstance(actor, RecurrentTower):
        return len(actor.tower.layers[0].weights) - actor.gru.width
    return int(actor.blueprint.game.observation_size)


def padded(tower: Tower, known: int, size: int) -> Tower:
    """The tower with weights of 0 for the inputs from `known` up to `size`."""
    first, *rest = tower.layers
    weights = np.insert(first.weights, [known] * (size - known), 0, axis=0)
    return Tower([first._replace(weights=weights), *rest])


def widened(network: Network, size: int) -> Network:
    """The network for observations of this size. A user's module is given only its own part."""
    known = known_inputs(network)

    def wide(tower: Any) -> Any:
        if isinstance(tower, RecurrentTower):
            return RecurrentTower(tower.gru, wide(tower.tower))
        return padded(tower, known, size) if isinstance(tower, Tower) else tower

    return network._replace(actor=wide(network.actor), critic=wide(network.critic))
