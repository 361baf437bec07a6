"""Starting a run from a saved policy, whose shape the run then has."""

import os
from collections.abc import Mapping
from typing import Any

from turncoat.agents.networks.gru import RecurrentTower
from turncoat.agents.networks.mlp import Network
from turncoat.agents.networks.network_code import NetworkCode
from turncoat.agents.policy import Policy
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.training.opponents import Opponent
from turncoat.training.recipe import Recipe

FROM_THE_POLICY = ("network", "memory", "actor", "critic", "guided", "cloning_steps")
"""What a shipped recipe says of these is for a new network, and is dropped for a saved one."""


class Start:
    """The networks of a policy that a run's learners begin as.

    Attributes:
        name: As a run's plan stores it.
        networks: For those of the run's roles that it plays. Any other role starts afresh.
        code: The class of its network, if that is a user's.
        cases: How many its critics have.
    """

    def __init__(
        self, policy: str | os.PathLike[str] | Policy, game: Game, roles: tuple[Role, ...]
    ):
        try:
            source = Opponent(policy, game)
            agent, self.name = source.agent, source.name
        except InputError as error:
            raise InputError(f"start: {error}") from None
        if not isinstance(agent, Policy):
            kinds = "a run folder, a policy file, torch:RUN or trained"
            raise InputError(f"start: {source.label} has no weights to start from; give {kinds}")
        self.networks: Mapping[Role, Network] = {
            role: agent.networks[role] for role in roles if role in agent.networks
        }
        if not self.networks:
            raise InputError(f"start: {source.label} cannot play the {roles[0].name.lower()} role")
        self._label, first = source.label, next(iter(self.networks.values()))
        self.code: NetworkCode | None = getattr(first.actor, "code", None)
        self.cases = first.critic.widths[-1] // 2

    def fitted(self, recipe: Recipe, code: NetworkCode | None) -> Recipe:
        """The recipe with the policy's shape and guide. A shape that was given must be the same."""
        if code and (self.code is None or self.code.name != code.name):
            raise InputError(f"start: {self._label}'s network is not {code.name}")
        shape, *others = map(_shape, self.networks.values())
        for key, value in shape.items():
            if any(other.get(key) != value for other in others):
                differs = f"{self._label}'s loyal and traitor networks differ in {key}"
                raise InputError(f"start: {differs}; train one role at a time")
            if key in recipe.model_fields_set and getattr(recipe, key) != value:
                differs = f"{self._label}'s {key} is {value}, not {getattr(recipe, key)}"
                raise InputError(f"start: {differs}; leave that setting out")
        if guide := [network.guide for network in self.networks.values()][-1]:
            shape["teacher"] = guide
        return recipe.changed(shape, f"start: {self._label}")


def _shape(network: Network) -> dict[str, Any]:
    shape = {
        "network": "mlp",
        "actor": network.actor.widths[:-1],
        "critic": network.critic.widths[:-1],
        "guided": network.guide is not None,
    }
    if isinstance(network.actor, RecurrentTower):
        shape |= {"network": "gru", "memory": network.actor.gru.width}
    return shape
