"""The terms of the training loss."""

import numpy as np
import torch
from torch.nn import functional

from turncoat.agents.networks.mlp import CASES
from turncoat.agents.networks.sparse import OutputIndex


def clipped_surrogate(ratio: torch.Tensor, advantages: torch.Tensor, clip: float) -> torch.Tensor:
    return -torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)


def critic_outputs(cases: np.ndarray, beliefs: bool) -> OutputIndex:
    """The value logit given where the traitor really sits, which no actor is told; then beliefs."""
    columns = np.empty((len(cases), 1 + CASES * beliefs), np.int32)
    columns[:, 0], columns[:, 1:] = cases, np.arange(CASES, CASES + CASES * beliefs)
    return OutputIndex.of_table(columns)


def value_loss(outputs: torch.Tensor, returns: np.ndarray) -> torch.Tensor:
    return functional.binary_cross_entropy_with_logits(outputs[:, 0], torch.from_numpy(returns))


def belief_loss(outputs: torch.Tensor, cases: np.ndarray) -> torch.Tensor:
    # A softmax over six numbers is several times quicker down columns than along rows.
    return functional.cross_entropy(outputs.T[None, 1:], torch.from_numpy(cases).long()[None])
