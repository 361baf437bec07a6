"""One role's trained network, run without torch.

It has two towers, each a stack of linear layers with ReLUs between them, and both see only the
seat's observation.

- The actor gives a score for each action, then a *trust*. A guided network adds the trust to the
  score of the action that its guide, a rule-based bot, would take. A free-standing one ignores it.
- The critic gives a value logit for each *case*, then a belief logit for each. Case `k` is that the
  traitor sits `k` seats after this one, and the last case is that there is none.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from turncoat.core.compiler.native import call
from turncoat.core.engine import MAX_PLAYERS
from turncoat.core.records import Array, f32, i8, i64
from turncoat.core.rules import entry, splitmix
from turncoat.training.sparse import LANES, Sparse, aligned_zeros

NO_TRAITOR = MAX_PLAYERS
CASES = MAX_PLAYERS + 1


class Layer(NamedTuple):
    weights: np.ndarray
    bias: np.ndarray


class Tower:
    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = list(layers)
        self._padded = [_padded(layer) for layer in layers]

    def __call__(self, seen: Sparse) -> np.ndarray:
        for layer in self._padded[:-1]:
            seen = Sparse.of_positive(seen.times(*layer))
        return seen.times(*self._padded[-1])[:, : len(self.layers[-1].bias)]

    def __reduce__(self) -> tuple[type["Tower"], tuple[list[Layer]]]:
        return Tower, (self.layers,)


def _padded(layer: Layer) -> Layer:
    inputs, outputs = layer.weights.shape
    both = aligned_zeros(inputs + 1, math.ceil(outputs / LANES) * LANES)
    both[:-1, :outputs], both[-1, :outputs] = layer
    return Layer(both[:-1], both[-1])


class Network(NamedTuple):
    """`guide` names the baseline whose advice the actor leans on, if any."""

    actor: Tower
    critic: Tower
    guide: str | None

    def scores(self, seen: Sparse, advice: np.ndarray | None) -> np.ndarray:
        """Each action's logit, before masking. `advice` is the guide's action in each row."""
        outputs = self.actor(seen)
        if self.guide is not None:
            outputs[np.arange(len(outputs)), advice] += outputs[:, -1]
        return np.ascontiguousarray(outputs[:, :-1])


def moments(states: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """What `pick` draws its random numbers from: a row of three numbers for each game."""
    fields = [states[name][rows] for name in ("bot_seed", "seat", "decisions")]
    return np.stack(fields, axis=1).astype(np.int64)


@entry
def _pick(
    scores: Array[f32],
    masks: Array[i8],
    moments: Array[i64],
    sample: bool,
    actions: Array[i64],
    log_probs: Array[f32],
) -> None:
    count = len(masks) // max(len(actions), 1)
    for row in range(len(actions)):
        first, best = row * count, -1
        for place in range(first, first + count):
            if masks[place] and (best < 0 or scores[place] > scores[best]):
                best = place
        if best < 0:
            raise ValueError("there is no legal action to pick")
        whim = splitmix(splitmix(moments[3 * row], moments[3 * row + 1]), moments[3 * row + 2])
        total, chosen = 0.0, best
        for place in range(first, first + count):
            if masks[place]:
                # Keeping each action with its share of the weight so far samples in one pass.
                weight = math.exp(scores[place] - scores[best])
                total += weight
                if sample and splitmix(whim, place - first) / 2.0**63 * total < weight:
                    chosen = place
        actions[row] = chosen - first
        log_probs[row] = scores[chosen] - scores[best] - math.log(total)


def pick(
    scores: np.ndarray, masks: np.ndarray, when: np.ndarray, sample: bool
) -> tuple[np.ndarray, np.ndarray]:
    """A legal action for each row and its log-probability: drawn from the softmax, or its mode."""
    if scores.shape != masks.shape or when.shape != (len(masks), 3):
        raise ValueError(f"shapes differ: {scores.shape}, {masks.shape} and {when.shape}")
    actions, log_probs = np.empty(len(masks), np.int64), np.empty(len(masks), np.float32)
    call(_pick, scores.ravel(), masks.ravel(), when.ravel(), sample, actions, log_probs)
    return actions, log_probs
