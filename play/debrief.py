"""What is told once a game is over: each seat's role and reasons, the deaths and the misdeeds."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from turncoat.core.engine import Role
from turncoat.core.events import unpack
from turncoat.core.guide import Fact, guide_of
from turncoat.core.state import State


class Moment(NamedTuple):
    """A misdeed, and the step at which its seat was about to commit it."""

    step: int
    seat: int
    kind: str
    text: str


def result(reward: float) -> str:
    return "wins" if reward == 1 else f"scores {reward:.2g}" if reward else "loses"


def verdicts(state: State) -> list[str]:
    guide = guide_of(state.game.narrator)
    return [guide.verdict(state.record, seat) for seat in range(state.game.players)]


def losses(state: State) -> list[Fact]:
    return guide_of(state.game.narrator).losses(unpack(state.packed_events()))


def misdeeds(states: Sequence[State]) -> list[Moment]:
    """`states` are a game as dealt and after each action."""
    guide, found = guide_of(states[0].game.narrator), []
    for step, (before, after) in enumerate(itertools.pairwise(states)):
        if misdeed := guide.misdeed(before.record, after.record, after.latest_events()):
            found.append(Moment(step, before.seat, *misdeed))
    return found


def debrief(states: Sequence[State], agents: Sequence[str]) -> Iterator[str]:
    """The same in lines of text."""
    last, traitor = states[-1], guide_of(states[-1].game.narrator).traitor
    seats = zip(last.roles(), last.rewards(), verdicts(last), strict=True)
    for seat, (role, reward, verdict) in enumerate(seats):
        who = ", ".join([*agents[seat : seat + 1], *[f"the {traitor}"] * (role == Role.TRAITOR)])
        yield f"Seat {seat}{f' ({who})' * bool(who)} {result(reward)}. {verdict}".rstrip()
    yield from (text for _, text in losses(last))
    for step, _, kind, text in misdeeds(states):
        yield f"{kind.capitalize()} at step {step}. {text}"
