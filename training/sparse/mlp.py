"""The fast back end, for `models.Mlp` on a CPU. The module keeps the weights, and gets gradients.

Each step packs them into one array, with the standardising folded into the first layer, so that
the inputs stay sparse.
"""

from typing import Any

import torch

from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.networks.stack import Layer
from turncoat.training import trainable
from turncoat.training.experience import MASKED, Choices, Inputs
from turncoat.training.sparse import passes
from turncoat.training.sparse.weights import Weights


class _Packed(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, scaling: Any, *parameters: torch.Tensor) -> Any:
        arrays = [each.detach().numpy() for each in parameters]
        weights = Weights.of(list(map(Layer, arrays[::2], arrays[1::2]))).fold(*scaling)
        context.sizes, context.scaling = weights.sizes, scaling
        return torch.from_numpy(weights.numbers)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> Any:
        found = Weights(context.sizes, gradients[0].numpy()).fold(*context.scaling, passes.unfold)
        return None, *(torch.from_numpy(array) for layer in found.layers() for array in layer)


class _Outputs(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, numbers: torch.Tensor, sizes: list[int], rows: Sparse, choices: Choices
    ) -> Any:
        context.weights = weights = Weights(sizes, numbers.detach().numpy())
        room = weights.stack.room(len(rows.starts) if numbers.requires_grad else 1)
        context.rows, context.choices = (rows, choices.index, room), choices
        return torch.from_numpy(choices.padded(weights.forward(*context.rows), MASKED))

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> Any:
        given = context.choices.unpadded(gradients[0].numpy())
        found = context.weights.backward(*context.rows, given)
        return torch.from_numpy(found.numbers), None, None, None


class SparseMlp(trainable.Trainable):
    def __init__(self, module: Any, device: torch.device) -> None:
        super().__init__(module, device)
        self._scaling = module.mean.numpy(), module.gain.numpy()
        self._sizes = [len(module.mean), *map(len, module.biases)]
        layers = zip(module.weights, module.biases, strict=True)
        self._parameters = [parameter for layer in layers for parameter in layer]

    def weights(self, inputs: Inputs) -> trainable.Weights:
        scaling = inputs.observations.base - self._scaling[0], self._scaling[1]
        return [_Packed.apply(scaling, *self._parameters)]  # type: ignore[no-untyped-call]

    def outputs(self, weights: trainable.Weights, inputs: Inputs, choices: Choices) -> torch.Tensor:
        return _Outputs.apply(weights[0], self._sizes, inputs.observations, choices)  # type: ignore[no-untyped-call]
