"""A history for readers of text, in which rolls and bookkeeping leave room for the rest."""

import itertools
from collections.abc import Sequence

from turncoat.core.events import SeenEvent
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.text.narration import player
from turncoat.dead_of_winter.text.wording import listed
from turncoat.dead_of_winter.vocabulary import Exposure

_SEARCHING = {Saw.SEARCHED, Saw.LOOKED, Saw.NOISE, Saw.TOOK, Saw.KEPT}
_ARRIVING = {Saw.ZOMBIES, Saw.NOISE, Saw.BARRICADE}
_CONTINUES = {
    **{kind: {kind} for kind in (Saw.ROLLED, Saw.DEALT, Saw.OFFERED, Saw.VOTED, Saw.CRISIS_CARD)},
    **dict.fromkeys(_ARRIVING, _ARRIVING),
    **dict.fromkeys((Saw.LOOKED, Saw.TOOK, Saw.KEPT), _SEARCHING),
    Saw.NOISE: _SEARCHING | _ARRIVING,
    Saw.KILLED: {Saw.USED, Saw.KILLED, Saw.SAMPLE},
    Saw.SAMPLE: {Saw.KILLED},
    Saw.REFUSED: {Saw.REQUESTED},
    Saw.PASSED_CARD: {Saw.REQUESTED},
    Saw.CARD_PASSED: {Saw.PASSED_CARD},
    Saw.CONTRIBUTION: {Saw.CONTRIBUTED},
}
"""The kinds of event whose line each kind joins."""


def retold(events: Sequence[SeenEvent], sentences: Sequence[str]) -> list[str]:
    runs: list[list[int]] = []
    for at, event in enumerate(events):
        if _goes_without_saying(events, at):
            continue
        if runs and events[runs[-1][-1]].kind in _CONTINUES.get(Saw(event.kind), ()):
            runs[-1].append(at)
        else:
            runs.append([at])
    lines = [""] * len(events)
    for run in runs:
        if events[run[0]].kind == Saw.ROLLED:
            lines[run[-1]] = _rolls([events[at] for at in run])
        elif (event := events[run[0]]).kind == Saw.DIED:
            lines[run[0]] = f"{sentences[run[0]]} It followed {player(event.seat)}."
        else:
            lines[run[-1]] = " ".join(sentences[at] for at in run)
    return lines


def _goes_without_saying(events: Sequence[SeenEvent], at: int) -> bool:
    """The table shows the dice that are left, and equipping a card says that it was laid down."""
    event = events[at]
    if event.kind == Saw.PLAYED:
        return any((e.kind, e.a) == (Saw.EQUIPPED, event.a) for e in events[at + 1 : at + 2])
    blank = (event.kind, event.b) == (Saw.EXPOSED, Exposure.BLANK)
    return blank or event.kind in (Saw.SPENT_DIE, Saw.HELD_DIE)


def _rolls(events: Sequence[SeenEvent]) -> str:
    by_seat = itertools.groupby(events, lambda event: event.seat)
    rolls = (f"{player(seat)} rolls {listed(e.a for e in dice)}" for seat, dice in by_seat)
    return f"Action dice: {'; '.join(rolls)}."
