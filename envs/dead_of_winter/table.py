"""The layout of the rest of the table, which revision 2 adds to the observation.

Most of it is 0 at most moments. A field that says "1 +" holds a number, and 0 for none.
"""

import functools
from typing import Annotated

from turncoat.compiler.records import Array, Record, u8
from turncoat.core.engine import MAX_PLAYERS
from turncoat.core.observations import Shown, labels_of, layout
from turncoat.dead_of_winter import vocabulary as v
from turncoat.dead_of_winter.observation import (
    BY_SYMBOL,
    PAST_CRISES,
    ColonyView,
    Observation,
    Row,
    SeatView,
    by_place,
)
from turncoat.dead_of_winter.slots import slots_of
from turncoat.dead_of_winter.state import Purpose

GEAR_SHOWN = 24
ITEMS_SHOWN = 4
BY_PURPOSE = (*labels_of(Purpose)[1:], "speak", "hand-over")
BY_POWER = labels_of(v.Ability)[1:]


def _highs(record: type[Record], names: str) -> dict[str, tuple[int, int]]:
    """The index and the high of each value of these fields, by a label."""
    shown = layout(record)
    return {
        name + f"[{place}]" * (shown[name].size > 1): (shown[name].start + place, shown[name].high)
        for name in names.split()
        for place in range(shown[name].size)
    }


COLONY_HIGHS = _highs(ColonyView, "food starvation helpless waste")
SEAT_HIGHS = _highs(
    SeatView, "hand giving tainted blame contradicted searches disturbance refusals"
)

by_survivor = functools.partial(slots_of, table="survivors")
by_crisis = functools.partial(slots_of, table="crises")


class Figure(Record):
    """A survivor in play."""

    name: Annotated[u8, Shown(v.MAX_SURVIVORS, "1 + its place in `own.party`; 0 for an empty slot")]
    power: Annotated[u8, Shown(len(v.Ability) - 1, "What its ability does, by `Ability`")]
    place: Annotated[u8, Shown(v.PLACES, "1 + where it is")]
    health: Annotated[u8, Shown(8, "Wounds that would kill it")]
    frostbite: Annotated[u8, Shown(8, "Its frostbite tokens")]


class Candidate(Figure):
    attack: Annotated[u8, Shown(6, "Faces with which it can attack")]
    search: Annotated[u8, Shown(6, "Faces with which it can search")]
    influence: Annotated[u8, Shown(99, "Influence")]
    gear: Annotated[Row, ITEMS_SHOWN, Shown(v.MAX_ITEMS, "1 + each item that it bears")]


class EquipmentView(Record):
    items: Annotated[Row, GEAR_SHOWN, Shown(v.MAX_ITEMS, "1 + the item of each piece in play")]
    bearers: Annotated[Row, GEAR_SHOWN, Shown(v.MAX_SURVIVORS, "The `name` of its bearer")]


class SubjectView(Record):
    """What the question that this seat is asked is about."""

    purpose: Annotated[
        Row, len(BY_PURPOSE), Shown(1, "What it is, if it borrows its `question.kind`", BY_PURPOSE)
    ]
    survivor: Annotated[u8, Shown(v.MAX_SURVIVORS, "The `name` of the survivor concerned")]
    power: Annotated[
        Row, len(BY_POWER), Shown(1, "What the power or the items in question do", BY_POWER)
    ]
    items: Annotated[Row, ITEMS_SHOWN, Shown(v.MAX_ITEMS, "1 + each item turned up or in question")]
    place: Annotated[u8, Shown(v.PLACES, "1 + the place that zombies are being attracted to")]
    looked: Annotated[u8, Shown(v.MAX_PILE, "Cards turned up in this search")]


class OptionsView(Record):
    talk: Annotated[u8, Shown(1, "Claims and suspicions are allowed")]
    hardcore: Annotated[u8, Shown(1, "The main objective is on its hard side")]
    betrayer: Annotated[u8, Shown(100, "The chance that a deal has a betrayer, in percent")]


class StoriesView(Record):
    crisis: Annotated[Row, v.MAX_CRISES, Shown(1, "This round's crisis, one-hot", by_crisis)]
    next_crises: Annotated[Row, 2, Shown(v.MAX_CRISES, "1 + each of the next two, if seen")]
    held: Annotated[u8, Shown(v.MAX_CROSSROADS, "1 + the waiting crossroads card, if seen")]
    dilemma: Annotated[u8, Shown(v.MAX_CROSSROADS, "1 + the crossroads card being resolved")]
    survivor: Annotated[u8, Shown(v.MAX_SURVIVORS, "The `name` of the survivor who set it off")]
    place: Annotated[u8, Shown(v.PLACES, '1 + the place that it means by "here"')]


class StoresView(Record):
    samples: Annotated[u8, Shown(40, "Zombie samples")]
    donated: Annotated[Row, v.SYMBOLS, Shown(20, "Cards given to the main objective", BY_SYMBOL)]
    excess: Annotated[
        Row,
        len(COLONY_HIGHS),
        Shown(48, "By how much counts of `colony` pass their highs", tuple(COLONY_HIGHS)),
    ]


class OwnView(Record):
    party: Annotated[Row, v.MAX_SURVIVORS, Shown(1, "This seat's survivors", by_survivor)]
    decks: Annotated[Row, v.PLACES, Shown(12, "Its cards, by the deck that they name", by_place)]
    used: Annotated[Row, v.MAX_PARTY, Shown(1, "The slots whose abilities are used this round")]
    exile_objective: Annotated[u8, Shown(v.MAX_EXILES, "1 + its objective as an exile")]
    lies: Annotated[u8, Shown(16, "Its claims that were false")]


class RevealView(Record):
    """More of the crisis that `crisis.past` has in the same place."""

    crisis: Annotated[u8, Shown(v.MAX_CRISES, "1 + its place in `stories.crisis`")]
    claims: Annotated[Row, MAX_PLAYERS, Shown(6, "1 + what each seat claimed")]
    bad: Annotated[Row, v.PLACES, Shown(8, "Its bad cards, by the deck that they name", by_place)]


class PlayerView(Record):
    deciding: Annotated[u8, Shown(1, "It decides next")]
    concerned: Annotated[u8, Shown(v.MAX_PARTY, "Its survivors or faces that answer the question")]
    weakest: Annotated[u8, Shown(8, "The least health among those survivors")]
    dice: Annotated[Row, 6, Shown(8, "Its unused dice showing each face")]
    held_die: Annotated[u8, Shown(6, "The die that it picked out to spend next")]
    drawn: Annotated[Row, v.PLACES, Shown(1, "The decks of which it may hold cards", by_place)]
    seen: Annotated[Row, v.SYMBOLS, Shown(8, "Cards seen to enter its hand", BY_SYMBOL)]
    suspect: Annotated[u8, Shown(MAX_PLAYERS, "1 + the seat that it names as its suspect")]
    assaults: Annotated[Row, MAX_PLAYERS, Shown(16, "Its attacks on each seat's survivors")]
    votes_against: Annotated[Row, MAX_PLAYERS, Shown(16, "Its votes to exile each seat")]
    votes_for: Annotated[Row, MAX_PLAYERS, Shown(16, "Its votes to keep each seat")]
    excess: Annotated[
        Row,
        len(SEAT_HIGHS),
        Shown(48, "By how much counts of `seats` pass their highs", tuple(SEAT_HIGHS)),
    ]
    party: Annotated[Array[Figure], v.MAX_PARTY]


class WholeTable(Observation):
    REVISION = 2

    subject: SubjectView
    answers: Annotated[Array[Candidate], v.MAX_PARTY]
    options: OptionsView
    stories: StoriesView
    stores: StoresView
    own: OwnView
    equipment: EquipmentView
    reveals: Annotated[Array[RevealView], PAST_CRISES]
    players: Annotated[Array[PlayerView], MAX_PLAYERS]
