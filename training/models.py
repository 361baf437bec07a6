"""The built-in networks, as plain torch modules. An actor is one, and a critic another.

Change them as you like. Each run checks whether the kernels still give their outputs, and if not,
it trains and plays the modules themselves. They are stored by their `weights` and `biases`.
"""

from collections.abc import Sequence

import torch
from torch import nn

from turncoat.agents.networks.gru import EMBEDDING
from turncoat.agents.networks.histories import TOKENS, VOCABULARY
from turncoat.agents.networks.modules import new_layers

SLOWEST_UNIT = 5.0
"""The largest first bias of an update gate. That unit starts with a memory of e^5 events."""


class Mlp(nn.Module):
    """Layers of these `widths`, the outputs' included, over standardised inputs."""

    mean: torch.Tensor
    gain: torch.Tensor

    def __init__(self, inputs: int, widths: Sequence[int]) -> None:
        super().__init__()
        self.weights, self.biases = new_layers([inputs, *widths])
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("gain", torch.ones(inputs))

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        *hidden, head = zip(self.weights, self.biases, strict=True)
        values = (observations - self.mean) * self.gain
        for weights, bias in hidden:
            values = torch.relu(values @ weights + bias)
        return values @ head[0] + head[1]


class RecurrentMlp(Mlp):
    """An MLP over the observation, and the state of a GRU that has read the seat's events."""

    def __init__(self, inputs: int, widths: Sequence[int], memory_size: int) -> None:
        super().__init__(inputs + memory_size, widths)
        self.memory_size = memory_size
        self.embedding = nn.EmbeddingBag(VOCABULARY, EMBEDDING, mode="sum")
        self.gru = nn.GRU(EMBEDDING, memory_size)
        with torch.no_grad():
            self.embedding.weight /= TOKENS**0.5
            # A game has hundreds of events, and with its usual biases a GRU forgets within a few.
            updating = self.get_parameter("gru.bias_hh_l0")[memory_size : 2 * memory_size]
            updating += torch.linspace(0, SLOWEST_UNIT, memory_size)

    def remember(self, events: torch.Tensor, memory: torch.Tensor) -> torch.Tensor:
        embedded = self.embedding(events.flatten(0, 1)).unflatten(0, events.shape[:2])
        return self.gru(embedded, memory[None])[0]

    def forward(self, observations: torch.Tensor, memory: torch.Tensor) -> torch.Tensor:  # type: ignore[override]
        return super().forward(torch.cat([observations, memory], dim=1))
