"""What things are worth to the expert at one moment. The other modules fill it in and read it."""

import math
from typing import Annotated

from turncoat.compiler.language import rule
from turncoat.compiler.records import Array, Record, f64, flag, i8, i64
from turncoat.dead_of_winter.state import NONE
from turncoat.dead_of_winter.vocabulary import ENTRANCES, MAX_KINDS, PLACES, SYMBOLS

HOPELESS = -1e9


class Wishes(Record):
    """What the objectives add to the ordinary worth of things.

    Attributes:
        steps: How far the own objective's private needs are from being met.
        rounds: The rounds of effort that the main objective still takes.
        gain: One more card in the hand, by symbol. `keep` is the loss of one.
        fresh_only: Starting cards do not count for those two.
        spare: Own survivors whose death is worth `riddance`. The death of the `precious` would
            undo a need, and costs `bereavement`.
        scar: An own survivor's wound, while one is wanted. `blemish` is its cost otherwise.
        food_goal: Food that must be left after eating; `food` is a unit of it.
        wall: One more barricade, by entrance. `clear` is one zombie fewer, to make room for it.
        zombie: The cost of one more, by place. `fragile` is that to the barricades wanted there.
        fleeting: The share of its worth that a barricade has where zombies will meet it first.
        crowding: The cost of a survivor in the colony, for the zombies that it draws.
    """

    steps: i64
    rounds: f64
    sample: f64
    gain: Annotated[Array[f64], SYMBOLS]
    keep: Annotated[Array[f64], SYMBOLS]
    fresh_only: flag
    donation: Annotated[Array[f64], SYMBOLS]
    equip: Annotated[Array[f64], SYMBOLS]
    spread_gear: flag
    recruit: f64
    helpless: f64
    death: f64
    spare: i64
    riddance: f64
    precious: i64
    bereavement: f64
    scar: f64
    blemish: f64
    food_goal: i64
    food: f64
    wall: Annotated[Array[f64], ENTRANCES]
    clear: Annotated[Array[f64], ENTRANCES]
    zombie: Annotated[Array[f64], PLACES]
    fragile: Annotated[Array[f64], PLACES]
    fleeting: f64
    crowding: f64
    search: Annotated[Array[f64], PLACES]
    vendetta: flag


class Prices(Record):
    """Worths, each in the logarithm of the chance to win.

    Attributes:
        later: The other seats of the colony that still have a turn this round.
        future: The rounds to come, with the distant ones counting less.
        work: A die.
        bite: The chance of that face of the exposure die; so `wound` and `frostbite`.
        unseen: The copies of each card that may still be in a deck or another's hand.
        short: What the crisis is thought to lack. `held` is what the own hand could add, and
            `supply` what later players will. `distrust` of it is owed to doubted givers.
        failing: The chance that it fails. `penalty` is what that costs, `setback` of it to the
            main objective. When `sated`, morale is at its limit and a surplus gains nothing.
        finding: One more point for it, found now.
        meal: Food added to the supply now. `forage` is food found.
        relief: One more zombie that an entrance can take.
        searches: A search, by place, once `surveyed`. `searches_later` is one in a later round.
        striking: The deciding seat is a betrayer that has come into the open.
    """

    later: i64
    future: f64
    morale: f64
    effort: f64
    work: f64
    death: f64
    bite: f64
    wound: f64
    frostbite: f64
    wishes: Wishes
    unseen: Annotated[Array[i8], MAX_KINDS]
    in_hand: Annotated[Array[i8], SYMBOLS]
    short: i64
    distrust: i64
    held: i64
    supply: f64
    failing: f64
    penalty: f64
    setback: f64
    sated: flag
    finding: f64
    meal: f64
    forage: f64
    litter: f64
    relief: Annotated[Array[f64], ENTRANCES]
    surveyed: flag
    searches: Annotated[Array[f64], PLACES]
    searches_later: Annotated[Array[f64], PLACES]
    striking: flag


class Choice(Record):
    """The best option so far."""

    option: i64
    worth: f64


@rule
def begin(choice: Choice, least: float) -> None:
    """Choose `NONE` unless an option is worth more than `least`."""
    choice.option, choice.worth = NONE, least


@rule
def consider(choice: Choice, option: int, worth: float) -> None:
    if worth > choice.worth:
        choice.option, choice.worth = option, worth


@rule
def logistic(odds: float) -> float:
    return 1 / (1 + math.exp(-max(odds, -30.0)))


@rule
def shrunk(share: float, times: int) -> float:
    """A share to a small whole power."""
    left = 1.0
    for _ in range(times):
        left *= share
    return left
