"""A module in training: its optimiser, its outputs at many decisions, and their gradient."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from turncoat.agents.networks.modules import arrays_of, memory_size, remembered, run
from turncoat.agents.networks.sparse import Sparse
from turncoat.core.cores import Cores
from turncoat.training.experience import MASKED, Choices, Inputs
from turncoat.training.losses import Terms

Arrays = dict[str, np.ndarray]
Weights = Sequence[torch.Tensor]

_ABSENT = -1


class Trainable:
    """The plain back end: any module, on any device. `sparse` has the others.

    Attributes:
        reader: For a `ModuleTower` that is to read its rows as this does.
    """

    reader: Any = None

    def __init__(self, module: nn.Module, device: torch.device) -> None:
        self.module, self.device = module.to(device), device
        self.parameters = [each for each in module.parameters() if each.requires_grad]

    def read(self, rows: Sparse) -> torch.Tensor:
        return self.tensor(rows.dense())

    @functools.cached_property
    def optimizer(self) -> torch.optim.Optimizer:
        fused = self.device.type in ("cpu", "cuda")
        return torch.optim.Adam(self.module.parameters(), betas=(0.9, 0.99), fused=fused)

    def tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)

    def weights(self, inputs: Inputs) -> Weights:
        """What `outputs` reads, made once for all the shards of a step."""
        return self.parameters

    def outputs(self, weights: Weights, inputs: Inputs, choices: Choices) -> torch.Tensor:
        """The table of these outputs, with `MASKED` in its empty cells."""
        return self.chosen(self.run(inputs), choices)

    def run(self, inputs: Inputs, masks: torch.Tensor | None = None) -> Any:
        """All that the module gives."""
        memory = []
        if inputs.events and (size := memory_size(self.module)):
            events, seen, sequences = map(self.tensor, inputs.events.padded())
            blank = torch.zeros(events.shape[1], size, device=self.device)
            memory = [remembered(self.module, events, blank, seen, sequences)]
        return run(self.module, self.read(inputs.observations), masks, *memory)

    def chosen(self, outputs: torch.Tensor, choices: Choices) -> torch.Tensor:
        columns = self.tensor(choices.padded(choices.index.columns, _ABSENT)).long()
        table = outputs.gather(1, columns.clamp(0, outputs.shape[1] - 1))
        return table.masked_fill(columns == _ABSENT, MASKED)

    def backward(
        self,
        inputs: Inputs,
        loss: Callable[[Weights, np.ndarray], Terms],
        shards: Sequence[np.ndarray],
        shares: Sequence[float],
        cores: Cores,
    ) -> dict[str, float]:
        """Set the parameters' gradients from a loss that is a weighted mean over `shards` of rows.

        The shards are added in order, so the sum is the same on any number of cores.
        """
        weights = self.weights(inputs)

        def of_shard(place: int) -> tuple[Sequence[torch.Tensor | None], dict[str, float]]:
            terms, share = loss(weights, shards[place]), shares[place]
            gradients = torch.autograd.grad(terms["loss"] * share, weights, allow_unused=True)
            return gradients, {name: term.item() * share for name, term in terms.items()}

        gradients, figures = zip(*cores.map(of_shard, range(len(shards))), strict=True)
        self.set_gradients([_added(parts) for parts in zip(*gradients, strict=True)])
        return {name: sum(each.get(name, 0) for each in figures) for name in figures[0]}

    def set_gradients(self, gradients: Sequence[Any]) -> None:
        """From those of `weights`, which may share memory or be laid out unlike them."""
        for own, gradient in zip(self.parameters, gradients, strict=True):
            own.grad = None if gradient is None else torch.empty_like(own).copy_(gradient)

    def tensors(self) -> Arrays:
        """A copy of the module's state, and of the optimiser's as `PARAMETER/exp_avg` and so on."""
        state = dict(self.module.state_dict())
        for name, parameter in self.module.named_parameters():
            state |= {f"{name}/{k}": v for k, v in self.optimizer.state.get(parameter, {}).items()}
        return arrays_of(state)

    def restore(self, tensors: Mapping[str, np.ndarray]) -> None:
        """Raises `KeyError` for a missing or unknown tensor, and `ValueError` for a wrong shape."""
        likes, places = self.module.state_dict(), dict(self.module.named_parameters())
        moments: dict[int, dict[str, torch.Tensor]] = {}
        for name in [*likes, *tensors]:
            owner, _, key = name.partition("/")
            shape = () if key == "step" else tuple(likes[owner].shape)
            if tensors[name].shape != shape:
                raise ValueError(f"{name} has shape {tensors[name].shape}, not {shape}")
            if key:
                moments.setdefault([*places].index(owner), {})[key] = torch.tensor(tensors[name])
        self.module.load_state_dict({name: torch.tensor(tensors[name]) for name in likes})
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})


def _added(parts: Sequence[torch.Tensor | None]) -> torch.Tensor | None:
    dense = [part.to_dense() for part in parts if part is not None]
    return functools.reduce(torch.add, dense) if dense else None
