"""What a policy makes of a game, read only where it was trained to hold.

A critic learns from the decisions of its own seat that have more than one answer. Anywhere else its
output is a guess, which differs from seat to seat and points at the wrong moments.
"""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from turncoat.agents.names import playable_roles
from turncoat.agents.policy import Inspection
from turncoat.core.engine import Role
from turncoat.core.events import EVERYONE
from turncoat.core.game import Game
from turncoat.core.guide import guide_of
from turncoat.core.state import State, View
from turncoat.play.session import told
from turncoat.play.web.frames import Json

MOST_TURNING_POINTS = 5
LEAST_CHANGE = 0.02
MOST_EVENTS = 3

Readings = dict[int, Inspection]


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


def trace(states: Sequence[State], actions: Sequence[int], seat: int, policy: Any) -> Json:
    """The charts and turning points from one seat, or in a cooperative game from whoever decides.

    `value` and `suspicion` hold the latest reading at each step.
    """
    game, seat = states[0].game, states[0].view(seat).seat
    reader = None if game.cooperative else seat
    readings = _read(states, reader, policy)
    title, value = _value(states, reader, readings)
    charts = {"value": (title, [value])}
    if reader is not None:
        charts["suspicion"] = _suspicion(states, reader, readings, policy)
    charts = {kind: chart for kind, chart in charts.items() if any(c.points for c in chart[1])}
    suspicions = {step: reading.suspicion.round(3).tolist() for step, reading in readings.items()}
    return {
        "value": _held(value.points, len(states)),
        "suspicion": _held(suspicions, len(states)),
        "note": objection(policy, states[0], seat),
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


def _read(states: Sequence[State], seat: int | None, policy: Any) -> Readings:
    if seat is not None and objection(policy, states[0], seat):
        return {}
    return {
        step: policy.inspect(state.view())
        for step, state in enumerate(states)
        if seat in (None, state.seat) and len(state.legal_actions()) > 1
    }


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
    states: Sequence[State], seat: int, readings: Readings, policy: Any
) -> tuple[str, list[Curve]]:
    """Whom a loyal seat suspects. A traitor knows, so for one it is how far the others see it."""

    def curve(of: int, by: int, read: Readings, named: int) -> Curve:
        shares = {step: r.suspicion[of] for step, r in read.items() if len(r.suspicion)}
        points = {step: round(float(share), 3) for step, share in shares.items()}
        return Curve(f"P{named}", named, by, points, of)

    roles = states[0].roles()
    if roles[seat] == Role.LOYAL:
        others = [other for other in range(len(roles)) if other != seat]
        return f"Whom player {seat} suspects", [curve(o, seat, readings, o) for o in others]
    loyal = [other for other, role in enumerate(roles) if role == Role.LOYAL]
    curves = [curve(seat, other, _read(states, other, policy), other) for other in loyal]
    return f"Who suspects player {seat}", curves


def _held(points: dict[int, Any], steps: int) -> list[Any]:
    """The latest point at each step, and before the first that one."""
    latest = next(iter(points.values()), None)
    return [latest := points.get(step, latest) for step in range(steps)]


def _turning_points(
    states: Sequence[State], actions: Sequence[int], curves: Sequence[Curve]
) -> list[Json]:
    """The largest changes from one reading to the next, the largest first."""
    changes = [
        (abs(curve.points[end] - curve.points[start]), start, end, curve)
        for curve in curves
        for start, end in itertools.pairwise(curve.points)
    ]
    largest: dict[int, Json] = {}
    for change, start, end, curve in sorted(changes, key=lambda change: -change[0]):
        if change >= LEAST_CHANGE and len(largest) < MOST_TURNING_POINTS and start not in largest:
            largest[start] = _turning_point(states, actions[start], start, end, curve)
    return list(largest.values())


def _turning_point(
    states: Sequence[State], action: int, start: int, end: int, curve: Curve
) -> Json:
    """Its step is the decision that led to it; but after others' play, the step that shows it."""
    state, reader = states[start], curve.reader
    seats = EVERYONE if reader is None else 1 << reader
    lines = [line for later in states[start + 1 : end + 1] for line in told(later, seats)]
    suspicious = [line for line in lines if line.actor == curve.suspect]
    others = reader is not None and any(each.seat != reader for each in states[start:end])
    notable = [line for line in lines if line.notable]
    shown = notable or suspicious or ([] if others else lines)
    # A decision's own effects come first, but a game's end and others' play lead up to the last.
    shown = shown[-MOST_EVENTS:] if others or states[end].done else shown[:MOST_EVENTS]
    move = f"Player {state.seat}: {state.game.narrator.action(state.view().record, action)}"
    return {
        "step": end if others else start,
        "name": curve.name,
        "seat": curve.seat,
        "before": curve.points[start],
        "after": curve.points[end],
        "cause": f"While others played, from step {start}" if others else move,
        "events": [line.sentence for line in shown],
    }
