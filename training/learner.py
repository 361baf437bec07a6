"""One role's networks in training, and the copies of them that play."""

import logging
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from turncoat.agents.networks.export import exported, imported
from turncoat.agents.networks.gru import RecurrentTower
from turncoat.agents.networks.mlp import CASES, AnyTower, Network, Tower
from turncoat.agents.networks.module_tower import ModuleTower, WholeActor, WholeCritic
from turncoat.agents.networks.modules import ActorCritic, Blueprint, arrays_of
from turncoat.agents.networks.network_code import NetworkCode
from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.policy_file import take_within
from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.files.dotted import flattened
from turncoat.training import checks, models
from turncoat.training.recipe import Phase, Recipe
from turncoat.training.trainable import Arrays

VARIANCE_FLOOR = 0.05
"""Keeps an input that is rarely set from being magnified without limit."""
TEACHER_TRUST = 8.0
"""At the start of cloning the teacher all but plays. Its say then fades, as in DAgger."""


class Learner:
    """An actor and a critic, which share no weights; or a user's `ActorCritic`, as the actor alone.

    Args:
        code: The user's class, in place of the recipe's network.
        cases: How many of the cases in `cases.py` the critic has.

    Attributes:
        code: Also a built-in class that was changed, so that only torch can play it.
        stateless: Whether several threads may call its modules at once.
    """

    def __init__(
        self,
        game: Game,
        role: Role,
        recipe: Recipe,
        code: NetworkCode | None = None,
        cases: int = CASES,
        device: torch.device = checks.CPU,
    ) -> None:
        self.game, self.role, self.cases, self._device = game, role, cases, device
        self._blueprint = blueprint = _blueprint(game, recipe, code)
        self._compiled, self._outputs = recipe.backend == "auto", len(game.action_names) + 1
        shapes = [[*recipe.actor, self._outputs], [*recipe.critic, 2 * cases]]
        shapes, sparse = shapes[: 2 - blueprint.whole], self._compiled and device.type == "cpu"
        found = [checks.examine(blueprint, widths, not code, sparse) for widths in shapes]
        self.stateless = all(each.stateless for each in found)
        self.shardable = self.stateless and device.type == "cpu"
        self.code = None if all(each.exports for each in found) else blueprint.code
        if self.code and not code:
            changed = "The kernels do not equal %s as it is now, so torch trains and plays it."
            logging.getLogger("turncoat").warning(changed, self.code.name)
        self.parts = {
            name: each.backend(blueprint.build(widths), device)
            for name, widths, each in zip(("actor", "critic"), shapes, found, strict=False)
        }
        self.actor, self.critic = self.parts["actor"], self.parts.get("critic")
        self._trust = f"biases.{len(recipe.actor)}"

    @property
    def own_loss(self) -> Any:
        module: Any = self.actor.module
        return None if type(module).loss is ActorCritic.loss else module.loss

    def standardise(self, rows: Sparse) -> None:
        """Fix each input's mean and spread from these rows, in built-in modules that have not."""
        modules: Any = [part.module for part in self.parts.values() if self.critic]
        fresh = [each for each in modules if hasattr(each, "gain") and (each.gain == 1).all()]
        if fresh:
            mean, variance = map(self.actor.tensor, rows.column_moments())
            for module in fresh:
                module.mean[: len(mean)] = mean
                module.gain[: len(mean)] = (variance + VARIANCE_FLOOR) ** -0.5

    def saved(self, phase: Phase) -> Network:
        """A copy as a policy file holds it."""
        return self._copy(phase.recipe, phase.recipe.trust if phase.recipe.guided else None, False)

    def playing(self, phase: Phase) -> Network:
        """A copy for the next games: the module itself, unless kernels are known to equal it."""
        trust = phase.recipe.trust if phase.recipe.guided else None
        if phase.cloning:
            span = 0, phase.cloning_steps / 2
            trust = float(np.interp(phase.steps, span, (TEACHER_TRUST, trust or 0)))
        return self._copy(phase.recipe, trust, True)

    def _copy(self, recipe: Recipe, trust: float | None, in_training: bool) -> Network:
        states = [arrays_of(part.module.state_dict()) for part in self.parts.values()]
        how = (self.actor.reader, str(self._device)) if in_training else (None, "cpu")
        towers: list[AnyTower]
        if self._blueprint.whole:
            (whole := WholeActor(self._blueprint, states[0], *how)).trust = trust or 0
            towers = [whole, WholeCritic(whole)]
        else:
            states[0][self._trust][-1] += trust or 0
            if self.code or (in_training and not self._compiled):
                towers = [ModuleTower(self._blueprint, state, *how) for state in states]
            else:
                towers = list(map(exported, states))
        guide = None if trust is None else recipe.teacher
        believes = recipe.belief > 0 and self.critic is not None
        return Network(towers[0], towers[1], guide, recipe.team_reward, believes)

    def take_over(self, network: Network, recipe: Recipe) -> None:
        """Become the learner whose `saved` copy plays as this network of the same shape does."""
        for part, tower in zip(self.parts.values(), network[:2], strict=False):
            if isinstance(tower, Tower | RecurrentTower):
                own = arrays_of(part.module.state_dict())
                state = own | imported(tower, own["mean"], own["gain"])
            else:
                state = {name[1:]: array.copy() for name, array in tower.tensors("").items()}
            if part is self.actor and recipe.guided:
                state[self._trust][-1] -= recipe.trust
            part.restore(state)

    def tensors(self) -> Arrays:
        """All that `restore` needs, the optimisers' state included. Only its names have a slash."""
        return flattened({name: part.tensors() for name, part in self.parts.items()})

    def restore(self, tensors: Mapping[str, np.ndarray]) -> None:
        """Raises `KeyError` for a missing tensor, and `ValueError` for a wrong shape."""
        for prefix, part in self.parts.items():
            own, head = take_within(dict(tensors), f"{prefix}."), self._trust.removeprefix("biases")
            for name in own if part is self.actor and self.critic else ():
                # In version 2 of a checkpoint, the actor could have an output for each case too.
                is_head = name.partition("/")[0] in (self._trust, f"weights{head}")
                if is_head and own[name].shape[-1:] == (self._outputs + self.cases,):
                    own[name] = own[name][..., : self._outputs]
            part.restore(own)


def _blueprint(game: Game, recipe: Recipe, code: NetworkCode | None) -> Blueprint:
    if code is None and recipe.network == "gru":
        return Blueprint(NetworkCode.of(models.RecurrentMlp), game, {"memory_size": recipe.memory})
    if code is None:
        return Blueprint(NetworkCode.of(models.Mlp), game, {})
    return Blueprint(code, game, recipe.network_args)
