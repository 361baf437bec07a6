"""What the bots believe of every seat, from the very rules by which they accuse and vote."""

import functools

import numpy as np

from turncoat.compiler.native import call
from turncoat.compiler.records import from_bytes
from turncoat.dead_of_winter.bots.suspicion import guilt
from turncoat.dead_of_winter.bots.veteran.evidence import CASES, believe
from turncoat.dead_of_winter.bots.veteran.plans import plan_for
from turncoat.dead_of_winter.bots.veteran.traits import Style
from turncoat.dead_of_winter.bots.weights import Weights, set_weights
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.state import State


def suspicion(view: State, content: Content, seat: int, bot: str, style: Style) -> list[float]:
    """A betrayer who is in view, its own self included, is certain."""
    seats = range(view.players)
    shown = [float(view.seats[other].secrets.betrayer) for other in seats]
    if any(shown) or view.done or content.cooperative:
        return shown
    if bot == "veteran":
        chances = np.zeros(CASES)
        call(believe, view, content, style.loyal[plan_for(view, content)], seat, chances)
        return chances[: view.players].tolist()
    deciding = from_bytes(State, view)
    deciding.seat = seat
    return [guilt(deciding, content, _experts_weights(), other) for other in seats]


@functools.cache
def _experts_weights() -> Weights:
    set_weights(weights := Weights())
    return weights
