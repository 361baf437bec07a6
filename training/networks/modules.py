"""The built-in networks, as plain torch modules. `agents/networks` plays them without torch."""

from collections.abc import Sequence

import torch
from torch import nn

from turncoat.agents.networks.extractor import Layers
from turncoat.agents.networks.gru import EMBEDDING
from turncoat.agents.networks.histories import TOKENS, VOCABULARY

SLOWEST_UNIT = 5.0
"""The largest first bias of an update gate. That unit starts with a memory of e^5 events."""


class Mlp(Layers):
    """Layers over standardised inputs. `sizes` are the inputs', and then each layer's."""

    mean: torch.Tensor
    gain: torch.Tensor

    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__(sizes)
        self.register_buffer("mean", torch.zeros(sizes[0]))
        self.register_buffer("gain", torch.ones(sizes[0]))

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return super().forward((values - self.mean).mul_(self.gain))


class RecurrentMlp(Mlp):
    """An MLP over the observation, and the state of a GRU that has read the seat's events."""

    def __init__(self, sizes: Sequence[int], memory: int) -> None:
        super().__init__([sizes[0] + memory, *sizes[1:]])
        self.embedding = nn.EmbeddingBag(VOCABULARY, EMBEDDING, mode="sum")
        self.gru = nn.GRU(EMBEDDING, memory)
        with torch.no_grad():
            self.embedding.weight /= TOKENS**0.5
            # A game has hundreds of events, and with its usual biases a GRU forgets within a few.
            updating = self.get_parameter("gru.bias_hh_l0")[memory : 2 * memory]
            updating += torch.linspace(0, SLOWEST_UNIT, memory)

    def forward(  # type: ignore[override]
        self,
        values: torch.Tensor,
        tokens: torch.Tensor,
        sequences: torch.Tensor,
        seen: torch.Tensor,
    ) -> torch.Tensor:
        """Row `r` has seen the first `seen[r]` events of `tokens[:, sequences[r]]`."""
        longest, count, _ = tokens.shape
        events = self.embedding(tokens.flatten(0, 1)).view(longest, count, EMBEDDING)
        states = self.gru(events)[0]
        states = torch.cat([torch.zeros_like(states[:1]), states]).flatten(0, 1)
        memory = states.index_select(0, seen * count + sequences)
        return super().forward(torch.cat([values, memory], dim=1))
