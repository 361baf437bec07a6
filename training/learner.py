"""One role's networks in training, on the back end that suits them."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import nn

from turncoat.agents.networks.extractor import ExtractorNetwork, ExtractorTower
from turncoat.agents.networks.gru import RecurrentTower
from turncoat.agents.networks.mlp import CASES, AnyTower, Network, Tower
from turncoat.agents.networks.network_code import NetworkCode
from turncoat.agents.networks.sparse import Sparse
from turncoat.core.engine import MAX_PLAYERS
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.training.networks import layers
from turncoat.training.networks.modules import Mlp, RecurrentMlp
from turncoat.training.networks.sparse_input import SparseInputTower
from turncoat.training.networks.sparse_tower import SparseTower
from turncoat.training.networks.torch_tower import TorchTower
from turncoat.training.networks.trainable import Arrays, Trainable
from turncoat.training.recipe import Recipe

VARIANCE_FLOOR = 0.05
"""Keeps an input that is rarely set from being magnified without limit."""

CPU = torch.device("cpu")


class Learner(nn.Module):
    """An actor and a critic, which share no weights, and a central critic if the recipe has one.

    Args:
        code: The user's features extractor, in place of the recipe's network.
        cases: How many of the cases in `cases.py` the critic has.

    Attributes:
        actor_beliefs: The actor's outputs that say where the traitors sit, if it has any. They
            come last, and serve only to train its hidden layers.
    """

    def __init__(
        self,
        game: Game,
        recipe: Recipe,
        code: NetworkCode | None = None,
        cases: int = CASES,
        device: torch.device = CPU,
    ) -> None:
        super().__init__()
        self.game, self.recipe, self.code = game, recipe, code
        self.cases, self.device, self._outputs = cases, device, len(game.action_names) + 1
        beliefs = cases if recipe.actor_belief and not game.cooperative else 0
        self.actor_beliefs = self._outputs + np.arange(beliefs)
        self.actor = self._tower("actor", [*recipe.actor, self._outputs + beliefs])
        self.critic = self._tower("critic", [*recipe.critic, 2 * cases])
        self.central: Trainable | None = None
        if recipe.central_critic:
            inputs = game.observation_size + game.state_size + MAX_PLAYERS
            self.central = self._mlp([inputs, *(recipe.critic or Recipe().critic), 1])

    def _tower(self, name: str, widths: Sequence[int]) -> Trainable:
        if self.code:
            module = ExtractorNetwork(self.code, self.game, widths)
            return TorchTower(module, self.device, self._sparse)
        if len(widths) == 1:
            raise InputError(f"{name}: {self.recipe.network} needs at least one hidden layer")
        sizes = [self.game.observation_size, *widths]
        if self.recipe.network == "gru":
            return TorchTower(RecurrentMlp(sizes, self.recipe.memory), self.device)
        return self._mlp(sizes)

    def _mlp(self, sizes: Sequence[int]) -> Trainable:
        return SparseTower(Mlp(sizes)) if self._sparse else TorchTower(Mlp(sizes), self.device)

    @property
    def _sparse(self) -> bool:
        return self.recipe.backend == "auto" and self.device.type == "cpu"

    @property
    def _towers(self) -> dict[str, Trainable]:
        central = {"central.": self.central} if self.central else {}
        return {"actor.": self.actor, "critic.": self.critic} | central

    def standardise(self, observations: Sparse, states: Sparse | None = None) -> None:
        """Fix each input's mean and spread from these rows, in built-in towers that have not."""
        for tower in self._towers.values():
            rows = states if tower is self.central else observations
            own = dict(tower.module.named_buffers(recurse=False))
            if own and rows and (own["gain"] == 1).all():
                mean, variance = rows.column_moments()
                for name, values in (("mean", mean), ("gain", (variance + VARIANCE_FLOOR) ** -0.5)):
                    own[name][: len(values)] = torch.from_numpy(values).to(self.device)

    @property
    def _trust(self) -> float | None:
        return self.recipe.trust if self.recipe.guided else None

    def playing(self) -> Network:
        """A copy that plays as the recipe says."""
        return self.frozen(self._trust)

    def frozen(self, trust: float | None) -> Network:
        """A copy to play with, which adds `trust` to its own. With none it is free-standing."""
        actor, critic = self.actor.weights(), self.critic.weights()
        actor |= {name: actor[name][..., : self._outputs].copy() for name in self._head}
        actor[self._head[1]][-1] += trust or 0
        guide = None if trust is None else self.recipe.teacher
        learned = self.recipe.team_reward, self.recipe.belief > 0
        return Network(self._fixed(actor), self._fixed(critic), guide, *learned)

    def take_over(self, network: Network) -> None:
        """Become the learner whose `playing` plays as this network of the same shape does."""
        actor = self._thawed(network.actor, self.actor)
        actor[self._head[1]][-1] -= self._trust or 0
        for name, own in self.actor.weights().items():
            if name in self._head:
                actor[name] = np.concatenate([actor[name], own[..., self._outputs :]], axis=-1)
        self.actor.restore(actor)
        self.critic.restore(self._thawed(network.critic, self.critic))

    @property
    def _head(self) -> tuple[str, str]:
        return f"weights.{len(self.recipe.actor)}", f"biases.{len(self.recipe.actor)}"

    def _fixed(self, weights: Arrays) -> AnyTower:
        if self.code:
            kind = SparseInputTower if self._sparse else ExtractorTower
            return kind(self.code, self.game, weights, str(self.device))
        return layers.frozen(weights)

    @staticmethod
    def _thawed(tower: AnyTower, own: Trainable) -> Arrays:
        if isinstance(tower, Tower | RecurrentTower):
            weights = own.weights()
            return layers.thawed(tower, weights["mean"], weights["gain"])
        return {name[1:]: array.copy() for name, array in tower.tensors("").items()}

    def tensors(self) -> Arrays:
        """All that `restore` needs, Adam's state included. Only Adam's names have a slash."""
        return {
            prefix + name: tensor
            for prefix, tower in self._towers.items()
            for name, tensor in (tower.weights() | tower.moments()).items()
        }

    def restore(self, tensors: Mapping[str, np.ndarray]) -> None:
        """Raises `KeyError` for a missing tensor, and `ValueError` for a wrong shape."""
        for prefix, tower in self._towers.items():
            own = {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}
            tower.restore(own)
