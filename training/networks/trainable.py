"""What an actor or a critic in training is, on either back end, and how it takes a step."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.optim.adam import adam

from turncoat.agents.networks.extractor import arrays_of
from turncoat.errors import InputError
from turncoat.training.networks.choices import Choices
from turncoat.training.networks.inputs import Inputs
from turncoat.training.networks.muon import muon_step

Arrays = dict[str, np.ndarray]

_ADAM: dict[str, Any] = {"beta1": 0.9, "beta2": 0.99, "eps": 1e-8, "weight_decay": 0.0}
_ADAM |= {"amsgrad": False, "maximize": False, "fused": True}
_ADAMS_STATE = ("exp_avg", "exp_avg_sq", "step")


class Diverged(InputError):
    """A loss or a gradient was not finite."""


class Trainable(nn.Module, ABC):
    """A network with Adam's state. Its tensors have the same names on both back ends.

    `torch.optim.Adam` would load torch's compiler, which takes seconds, so this calls its function.

    Attributes:
        module: Holds the weights.
    """

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module
        self._adam: dict[str, list[torch.Tensor]] = {}

    @abstractmethod
    def forward(self, inputs: Inputs, choices: Choices) -> torch.Tensor:
        """The table of these outputs, with `MASKED` in its empty cells."""

    @abstractmethod
    def estimate(self, inputs: Inputs, outputs: np.ndarray) -> torch.Tensor:
        """One output of each row, with no gradient, for any number of rows in little memory."""

    def weights(self) -> Arrays:
        """A copy of all that decides the outputs."""
        return self._by_layer(arrays_of(self.module.state_dict()))

    def descend(self, loss: torch.Tensor, rate: float, max_norm: float, muon: bool = False) -> None:
        """One step of Adam down `loss`, with the gradient's norm clipped.

        With `muon`, the hidden layers' matrices take Muon's step instead, from Adam's momentum.
        """
        loss.backward()  # type: ignore[no-untyped-call]
        reached = [
            (name, p, p.grad) for name, p in self.module.named_parameters() if p.grad is not None
        ]
        names, parameters, gradients = map(list, zip(*reached, strict=True))
        for parameter in parameters:
            parameter.grad = None
        norm = math.sqrt(sum(each.reshape(-1) @ each.reshape(-1) for each in gradients))
        if not math.isfinite(loss.item() + norm):
            raise Diverged("training diverged; lower the recipe's learning rates")
        if norm > max_norm:
            for gradient in gradients:
                gradient *= max_norm / norm
        states = map(self._adams_state, names, parameters)
        means, squares, steps = map(list, zip(*states, strict=True))
        with torch.no_grad():
            matrices = self._hidden(dict(zip(names, parameters, strict=True))) if muon else []
            before = [matrix.clone() for matrix in matrices]
            adam(parameters, gradients, means, squares, [], steps, lr=rate, **_ADAM)
            momenta = self._hidden(dict(zip(names, means, strict=True))) if muon else []
            for matrix, old, momentum in zip(matrices, before, momenta, strict=True):
                step = muon_step(momentum.flatten(1)).view(matrix.shape)
                matrix.copy_(old.sub_(step, alpha=rate))

    def moments(self) -> Arrays:
        """A copy of Adam's state, as `PARAMETER/exp_avg` and so on."""
        state = {
            f"{name}/{key}": tensor
            for name, tensors in self._adam.items()
            for key, tensor in zip(_ADAMS_STATE, tensors, strict=True)
        }
        return self._by_layer(arrays_of(state))

    def restore(self, tensors: Mapping[str, np.ndarray]) -> None:
        """From `weights`, and `moments` if any. Raises `KeyError`, or `ValueError` for a shape."""
        likes = self.weights()
        for name in itertools.chain(likes, tensors):
            owner, _, key = name.partition("/")
            shape = () if key == "step" else likes[owner].shape
            if tensors[name].shape != shape:
                raise ValueError(f"{name} has shape {tensors[name].shape}, not {shape}")
        own = {name: torch.tensor(array) for name, array in self._as_held(tensors).items()}
        self.module.load_state_dict({name: own[name] for name in own if "/" not in name})
        self._adam.clear()
        for name, parameter in self.module.named_parameters():
            if f"{name}/step" in own:
                for key, held in zip(_ADAMS_STATE, self._adams_state(name, parameter), strict=True):
                    held.copy_(own[f"{name}/{key}"])

    def _hidden(self, tensors: Mapping[str, torch.Tensor]) -> list[torch.Tensor]:
        """Views of the hidden layers' matrices, in tensors that are named as the parameters are."""
        return [tensor for name, tensor in tensors.items() if name.startswith("weights.")][:-1]

    def _by_layer(self, tensors: Arrays) -> Arrays:
        """From the names that torch holds these under, to those of a checkpoint."""
        return tensors

    def _as_held(self, tensors: Mapping[str, np.ndarray]) -> Mapping[str, np.ndarray]:
        return tensors

    def _adams_state(self, name: str, parameter: torch.Tensor) -> list[torch.Tensor]:
        if name not in self._adam:
            step = torch.zeros((), device=parameter.device)
            self._adam[name] = [torch.zeros_like(parameter), torch.zeros_like(parameter), step]
        return self._adam[name]
