"""One role's network in training: the torch twin of `network.py`."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from turncoat.core.errors import InputError
from turncoat.core.game import Game
from turncoat.training.network import CASES, Layer, Network, Tower
from turncoat.training.recipe import Recipe
from turncoat.training.rollouts import TEACHER
from turncoat.training.sparse import Sparse

VARIANCE_FLOOR = 0.05
"""Keeps an input that is rarely set from being magnified without limit."""


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, seen: Sparse, weights: torch.Tensor, bias: torch.Tensor) -> Any:
        context.seen = seen
        return torch.from_numpy(seen.times(weights.detach().numpy(), bias.detach().numpy()))

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> Any:
        (gradient,) = gradients
        by_weight = context.seen.transposed_times(gradient.numpy())
        return None, torch.from_numpy(by_weight), gradient.sum(0)


class TorchTower(nn.Module):
    """Linear layers and ReLUs over standardised inputs, with their optimiser.

    Standardising is folded into the first layer's weights, so that the inputs stay sparse.
    """

    mean: torch.Tensor
    gain: torch.Tensor

    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__()
        shapes = list(itertools.pairwise(sizes))
        self.weights = nn.ParameterList(torch.randn(*shape) / shape[0] ** 0.5 for shape in shapes)
        self.biases = nn.ParameterList(torch.zeros(size) for size in sizes[1:])
        self.weights[-1].data *= 0.01
        self.register_buffer("mean", torch.zeros(sizes[0]))
        self.register_buffer("gain", torch.ones(sizes[0]))
        self.optimizer = torch.optim.Adam(self.parameters(), betas=(0.9, 0.99), fused=True)

    def standardise(self, mean: np.ndarray, variance: np.ndarray) -> None:
        self.mean.copy_(torch.from_numpy(mean))
        self.gain.copy_(torch.from_numpy(variance + VARIANCE_FLOOR).rsqrt())

    def descend(self, loss: torch.Tensor, rate: float, max_norm: float) -> None:
        if not loss.isfinite():
            raise InputError("training diverged; lower the recipe's learning rates")
        self.optimizer.param_groups[0]["lr"] = rate
        self.optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self.optimizer.param_groups[0]["params"], max_norm, foreach=True)
        self.optimizer.step()

    def _layers(self) -> list[tuple[torch.Tensor, torch.Tensor]]:
        first = self.weights[0] * self.gain[:, None]
        layers = list(zip(self.weights, self.biases, strict=True))
        return [(first, self.biases[0] - self.mean @ first), *layers[1:]]

    def forward(self, seen: Sparse) -> torch.Tensor:
        first, *rest = self._layers()
        out: torch.Tensor = _SparseProduct.apply(seen, *first)  # type: ignore[no-untyped-call]
        for weights, bias in rest:
            out = torch.addmm(bias, out.relu(), weights)
        return out

    @torch.no_grad()
    def frozen(self) -> Tower:
        layers = self._layers()
        return Tower([Layer(*(part.detach().numpy().copy() for part in layer)) for layer in layers])


class Learner(nn.Module):
    """An actor and a critic."""

    def __init__(self, game: Game, recipe: Recipe) -> None:
        super().__init__()
        self.actor = TorchTower([game.observation_size, *recipe.actor, len(game.action_names) + 1])
        self.critic = TorchTower([game.observation_size, *recipe.critic, 2 * CASES])

    @property
    def fresh(self) -> bool:
        return not self.critic.optimizer.state

    def standardise(self, seen: Sparse) -> None:
        """Fix each input's mean and spread from these rows."""
        moments = seen.column_moments()
        self.actor.standardise(*moments)
        self.critic.standardise(*moments)

    def frozen(self, trust: float | None) -> Network:
        """A copy to play with, which adds `trust` to its own. With none it is free-standing."""
        actor = self.actor.frozen()
        if trust is not None:
            actor.layers[-1].bias[-1] += trust
            actor = Tower(actor.layers)
        return Network(actor, self.critic.frozen(), None if trust is None else TEACHER)

    def _optimised(self) -> Iterator[tuple[str, torch.Tensor, Any]]:
        for prefix, tower in (("actor", self.actor), ("critic", self.critic)):
            for name, parameter in tower.named_parameters(prefix):
                yield name, parameter, tower.optimizer.state

    def tensors(self) -> dict[str, np.ndarray]:
        """All that `restore` needs, Adam's moments included."""
        found = dict(self.state_dict())
        for name, parameter, state in self._optimised():
            found |= {f"{name}/{key}": value for key, value in state.get(parameter, {}).items()}
        return {name: tensor.numpy() for name, tensor in found.items()}

    def restore(self, tensors: dict[str, np.ndarray]) -> None:
        """Raises `KeyError` for a missing tensor, and `ValueError` for a wrong shape."""

        def take(name: str, like: torch.Tensor) -> torch.Tensor:
            if tensors[name].shape != like.shape:
                raise ValueError(f"{name} has shape {tensors[name].shape}, not {tuple(like.shape)}")
            return torch.tensor(tensors[name], dtype=torch.float32)

        self.load_state_dict({name: take(name, like) for name, like in self.state_dict().items()})
        for name, parameter, state in self._optimised():
            if f"{name}/step" in tensors:
                likes = {"step": torch.zeros(()), "exp_avg": parameter, "exp_avg_sq": parameter}
                state[parameter] = {key: take(f"{name}/{key}", like) for key, like in likes.items()}
