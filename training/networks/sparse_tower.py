"""The fast back end, for an MLP on a CPU. It gives the outputs and gradients of `modules.Mlp`.

Standardising is folded into the first layer's weights, so that the inputs stay sparse. All the
weights are one tensor, because a step's cost in torch is mostly a cost for each tensor.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import nn

from turncoat.agents.networks.extractor import arrays_of
from turncoat.agents.networks.sparse import OutputIndex, Sparse
from turncoat.training.networks.choices import MASKED, Choices
from turncoat.training.networks.inputs import Inputs
from turncoat.training.networks.layers import layers_in, named
from turncoat.training.networks.modules import Mlp
from turncoat.training.networks.trainable import Arrays, Trainable
from turncoat.training.networks.weights import Weights

_ALL = "numbers"


class _Packed(nn.Module):
    """An `Mlp`'s tensors, with its layers as the `numbers` of a `Weights`."""

    mean: torch.Tensor
    gain: torch.Tensor

    def __init__(self, mlp: Mlp) -> None:
        super().__init__()
        weights = Weights.of(layers_in(arrays_of(mlp.state_dict())))
        self.sizes, self.numbers = weights.sizes, nn.Parameter(torch.from_numpy(weights.numbers))
        self.register_buffer("mean", mlp.mean.clone())
        self.register_buffer("gain", mlp.gain.clone())

    def scaling(self, observations: Sparse) -> tuple[np.ndarray, np.ndarray]:
        return observations.base - self.mean.numpy(), self.gain.numpy()

    def folded(self, observations: Sparse) -> Weights:
        """Weights for the rows' terms alone."""
        weights = Weights(self.sizes, self.numbers.detach().numpy())
        return weights.folded(*self.scaling(observations))


class _Outputs(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, numbers: torch.Tensor, packed: _Packed, observations: Sparse, choices: Choices
    ) -> Any:
        context.weights = weights = packed.folded(observations)
        context.rows = observations, choices.index, weights.stack.room(len(observations.starts))
        context.scaling, context.choices = packed.scaling(observations), choices
        return torch.from_numpy(choices.padded(weights.forward(*context.rows), MASKED))

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> Any:
        given = context.choices.unpadded(gradients[0].numpy())
        found = context.weights.backward(*context.rows, given)
        found.unfold(*context.scaling)
        return torch.from_numpy(found.numbers), None, None, None


class SparseTower(Trainable):
    module: _Packed

    def __init__(self, mlp: Mlp) -> None:
        super().__init__(_Packed(mlp))

    def forward(self, inputs: Inputs, choices: Choices) -> torch.Tensor:
        return _Outputs.apply(self.module.numbers, self.module, inputs.observations, choices)  # type: ignore[no-untyped-call]

    def estimate(self, inputs: Inputs, outputs: np.ndarray) -> torch.Tensor:
        weights, index = (
            self.module.folded(inputs.observations),
            OutputIndex.of_table(outputs[:, None]),
        )
        return torch.from_numpy(weights.forward(inputs.observations, index, weights.stack.room()))

    def _hidden(self, tensors: Mapping[str, torch.Tensor]) -> list[torch.Tensor]:
        layers = Weights(self.module.sizes, tensors[_ALL].detach().numpy()).stack.views()
        return [torch.from_numpy(layer.weights) for layer in layers]

    def _by_layer(self, tensors: Arrays) -> Arrays:
        found = {name: array for name, array in tensors.items() if not name.startswith(_ALL)}
        for name in tensors.keys() - found:
            suffix, array = name.removeprefix(_ALL), tensors[name]
            layers = named(
                Weights(self.module.sizes, array if array.ndim else None).layers(), suffix
            )
            found |= layers if array.ndim else dict.fromkeys(layers, array)
        return found

    def _as_held(self, tensors: Mapping[str, np.ndarray]) -> Mapping[str, np.ndarray]:
        held = {name: tensors[name] for name in ("mean", "gain")}
        for name, array in tensors.items():
            if (suffix := name.removeprefix("biases.0")) != name:
                whole = Weights.of(layers_in(tensors, suffix)).numbers if array.ndim else array
                held[_ALL + suffix] = whole
        return held
