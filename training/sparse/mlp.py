"""The fast back end, for `models.Mlp` on a CPU. The module keeps the weights, and gets gradients.

Each step packs them into one array, with the standardising folded into the first layer, so that
the inputs stay sparse.
"""

from collections.abc import Sequence
from typing import Any

import torch

from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.networks.stack import Layer
from turncoat.training import trainable
from turncoat.training.experience import MASKED, Choices, Inputs
from turncoat.training.sparse import passes
from turncoat.training.sparse.weights import Weights


class _Outputs(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, numbers: torch.Tensor, weights: Weights, rows: Sparse, choices: Choices
    ) -> Any:
        room = weights.stack.room(len(rows.starts) if numbers.requires_grad else 1)
        context.weights, context.choices = weights, choices
        context.rows = rows, choices.index, room
        return torch.from_numpy(choices.padded(weights.forward(*context.rows), MASKED))

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> Any:
        given = context.choices.unpadded(gradients[0].numpy())
        found = context.weights.backward(*context.rows, given)
        return torch.from_numpy(found.numbers), None, None, None


class SparseMlp(trainable.Trainable):
    def __init__(self, module: Any, device: torch.device) -> None:
        super().__init__(module, device)
        self._pairs = list(zip(module.weights, module.biases, strict=True))
        self._packed = Weights([len(module.mean), *map(len, module.biases)])
        self._numbers = torch.from_numpy(self._packed.numbers).requires_grad_()

    def weights(self, inputs: Inputs) -> trainable.Weights:
        mean, gain = (self.module.get_buffer(name).numpy() for name in ("mean", "gain"))
        self._scaling = inputs.observations.base - mean, gain
        layers = [Layer(w.numpy(force=True), b.numpy(force=True)) for w, b in self._pairs]
        self._packed.fill(layers).fold(*self._scaling)
        return [self._numbers]

    def outputs(self, weights: trainable.Weights, inputs: Inputs, choices: Choices) -> torch.Tensor:
        return _Outputs.apply(weights[0], self._packed, inputs.observations, choices)  # type: ignore[no-untyped-call]

    def set_gradients(self, gradients: Sequence[Any]) -> None:
        found = Weights(self._packed.sizes, gradients[0].numpy())
        layers = found.fold(*self._scaling, passes.unfold).layers()
        for pair, layer in zip(self._pairs, layers, strict=True):
            for parameter, array in zip(pair, layer, strict=True):
                parameter.grad = torch.from_numpy(array) if parameter.requires_grad else None
