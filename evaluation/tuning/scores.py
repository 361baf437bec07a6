"""What the tuner maximises: a role's result, and a little for how near a lost game came."""

import numpy as np

from turncoat.compiler.language import entry, local
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, f64
from turncoat.core.batch import Batch, share
from turncoat.dead_of_winter.bots.weights import Weights, set_weights
from turncoat.dead_of_winter.bots.wishes import effort_left
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.state import State

PROGRESS, MORALE = 0.5, 0.02


@entry
def main_progress(states: Array[State], content: Content, out: Array[f64]) -> None:
    """From 0 to 1, by the effort that `expert` thinks the main objective would still take."""
    weights = local(Weights)
    set_weights(weights)
    for row, state in enumerate(states):
        out[row] = 1 / (1 + effort_left(state, content, weights) / 2)


def scores(batch: Batch, seats: np.ndarray, colony: float) -> tuple[np.ndarray, np.ndarray]:
    """The share of `seats` that won each game, and a score with `colony` of it for the colony.

    Both are NaN for a game that was forfeited.
    """
    wins = np.where(batch.forfeited, np.nan, share(batch.rewards(), seats))
    common, finished = np.empty(batch.size), np.flatnonzero(~batch.forfeited)
    call(main_progress, batch.states, batch.game.content, common)
    summaries = batch.summaries(finished)
    common[finished] = (
        summaries["colony"] + PROGRESS * common[finished] + MORALE * summaries["morale"]
    )
    return wins, (1 - colony) * wins + colony * common
