"""The state of a game of DORASURE. A set of seats is an integer with one bit for each."""

from enum import IntEnum
from typing import Annotated

from turncoat.compiler.language import lowest_bit, rule
from turncoat.compiler.records import Array, Record, flag, i8, i16
from turncoat.core.engine import MAX_PLAYERS, BaseState
from turncoat.dorasure.board import MAX_MOVE, SITES

HIDDEN = -1
NO_SITE = -1
MAX_PROGRESS = 20
MAX_STEPS = 12


class Stream(IntEnum):
    DEAL = 0
    MOVE = 1
    CHECK = 2
    DRAGON = 3
    REVIVAL = 4
    ATTACK = 5
    RAMPAGE = 6


class Reward(IntEnum):
    LAIR = 0
    BOOK = 1
    WEAPON = 2
    TREASURE = 3


class Tile(IntEnum):
    FACE_DOWN = 0
    FACE_UP = 1
    SOLVED = 2


class Outcome(IntEnum):
    DRAGON_SLAIN = 0
    FELL_IN_BATTLE = 1
    NOT_REVIVED = 2


class Question(IntEnum):
    """What the deciding seat is asked."""

    NONE = 0
    MOVE = 1
    ACT = 2
    JOIN = 3
    BOOST = 4
    DEFEND = 5
    REROLL = 6
    SET_SIX = 7
    CANCEL_RAMPAGE = 8


class Step(IntEnum):
    """Something that is still to happen."""

    BEGIN_TURN = 0
    MOVE = 1
    ACT = 2
    ADVENTURE = 3
    RECOVER = 4
    INVITE = 5
    RALLY = 6
    BOOST = 7
    CHALLENGE = 8
    DRAGON_ACTION = 9
    RAMPAGE = 10
    WOUNDS = 11
    ATTACK = 12
    EXTRA_DICE = 13
    TALLY = 14
    END_TURN = 15


class Purpose(IntEnum):
    """What a check is for."""

    NONE = 0
    ADVENTURE = 1
    CHALLENGE = 2
    ATTACK = 3
    COMBINED_ATTACK = 4


class Hero(Record):
    """A hero is dead at 0 life.

    Attributes:
        trapped_at: The site whose quest holds the hero, or `NO_SITE`.
        treasure: The `Treasure` that the hero holds and has not used up.
        harm: Damage that is about to be taken.
        boost: Dice bought for the coming check.
    """

    sheet: i8
    place: i8
    life: i8
    xp: i8
    resource: i8
    gold: i8
    trapped_at: i8
    treasure: i8
    harm: i8
    boost: i8


class Site(Record):
    tile: i8
    quest: i8
    reward: i8
    progress: i8


class Roll(Record):
    """One hero's check dice, counted by their worth. `owed` extra dice are still to come."""

    minuses: i16
    blanks: i16
    pluses: i16
    sixes: i16
    owed: i16


class Check(Record):
    """The check in hand.

    Attributes:
        party: The seats that make it.
        waiting: The seats that are still to be asked, or to roll.
        roller: In the battle, the seat whose `roll` lies on the table.
        total: In the battle, the sum of the rolls before that one.
    """

    purpose: i8
    site: i8
    party: i8
    waiting: i8
    roller: i8
    total: i16
    roll: Roll


class State(BaseState):
    """A game.

    Attributes:
        turn: The seat whose turn it is, which need not be the one that decides.
        move_dice: The faces of this turn's move roll, with 0 for no die.
        taken: How many of each `Reward` the party has.
        dragon_actions: How many have fallen due, cancelled ones included. Likewise `rampages`.
        steps: A stack of `Step`s, of which `step_count` are pending.
    """

    question: i8
    outcome: i8
    turn: i8
    battle_turns: i16
    battle: flag
    gauge: i8
    dragon_damage: i8
    dragon_actions: i8
    rampages: i8
    revivals: i16
    belk_burns: flag
    prayed: flag
    move_dice: Annotated[Array[i8], MAX_MOVE]
    taken: Annotated[Array[i8], len(Reward)]
    heroes: Annotated[Array[Hero], MAX_PLAYERS]
    sites: Annotated[Array[Site], SITES]
    check: Check
    step_count: i8
    steps: Annotated[Array[i8], MAX_STEPS]


@rule
def push(state: State, step: int) -> None:
    """Make a step happen next, before all that is already pending."""
    state.steps[state.step_count] = step
    state.step_count += 1


@rule
def ask(state: State, seat: int, question: int) -> None:
    state.seat = seat
    state.question = question


@rule
def finish(state: State, outcome: int) -> None:
    state.done = True
    state.outcome = outcome


@rule
def seat_after(state: State, seat: int, places: int) -> int:
    """The seat that is fewer than a full round of places further on."""
    seat += places
    return seat - state.players if seat >= state.players else seat


@rule
def first_of(state: State, seats: int) -> int:
    """Of a set of seats that is not empty, the first in play order from the one on turn."""
    ahead = seats >> state.turn << state.turn
    return lowest_bit(ahead if ahead else seats)


@rule
def rewards_taken(state: State) -> int:
    count = 0
    for copies in state.taken:
        count += copies
    return count
