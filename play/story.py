"""A game as the lines that a seat reads, and their summary."""

from collections.abc import Sequence
from typing import NamedTuple

from turncoat.core.events import Event, SeenEvent
from turncoat.core.guide import guide_of
from turncoat.core.spec import GameSpec
from turncoat.core.state import State, View


class Line(NamedTuple):
    """One sentence of a game's story.

    Attributes:
        event: What it tells of, if it is one event.
        quote: A player's own words, if the sentence quotes them. Show them apart from the game's.
    """

    actor: int
    sentence: str
    notable: bool = False
    event: SeenEvent | None = None
    quote: str = ""


def narrated(game: GameSpec, events: Sequence[Event], seats: int) -> list[Line]:
    """What one of a set of seats saw of some events."""
    narrator, lines = game.narrator, []
    for e in events:
        if e.seen_by & seats and (sentence := narrator.event(e)):
            seen = SeenEvent(e.kind, e.seat, e.a, e.b, e.c, e.d)
            lines.append(Line(e.seat, sentence, guide_of(narrator).is_notable(e), seen))
    return lines


def spoken(state: State) -> list[Line]:
    """What was said with the step that led to a state."""
    latest = (each for each in state.remarks[-1:] if each.step == state.record.decisions - 1)
    return [Line(each.seat, each.quoted(), quote=each.say) for each in latest if each.say]


def told(state: State, seats: int) -> list[Line]:
    """What one of a set of seats heard and saw of the step that led to a state."""
    return spoken(state) + narrated(state.game, state.latest_events(), seats)


def summed_up(view: View, lines: Sequence[Line]) -> list[Line]:
    """What mattered in the lines that led to a view, and then all that was said."""
    events = [line.event for line in lines if line.event]
    facts = [Line(*fact) for fact in guide_of(view.game.narrator).recap(view.record, events)]
    return (facts or [line for line in lines if line.notable]) + [
        each for each in lines if each.quote
    ]
