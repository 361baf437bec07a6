"""The veteran's judgement in numbers: the expert's weights, and those that it adds."""

from enum import IntEnum
from typing import Annotated

from turncoat.compiler.records import Array, Record, f64, flag
from turncoat.dead_of_winter.bots.weights import Weights


class Plan(IntEnum):
    """The kinds of main objective, each named after the shipped one of its kind."""

    WE_NEED_MORE_SAMPLES = 0
    FIND_A_CURE = 1
    WEEKS_OF_DARKNESS = 2
    TOO_MANY_MOUTHS = 3
    KILL_THEM = 4
    HOME_SWEET_HOME = 5
    RAIDING_PARTY = 6
    LEAVE_IT_ALL_BEHIND = 7
    STOCKPILE = 8
    WINTER_HAS_COME = 9


class Traits(Weights):
    # The end of the game
    sprint: f64  # Rounds of effort in a round's dice, when they could finish the main objective
    suspense: f64  # Doubt about that
    horizon: f64  # The rounds to come, for each round of effort that is left after this one
    lingering: f64  # The rounds to come if this one just fails to finish it
    reluctance: f64  # How far it holds back from finishing while its own objective is unmet
    finale: f64  # The share of `calm` that is gone if this round is the last

    # Plans
    rampart: f64  # Scales the wanted barricades that a failed crisis would take
    stock: f64  # A further card for the tribute, as a share of the one before
    fleeting: f64  # A wanted barricade where a zombie is due, as a share of one that lasts
    clearance: f64  # Effort for each space that must be cleared for wanted barricades
    garrison: f64  # A survivor in the colony while barricades are wanted there, in barricades
    backlog: f64  # A zombie in the colony while more must be drawn in, as a share of one outside
    armoury: f64  # A weapon for an unarmed player, as a share of one for itself
    congestion: f64  # A zombie drawn into the colony, in dice
    siphon: f64  # The relief of a second zombie drawn from an entrance, as a share of the first's
    baiting: f64  # Scales the worth of attracting

    # Cards between players
    favour: f64  # A card that another asks for, with no reason that all can see
    parting: f64  # What that gains if this is the last round
    asking: f64  # The least that a card must do for its own objective to be asked for

    # Suspicion
    following: f64  # A survivor in its party, as log-odds
    prowling: f64  # A search or a noise, likewise
    bare: f64  # Having given just as many cards as came out bad, as log-odds
    grounds: f64  # The chance of guilt, to its accuser, below which an accusation is baseless
    hearsay: f64  # A grounded accusation or suspicion, as log-odds against the accused
    distrust: f64  # The chance of guilt above which a giver's cards are counted as bad
    margin: f64  # Whole points by which it discounts others' claims while a betrayer may be there

    # The betrayer
    disguise: f64  # The rounds for which it plays as if it had been dealt a loyal objective
    casting: f64  # Further such objectives that it draws, to find one like its own
    pretence: f64  # The share of its care for the colony that outlasts an exile or a bad card
    sacrifice: f64  # Scales the worth of losing a spare survivor before the strike
    desperation: f64  # Further morale that a strike may fall short by, in the last round
    commitment: f64  # The same, once it has shown its hand
    audience: f64  # The most other givers among whom it sabotages
    caution: f64  # The chance of its guilt, to the others, above which it does not
    persuasion: f64  # The chance of guilt above which it expects another to vote for an exile
    nerve: f64  # The most bad cards that it gives in secret to one crisis


class Style(Record):
    """Traits by `Plan`, for each part that a seat can play, and the switches."""

    sabotages: flag  # As the betrayer, gives bad cards in secret before it strikes
    frames: flag  # As a round's last player, gives one just if that should get another exiled
    accuses: flag  # Names suspects and calls votes
    trades: flag  # Asks for cards, and gives them
    loyal: Annotated[Array[Traits], len(Plan)]
    cooperative: Annotated[Array[Traits], len(Plan)]
    betrayer: Annotated[Array[Traits], len(Plan)]
