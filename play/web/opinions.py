"""What an agent makes of a game, read only where a policy was trained to hold.

A critic learns from the decisions of its own seat that have more than one answer. Anywhere else its
output is a guess, which differs from seat to seat and points at the wrong moments.
"""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from turncoat.agents.names import playable_roles
from turncoat.agents.policy import Inspection
from turncoat.agents.suspicion import suspicion_of
from turncoat.core.engine import Role
from turncoat.core.events import EVERYONE
from turncoat.core.game import Game
from turncoat.core.guide import guide_of
from turncoat.core.social import social_of
from turncoat.core.state import State, View
from turncoat.play.story import summed_up, told
from turncoat.play.web.frames import Json

MOST_TURNING_POINTS = 5
LEAST_CHANGE = 0.02
MOST_EVENTS = 3

Readings = dict[int, Inspection]
Beliefs = dict[int, list[float]]


class Curve(NamedTuple):
    """Shares from 0 to 1 by step.

    Attributes:
        seat: Gives it its colour.
        reader: The seat whose view it is read from, or `None` for whoever decides.
        suspect: The seat that it is a suspicion of, if any.
    """

    name: str
    seat: int | None
    reader: int | None
    points: dict[int, float]
    suspect: int | None = None


class Change(NamedTuple):
    """From a curve's reading at one step to its next."""

    by: float
    start: int
    end: int
    curve: Curve


def objection(policy: Any, state: State, seat: int) -> str:
    """Why a policy has no opinion from a seat, if it has none."""
    role = state.roles()[seat]
    if role in playable_roles(policy, cast(Game, state.game)):
        return ""
    name = guide_of(state.game.narrator).traitor if role == Role.TRAITOR else "loyal"
    return f"This policy was not trained for the {name} role, which player {seat} has."


def odds(policy: Any, view: View) -> dict[int, float]:
    """The policy's probability of each legal action."""
    probabilities = policy.inspect(view).probabilities
    return {action: round(float(probabilities[action]), 4) for action in view.legal_actions}


def trace(
    states: Sequence[State], actions: Sequence[int], seat: int, policy: Any, sparing: bool = False
) -> Json:
    """The charts and turning points from one seat, or in a cooperative game from whoever decides.

    `value` and `suspicion` hold the latest reading at each step. An agent that is no policy has
    only a suspicion, and if `sparing` it is asked for that once a round.
    """
    game, seat = states[0].game, states[0].view(seat).seat
    reader = None if game.cooperative else seat

    @functools.cache
    def beliefs(of: int) -> Beliefs:
        steps = _choices(states, of, policy)
        if sparing:
            round_of = social_of(game.narrator).round
            steps = list({round_of(states[step].record): step for step in steps}.values())
        read = ((step, suspicion_of(policy, states[step].view())) for step in steps)
        return {step: each.round(3).tolist() for step, each in read if each is not None}

    steps = _choices(states, reader, policy) if hasattr(policy, "inspect") else []
    readings = {step: policy.inspect(states[step].view()) for step in steps}
    title, value = _value(states, reader, readings)
    charts = {"value": (title, [value])}
    if reader is not None:
        charts["suspicion"] = _suspicion(states[0].roles(), reader, beliefs)
    charts = {kind: chart for kind, chart in charts.items() if any(c.points for c in chart[1])}
    suspicions = {step: reading.suspicion.round(3).tolist() for step, reading in readings.items()}
    return {
        "value": _held(value.points, len(states)),
        "suspicion": _held(suspicions, len(states)),
        "note": objection(policy, states[0], seat),
        "traitors": [role == Role.TRAITOR for role in states[0].roles()],
        "charts": [
            {
                "kind": kind,
                "title": title,
                "curves": [c._asdict() | {"points": list(c.points.items())} for c in curves],
                "turning_points": _turning_points(states, actions, curves),
            }
            for kind, (title, curves) in charts.items()
        ],
    }


def _choices(states: Sequence[State], seat: int | None, policy: Any) -> list[int]:
    if seat is not None and objection(policy, states[0], seat):
        return []
    own = (step for step, state in enumerate(states) if seat in (None, state.seat))
    return [step for step in own if len(states[step].legal_actions()) > 1]


def _value(states: Sequence[State], seat: int | None, readings: Readings) -> tuple[str, Curve]:
    """The curve ends at the result that it was predicting."""
    last, roles = states[-1], states[-1].roles()
    seats, title = [seat or 0], f"Player {seat}'s chance of winning"
    if seat is None:
        title = "The team's chance of winning"
    elif roles.count(roles[seat]) > 1 and any(reading.team for reading in readings.values()):
        seats = [other for other, role in enumerate(roles) if role == roles[seat]]
        side = guide_of(last.game.narrator).traitor if roles[seat] == Role.TRAITOR else "loyal"
        title = f"Share of {side} players to win, as player {seat} expects"
    points = {step: round(reading.value, 3) for step, reading in readings.items()}
    if last.done and points:
        points[len(states) - 1] = round(float(np.mean(np.array(last.rewards())[seats])), 3)
    return title, Curve("", seat, seat, points)


def _suspicion(
    roles: Sequence[int], seat: int, beliefs: Callable[[int], Beliefs]
) -> tuple[str, list[Curve]]:
    """Whom a loyal seat suspects. A traitor knows, so for one it is how far the others see it."""

    def curve(of: int, by: int, named: int) -> Curve:
        points = {step: shares[of] for step, shares in beliefs(by).items()}
        return Curve(f"P{named}", named, by, points, of)

    if roles[seat] == Role.LOYAL:
        others = [other for other in range(len(roles)) if other != seat]
        return f"Whom player {seat} suspects", [curve(other, seat, other) for other in others]
    loyal = [other for other, role in enumerate(roles) if role == Role.LOYAL]
    return f"Who suspects player {seat}", [curve(seat, other, other) for other in loyal]


def _held(points: dict[int, Any], steps: int) -> list[Any]:
    """The latest point at each step, and before the first that one."""
    latest = next(iter(points.values()), None)
    return [latest := points.get(step, latest) for step in range(steps)]


def _turning_points(
    states: Sequence[State], actions: Sequence[int], curves: Sequence[Curve]
) -> list[Json]:
    """The largest changes from one reading to the next, always with the largest rise and fall."""
    changes = [
        Change(curve.points[end] - curve.points[start], start, end, curve)
        for curve in curves
        for start, end in itertools.pairwise(curve.points)
    ]
    changes = sorted((c for c in changes if abs(c.by) >= LEAST_CHANGE), key=lambda c: -abs(c.by))
    chosen = list({change.by > 0: change for change in reversed(changes)}.values())
    for change in changes:
        if len(chosen) < MOST_TURNING_POINTS and all(change.start != c.start for c in chosen):
            chosen.append(change)
    return [_turning_point(states, actions, change) for change in changes if change in chosen]


def _turning_point(states: Sequence[State], actions: Sequence[int], change: Change) -> Json:
    """Its step is the decision that led to it; but after others' play, the step that shows it."""
    _, start, end, curve = change
    state, reader = states[start], curve.reader
    others = reader is not None and any(each.seat != reader for each in states[start:end])
    move = state.game.narrator.action(state.view().record, actions[start])
    return {
        "step": end if others else start,
        "name": curve.name,
        "seat": curve.seat,
        "before": curve.points[start],
        "after": curve.points[end],
        "cause": f"While others played, from step {start}"
        if others
        else f"Player {state.seat}: {move}",
        "events": _explanation(states, change, others or states[end].done),
    }


def _explanation(states: Sequence[State], change: Change, late: bool) -> list[str]:
    """What the reader saw meanwhile. Of a suspicion, that is what named the suspect.

    A decision's own effects come first, but others' play and a game's end are `late`.
    """
    _, start, end, curve = change
    seats = EVERYONE if curve.reader is None else 1 << curve.reader
    lines = [line for later in states[start + 1 : end + 1] for line in told(later, seats)]
    lines = [line for line in lines if not line.quote]
    facts = [fact.sentence for fact in summed_up(states[end].view(curve.reader), lines)]
    sentences = [line.sentence for line in lines]
    if curve.suspect is None:
        shown = [line.sentence for line in lines if line.notable] or facts or sentences
        return shown[-MOST_EVENTS if late else 0 :][:MOST_EVENTS] or ["Nothing was seen to happen."]
    name = f"player {curve.suspect}"
    for texts in (facts, sentences):
        if named := [text for text in texts if name in text.lower()]:
            return named[-MOST_EVENTS:]
    return [f"Nothing was seen of {name}.", *(facts or sentences)[1 - MOST_EVENTS :]]
