"""One role's trained network, and the `mlp` kind, which runs without torch.

A network has two towers, and both see only what the seat knows.

- The actor gives a score for each action, then a *trust*. A guided network adds the trust to the
  score of the action that its guide, a rule-based bot, would take. A free-standing one ignores it.
- The critic gives a value logit for each case of `cases.py`, then a belief logit for each.
"""

import functools
import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple, Protocol

import numpy as np

from turncoat.agents.networks.histories import Histories
from turncoat.agents.networks.sparse import Sparse
from turncoat.agents.networks.stack import Layer, Stack
from turncoat.compiler.language import entry, part, rule, splitmix
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, f32, i8, i32, i64
from turncoat.compiler.simd import LANES
from turncoat.core.engine import MAX_PLAYERS

NO_TRAITOR = MAX_PLAYERS
CASES = MAX_PLAYERS + 1

Moment = Annotated[Array[i64], 3]
"""What a choice draws its random numbers from: a game's `bot_seed`, `seat` and `decisions`."""


class AnyTower(Protocol):
    """An actor or a critic with fixed weights.

    Attributes:
        remembers: Whether it reads `histories`.
        widths: Of its linear layers, the last included.
    """

    widths: list[int]

    @property
    def remembers(self) -> bool: ...

    def __call__(
        self, rows: Sparse, histories: Histories | None = None, masks: np.ndarray | None = None
    ) -> np.ndarray: ...

    def tensors(self, prefix: str) -> dict[str, np.ndarray]:
        """The weights, under their names in a policy file."""


class Tower:
    """Linear layers with ReLUs between them."""

    remembers = False

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers, self.widths = list(layers), [len(layer.bias) for layer in layers]

    def __call__(
        self, rows: Sparse, histories: Histories | None = None, masks: np.ndarray | None = None
    ) -> np.ndarray:
        return self.stack.outputs(rows)[:, : self.widths[-1]]

    def tensors(self, prefix: str) -> dict[str, np.ndarray]:
        return {
            f"{prefix}.{depth}.{part}": tensor
            for depth, layer in enumerate(self.layers)
            for part, tensor in layer._asdict().items()
        }

    @functools.cached_property
    def stack(self) -> Stack:
        *hidden, (weights, bias) = self.layers
        more = (0, -len(bias) % LANES)
        return Stack.of([*hidden, Layer(np.pad(weights, ((0, 0), more)), np.pad(bias, more))])

    def __reduce__(self) -> tuple[type["Tower"], tuple[list[Layer]]]:
        return Tower, (self.layers,)


class Network(NamedTuple):
    """An actor and a critic.

    Attributes:
        guide: The baseline whose advice the actor leans on, if any.
        team: Whether the critic learned the mean result of its role's seats, not the seat's own.
        believes: Whether its belief head was trained.
    """

    actor: AnyTower
    critic: AnyTower
    guide: str | None
    team: bool = False
    believes: bool = True

    def scores(
        self,
        observations: Sparse,
        masks: np.ndarray,
        advice: np.ndarray | None = None,
        histories: Histories | None = None,
    ) -> np.ndarray:
        """Each action's logit, before masking. `advice` is the guide's action in each row."""
        outputs = self.actor(observations, histories, masks)
        if self.guide is not None and advice is not None:
            outputs[np.arange(len(outputs)), advice] += outputs[:, -1]
        return np.ascontiguousarray(outputs[:, :-1])


def chances(logits: np.ndarray) -> np.ndarray:
    """The logistic function, in a form that cannot overflow."""
    return (1 + np.tanh(logits.astype(np.float64) / 2)) / 2


def moments(states: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The `Moment` of each of these games."""
    fields = [states[name][rows] for name in ("bot_seed", "seat", "decisions")]
    return np.stack(fields, axis=1).astype(np.int64)


@rule
def draw(
    scores: Array[f32], actions: Array[i32], moment: Array[i64], sample: bool
) -> tuple[int, float]:
    """One of the legal `actions` and its log-probability: drawn from the softmax, or its mode."""
    best = 0
    for place in range(1, len(actions)):
        if scores[place] > scores[best]:
            best = place
    bits = splitmix(splitmix(moment[0], moment[1]), moment[2])
    total, chosen = 0.0, best
    for place, action in enumerate(actions):
        # Keeping each action with its share of the weight so far samples in one pass.
        weight = math.exp(scores[place] - scores[best])
        total += weight
        if sample and splitmix(bits, action) / 2.0**63 * total < weight:
            chosen = place
    return actions[chosen], scores[chosen] - scores[best] - math.log(total)


@entry
def _pick(
    scores: Array[f32],
    masks: Array[i8],
    moments: Array[Moment],
    sample: bool,
    legal: Array[i32],
    legal_scores: Array[f32],
    actions: Array[i64],
) -> None:
    for row, moment in enumerate(moments):
        first, count = row * len(legal), 0
        for action in range(len(legal)):
            legal[count], legal_scores[count] = action, scores[first + action]
            count += masks[first + action] != 0
        if not count:
            raise ValueError("there is no legal action to pick")
        actions[row] = draw(legal_scores, part(legal, 0, count), moment, sample)[0]


def pick(scores: np.ndarray, masks: np.ndarray, when: np.ndarray, sample: bool) -> np.ndarray:
    """`draw` for each row of scores."""
    if scores.shape != masks.shape or when.shape != (len(masks), 3):
        raise ValueError(f"shapes differ: {scores.shape}, {masks.shape} and {when.shape}")
    actions = np.empty(len(masks), np.int64)
    spare = (np.empty(masks.shape[1], kind) for kind in (np.int32, np.float32))
    call(_pick, scores.ravel(), masks.ravel(), when, sample, *spare, actions)
    return actions
