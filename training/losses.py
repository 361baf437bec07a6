"""The terms of the training loss."""

import numpy as np
import torch
from torch.nn import functional

from turncoat.training.network import CASES


class Choices:
    """A softmax over each row's legal actions alone, which are few of all the actions."""

    def __init__(
        self, outputs: torch.Tensor, masks: np.ndarray, advice: np.ndarray, trust: float | None
    ) -> None:
        """`outputs` are the actor's. With a `trust`, the advised action gets that and its own."""
        self._count = masks.shape[1]
        self._legal = np.flatnonzero(masks.view(bool))
        rows = self._legal // self._count
        self._rows, self._zeros = torch.from_numpy(rows), outputs.new_zeros(len(masks))
        # Each row of `outputs` has one more number than its mask: the actor's own trust.
        trusts = np.arange(len(masks)) * (self._count + 1) + self._count
        wanted = torch.from_numpy(np.concatenate([self._legal + rows, trusts]))
        logits, own_trust = torch.split(outputs.view(-1).gather(0, wanted), [len(rows), len(masks)])
        if trust is not None:
            logits = logits.index_add(0, self._places(advice), own_trust + trust)
        top = self._zeros.scatter_reduce(0, self._rows, logits.detach(), "amax", include_self=False)
        logits = logits - top.gather(0, self._rows)
        self._log_probs = logits - self._sums(logits.exp()).log().gather(0, self._rows)

    def _places(self, actions: np.ndarray) -> torch.Tensor:
        wanted = np.arange(len(actions)) * self._count + actions
        return torch.from_numpy(np.searchsorted(self._legal, wanted))

    def _sums(self, terms: torch.Tensor) -> torch.Tensor:
        return self._zeros.scatter_add(0, self._rows, terms)

    def log_prob(self, actions: np.ndarray) -> torch.Tensor:
        """Of one legal action in each row."""
        return self._log_probs.gather(0, self._places(actions))

    def entropy(self) -> torch.Tensor:
        return -self._sums(self._log_probs.exp() * self._log_probs)


def clipped_surrogate(ratio: torch.Tensor, advantages: torch.Tensor, clip: float) -> torch.Tensor:
    return -torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)


def true_case(outputs: torch.Tensor, cases: torch.Tensor) -> torch.Tensor:
    """The critic's value logit given where the traitor really sits, which no actor is told."""
    return outputs.gather(1, cases[:, None])[:, 0]


def value_loss(outputs: torch.Tensor, cases: torch.Tensor, returns: torch.Tensor) -> torch.Tensor:
    return functional.binary_cross_entropy_with_logits(true_case(outputs, cases), returns)


def belief_loss(outputs: torch.Tensor, cases: torch.Tensor) -> torch.Tensor:
    return functional.cross_entropy(outputs[:, CASES:], cases)
