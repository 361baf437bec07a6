"""A softmax over each row's legal actions alone, which are few of all the actions."""

import math
from typing import Any

import numpy as np
import torch

from turncoat.agents.networks.sparse import OutputIndex
from turncoat.compiler.language import entry
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, f32, i32, i64
from turncoat.training.networks.actor_kernels import Decision


@entry
def _softmax(
    bounds: Array[i64],
    columns: Array[i32],
    decisions: Array[Decision],
    trusting: bool,
    trust: float,
    logits: Array[f32],
    odds: Array[f32],
    taken: Array[f32],
    advised: Array[f32],
    entropy: Array[f32],
) -> None:
    """Turns `logits` into log-probabilities."""
    for row, decision in enumerate(decisions):
        first, last = bounds[row], bounds[row + 1] - 1
        bonus, top = trust + logits[last] if trusting else 0.0, -math.inf
        for place in range(first, last):
            logits[place] += bonus if columns[place] == decision.advice else 0.0
            top = max(top, logits[place])
        total = 0.0
        for place in range(first, last):
            odds[place] = math.exp(logits[place] - top)
            total += odds[place]
        shift, share, spread, own, guides = top + math.log(total), 1 / total, 0.0, 0.0, 0.0
        for place in range(first, last):
            log_prob, chance = logits[place] - shift, odds[place] * share
            logits[place], odds[place] = log_prob, chance
            spread -= chance * log_prob
            own = log_prob if columns[place] == decision.action else own
            guides = log_prob if columns[place] == decision.advice else guides
        taken[row], advised[row], entropy[row] = own, guides, spread


@entry
def _gradients(
    bounds: Array[i64],
    columns: Array[i32],
    decisions: Array[Decision],
    trusting: bool,
    log_probs: Array[f32],
    odds: Array[f32],
    entropy: Array[f32],
    by_taken: Array[f32],
    by_advised: Array[f32],
    by_entropy: Array[f32],
    out: Array[f32],
) -> None:
    for row, decision in enumerate(decisions):
        last, by_trust = bounds[row + 1] - 1, 0.0
        for place in range(bounds[row], last):
            gradient = by_taken[row] * ((columns[place] == decision.action) - odds[place])
            gradient += by_advised[row] * ((columns[place] == decision.advice) - odds[place])
            gradient -= by_entropy[row] * odds[place] * (log_probs[place] + entropy[row])
            out[place] = gradient
            by_trust = gradient if trusting and columns[place] == decision.advice else by_trust
        out[last] = by_trust


class _Choices(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        outputs: torch.Tensor,
        legal: OutputIndex,
        decisions: np.ndarray,
        trust: float | None,
    ) -> Any:
        known, logits = (*legal, decisions, trust is not None), outputs.detach().numpy().copy()
        odds, results = np.empty_like(logits), np.empty((3, len(decisions)), np.float32)
        call(_softmax, *known, trust or 0.0, logits, odds, *results)
        context.known, context.size = (*known, logits, odds, results[-1].copy()), len(logits)
        return tuple(map(torch.from_numpy, results))

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> Any:
        out = np.empty(context.size, np.float32)
        call(_gradients, *context.known, *(each.contiguous().numpy() for each in gradients), out)
        return torch.from_numpy(out), None, None, None


def choices(
    outputs: torch.Tensor, legal: OutputIndex, decisions: np.ndarray, trust: float | None
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The log-probabilities of each decision's action and of its advice, and its entropy.

    `outputs` are the actor's for `Experience.legal`. With a `trust`, the advised action gets that
    and the actor's own.
    """
    if outputs.shape != legal.columns.shape or len(legal.bounds) != len(decisions) + 1:
        raise ValueError("expected an output for each legal action of each decision")
    return _Choices.apply(outputs, legal, decisions, trust)  # type: ignore[no-untyped-call]
