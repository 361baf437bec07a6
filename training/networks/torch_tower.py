"""The plain back end: any torch module, on any device."""

import numpy as np
import torch
from torch import nn

from turncoat.training.networks.choices import ABSENT, MASKED, Choices
from turncoat.training.networks.inputs import Inputs
from turncoat.training.networks.sparse_input import SparseInput
from turncoat.training.networks.trainable import Trainable

ROWS_AT_ONCE = 2048


class TorchTower(Trainable):
    """With `sparse`, the module is given its observations as a `SparseInput`."""

    def __init__(self, module: nn.Module, device: torch.device, sparse: bool = False) -> None:
        super().__init__(module.to(device))
        self.device, self._sparse = device, sparse

    def outputs(self, inputs: Inputs) -> torch.Tensor:
        """All of them, for each row."""
        if self._sparse:
            return self.module(SparseInput(inputs.observations))
        arrays = inputs.observations.dense(), *(inputs.events.padded() if inputs.events else ())
        return self.module(*map(self._tensor, arrays))

    def forward(self, inputs: Inputs, choices: Choices) -> torch.Tensor:
        self.module.train()
        columns = self._tensor(choices.padded(choices.index.columns, ABSENT)).long()
        outputs = self.outputs(inputs).gather(1, columns.clamp(min=0))
        return outputs.masked_fill(columns == ABSENT, MASKED)

    @torch.no_grad()
    def estimate(self, inputs: Inputs, outputs: np.ndarray) -> torch.Tensor:
        self.module.eval()
        columns = self._tensor(outputs.astype(np.int64))[:, None]
        parts = [slice(top, top + ROWS_AT_ONCE) for top in range(0, len(outputs), ROWS_AT_ONCE)]
        found = [self.outputs(inputs.rows(part)).gather(1, columns[part]) for part in parts]
        return torch.cat(found)[:, 0]

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)
