"""The losses, in plain torch. Every network and both back ends train on these."""

from typing import NamedTuple

import torch
from torch.nn import functional

Terms = dict[str, torch.Tensor]
"""Numbers to log. `loss` is the one that is minimised."""


class Minibatch(NamedTuple):
    """An entry for each decision. An action is given as its column in that decision's logits.

    Attributes:
        actions: What the actor did.
        advice: What the teacher would have done, if it was asked.
        log_probs: Of the actions, when they were taken.
        advantages: Standardised over the update.
        weights: They sum to 1, and correct for decisions that were left out at random.
    """

    actions: torch.Tensor
    advice: torch.Tensor
    log_probs: torch.Tensor
    advantages: torch.Tensor
    weights: torch.Tensor


class Decisions(NamedTuple):
    """What an `ActorCritic`'s own loss is given, with a row for each of `forward`'s.

    Attributes:
        actions: By their numbers in the game.
        returns: The targets of its values.
        traitors: 1 where a traitor really sits, clockwise from the seat, for five seats.
    """

    observations: torch.Tensor
    action_masks: torch.Tensor
    actions: torch.Tensor
    advantages: torch.Tensor
    returns: torch.Tensor
    traitors: torch.Tensor


def ppo_loss(
    logits: torch.Tensor, batch: Minibatch, clip_range: float, entropy_weight: float
) -> Terms:
    """PPO's clipped surrogate, with an entropy bonus.

    Each row of `logits` holds a decision's legal actions. Any other column is masked by a very
    negative number, so that it has no probability and no gradient.
    """
    log_probs = logits.log_softmax(dim=1)
    entropy = -(logits.softmax(dim=1) * log_probs).sum(dim=1) @ batch.weights

    log_ratio = log_probs.gather(1, batch.actions[:, None])[:, 0] - batch.log_probs
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - clip_range, 1 + clip_range)
    gains = torch.minimum(ratio * batch.advantages, clipped * batch.advantages)
    policy_loss = -gains @ batch.weights

    return {
        "loss": policy_loss - entropy_weight * entropy,
        "policy_loss": policy_loss,
        "entropy": entropy,
        "approx_kl": (ratio - 1 - log_ratio).detach() @ batch.weights,
        "clip_fraction": (ratio != clipped).float() @ batch.weights,
    }


def imitation_loss(logits: torch.Tensor, batch: Minibatch) -> torch.Tensor:
    return functional.cross_entropy(logits, batch.advice, reduction="none") @ batch.weights


def distillation_loss(logits: torch.Tensor, wanted: torch.Tensor, batch: Minibatch) -> torch.Tensor:
    """The cross-entropy to the policy whose logits are `wanted`."""
    return -(wanted.softmax(dim=1) * logits.log_softmax(dim=1)).sum(dim=1) @ batch.weights


def value_loss(logits: torch.Tensor, returns: torch.Tensor) -> torch.Tensor:
    """Rewards run from 0 to 1, so a value is a probability."""
    return functional.binary_cross_entropy_with_logits(logits, returns)


def belief_loss(logits: torch.Tensor, cases: torch.Tensor) -> torch.Tensor:
    """`cases` say where the traitors really sit."""
    # A softmax over a few numbers is several times quicker down columns than along rows.
    return functional.cross_entropy(logits.T[None], cases[None])
