"""One role's network in training: the torch twin of `network.py`."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.optim.adam import adam

from turncoat.agents.networks.mlp import CASES, Network, Tower
from turncoat.agents.networks.sparse import OutputIndex, Sparse
from turncoat.agents.networks.stack import Layer
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.training.networks.weights import Weights
from turncoat.training.recipe import Recipe
from turncoat.training.rollouts import TEACHER

VARIANCE_FLOOR = 0.05
"""Keeps an input that is rarely set from being magnified without limit."""

_ADAM: dict[str, Any] = {"beta1": 0.9, "beta2": 0.99, "eps": 1e-8, "weight_decay": 0.0}
_ADAM |= {"amsgrad": False, "maximize": False, "fused": True}
# Names in a checkpoint.
_PARTS, _MOMENTS, _STEPS = ("weights", "biases"), ("exp_avg", "exp_avg_sq"), "weights.0/step"


class _Outputs(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        numbers: torch.Tensor,
        tower: "TorchTower",
        observations: Sparse,
        index: OutputIndex,
    ) -> Any:
        context.weights = weights = tower.folded(observations.base)
        context.rows = observations, index, weights.stack.room(len(observations.starts))
        context.inputs = observations.base - tower.mean, tower.gain
        return torch.from_numpy(weights.forward(*context.rows))

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> Any:
        found = context.weights.backward(*context.rows, gradients[0].numpy())
        found.unfold(*context.inputs)
        return torch.from_numpy(found.numbers), None, None, None


class TorchTower:
    """Linear layers and ReLUs over standardised inputs, with Adam's state.

    Standardising is folded into the first layer's weights, so that the inputs stay sparse. All the
    weights are one tensor, because a step's cost in torch is mostly a cost for each tensor.

    Attributes:
        numbers: That tensor. It shares its memory with `weights`.
    """

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.weights = Weights.of(layers)
        self.numbers = torch.from_numpy(self.weights.numbers).requires_grad_()
        inputs = self.weights.sizes[0]
        self.mean, self.gain = np.zeros(inputs, np.float32), np.ones(inputs, np.float32)
        self.steps = torch.zeros(())
        self._moments = {name: torch.zeros_like(self.numbers) for name in _MOMENTS}

    @classmethod
    def random(cls, sizes: Sequence[int]) -> "TorchTower":
        drawn = [torch.randn(*shape) / shape[0] ** 0.5 for shape in itertools.pairwise(sizes)]
        drawn[-1] *= 0.01
        return cls([Layer(each.numpy(), np.zeros(each.shape[1])) for each in drawn])

    def standardise(self, mean: np.ndarray, variance: np.ndarray) -> None:
        self.mean[:], self.gain[:] = mean, (variance + VARIANCE_FLOOR) ** -0.5

    def descend(self, loss: torch.Tensor, rate: float, max_norm: float) -> None:
        (gradient,) = torch.autograd.grad(loss, self.numbers)
        norm = math.sqrt(gradient @ gradient)
        if not math.isfinite(loss.item() + norm):
            raise InputError("training diverged; lower the recipe's learning rates")
        if norm > max_norm:
            gradient *= max_norm / norm
        means, squares = ([moment] for moment in self._moments.values())
        numbers = [self.numbers.detach()]
        adam(numbers, [gradient], means, squares, [], [self.steps], lr=rate, **_ADAM)

    def folded(self, base: np.ndarray | float) -> Weights:
        """Weights for inputs from which `base` has been taken."""
        return self.weights.folded(base - self.mean, self.gain)

    def __call__(self, observations: Sparse, index: OutputIndex) -> torch.Tensor:
        """The wanted outputs, one row's after another's."""
        return _Outputs.apply(self.numbers, self, observations, index)  # type: ignore[no-untyped-call]

    def estimate(self, observations: Sparse, index: OutputIndex) -> torch.Tensor:
        """The same with no gradient, for any number of rows in little memory."""
        weights = self.folded(observations.base)
        return torch.from_numpy(weights.forward(observations, index, weights.stack.room()))

    def frozen(self) -> Tower:
        return Tower(self.folded(0.0).layers())

    def tensors(self, trained: bool) -> dict[str, np.ndarray]:
        """The weights and the standardising, with Adam's state if it is `trained`."""
        own = _named(self.weights)
        found = {"mean": self.mean, "gain": self.gain, **own}
        for key, moment in self._moments.items() if trained else ():
            named = _named(Weights(self.weights.sizes, moment.numpy()))
            found |= {f"{name}/{key}": tensor for name, tensor in named.items()}
            found |= {f"{name}/step": self.steps.numpy() for name in own}
        return found

    def restore(self, tensors: dict[str, np.ndarray]) -> None:
        """From tensors with the names and shapes that `tensors` gives."""

        def numbers(suffix: str) -> np.ndarray:
            depths = range(len(self.weights.sizes) - 1)
            layers = [Layer(*(tensors[f"{p}.{depth}{suffix}"] for p in _PARTS)) for depth in depths]
            return Weights.of(layers).numbers

        self.mean[:], self.gain[:] = tensors["mean"], tensors["gain"]
        self.weights.numbers[:] = numbers("")
        if _STEPS in tensors:
            self.steps.fill_(float(tensors[_STEPS]))
            for key, moment in self._moments.items():
                moment.numpy()[:] = numbers(f"/{key}")


def _named(weights: Weights) -> dict[str, np.ndarray]:
    return {
        f"{part}.{depth}": tensor
        for depth, layer in enumerate(weights.layers())
        for part, tensor in zip(_PARTS, layer, strict=True)
    }


class Learner:
    """An actor and a critic."""

    def __init__(self, game: Game, recipe: Recipe) -> None:
        inputs = game.observation_size
        self.actor = TorchTower.random([inputs, *recipe.actor, len(game.action_names) + 1])
        self.critic = TorchTower.random([inputs, *recipe.critic, 2 * CASES])
        self._towers = {"actor.": self.actor, "critic.": self.critic}

    @property
    def fresh(self) -> bool:
        return not self.critic.steps

    def standardise(self, observations: Sparse) -> None:
        """Fix each input's mean and spread from these rows."""
        moments = observations.column_moments()
        self.actor.standardise(*moments)
        self.critic.standardise(*moments)

    def frozen(self, trust: float | None) -> Network:
        """A copy to play with, which adds `trust` to its own. With none it is free-standing."""
        actor = self.actor.frozen()
        if trust is not None:
            actor.layers[-1].bias[-1] += trust
        return Network(actor, self.critic.frozen(), None if trust is None else TEACHER)

    def tensors(self) -> dict[str, np.ndarray]:
        """All that `restore` needs, Adam's moments included."""
        return {
            prefix + name: tensor
            for prefix, tower in self._towers.items()
            for name, tensor in tower.tensors(trained=bool(tower.steps)).items()
        }

    def restore(self, tensors: dict[str, np.ndarray]) -> None:
        """Raises `KeyError` for a missing tensor, and `ValueError` for a wrong shape."""
        for prefix, tower in self._towers.items():
            likes = tower.tensors(trained=prefix + _STEPS in tensors)
            for name, like in likes.items():
                if (shape := tensors[prefix + name].shape) != like.shape:
                    raise ValueError(f"{prefix}{name} has shape {shape}, not {like.shape}")
            tower.restore({name: tensors[prefix + name] for name in likes})
