"""The options, the pack and the two records. A set of seats is a number with a bit for each."""

from enum import IntEnum
from typing import Annotated, Literal

from pydantic import Field

from turncoat.compiler.records import Array, Record, flag, i8
from turncoat.core.engine import BaseState, Options
from turncoat.core.packs import Pack

SEATS, MISSIONS, NEEDED = 5, 5, 3


class Phase(IntEnum):
    PICK = 0
    VOTE = 1
    MISSION = 2


class Act(IntEnum):
    """`PICK + n` puts the seat `n` places clockwise from the leader on the team."""

    PICK = 0
    APPROVE = SEATS
    REJECT = SEATS + 1
    SUPPORT = SEATS + 2
    SABOTAGE = SEATS + 3


class Saw(IntEnum):
    SPY = 0  # `seat` is a spy. Only the spies see it.
    PICKED = 1  # `seat` picks seat `a`.
    VOTED = 2  # `seat` approves if `a` is 1.
    PLAYED = 3  # `seat` sabotages if `a` is 1. Only that seat sees it.
    RETURNED = 4  # Mission `a` had `b` sabotages.


class ResistanceOptions(Options):
    players: Literal[4, 5] = Field(5, description="How many play")
    spies: Literal[1, 2] = Field(2, description="How many of them are spies")
    open_votes: bool = Field(False, description="Show each vote as it is cast")

    @property
    def cooperative(self) -> bool:
        return False


class ResistancePack(Pack):
    """Compiled code is handed these numbers, so each has limits."""

    team_sizes: Annotated[
        list[Annotated[int, Field(ge=1, le=4)]], Field(min_length=MISSIONS, max_length=MISSIONS)
    ]
    rejections: Annotated[int, Field(ge=1, le=5)]


class Content(Record):
    team_sizes: Annotated[Array[i8], MISSIONS]
    rejections: i8
    spies: i8
    open_votes: flag


def build_content(pack: ResistancePack, options: ResistanceOptions) -> Content:
    return Content(tuple(pack.team_sizes), pack.rejections, options.spies, options.open_votes)


class Mission(Record):
    team: i8
    sabotages: i8


class State(BaseState):
    """`spies`, and `choices` (who has approved or sabotaged so far), are the secrets."""

    spies: i8
    choices: i8
    phase: i8
    leader: i8
    team: i8
    waiting: i8
    rejections: i8
    played: i8
    missions: Annotated[Array[Mission], MISSIONS]
