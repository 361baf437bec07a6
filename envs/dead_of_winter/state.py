"""Everything that changes in a game.

Places are numbered with the colony as 0. Survivors are numbered by rising influence, and a set of
them is one number with a bit for each, so `lowest_bit` finds the least influential. Cards, crises,
crossroads cards and secret objectives are numbered from 1: in a concealed state, 0 is a hidden one.
"""

from enum import IntEnum
from typing import Annotated

from turncoat.compiler.records import Array, Record, flag, i8, i16, i64, u8
from turncoat.core.engine import MAX_PLAYERS, BaseState
from turncoat.dead_of_winter.vocabulary import (
    ENTRANCES,
    MAX_CARDS,
    MAX_CROSSROADS,
    MAX_EQUIPMENT,
    MAX_KINDS,
    MAX_PILE,
    MAX_ROUNDS,
    MAX_SURVIVORS,
    PLACES,
    SYMBOLS,
)

NONE = -1
HIDDEN = 0
DRAFT_OFFER = 4
MAX_STEPS = 12
MAX_SIGHTINGS = 8
PUBLIC = MAX_PLAYERS
"""The observer who knows only what everyone knows. The others are the seats."""
OBSERVERS = MAX_PLAYERS + 1
ALL_OBSERVERS = (1 << OBSERVERS) - 1


class Stream(IntEnum):
    DEAL = 0
    ROLES = 1
    SURVIVORS = 2
    CRISES = 3
    CROSSROADS = 4
    ACTION_DICE = 5
    EXPOSURE = 6
    NOISE = 7
    SAMPLES = 8
    THEFT = 9
    FORTUNE = 10
    RESHUFFLE = 11


class Ending(IntEnum):
    OBJECTIVE_MET = 0
    MORALE_LOST = 1
    OUT_OF_TIME = 2
    TWO_EXILES = 3
    NO_FUEL = 4


class Do(IntEnum):
    """The kinds of step. Those before `BEGIN_ROUND` are questions, grouped by their answers."""

    TURN = 0
    SEARCH = 1
    DRAFT = 2
    # A card in the hand, which only the player can see.
    EQUIP = 3
    CONTRIBUTE = 4
    DONATE = 5
    SPEND = 6
    GIVE = 7
    TRIBUTE = 8
    DISCARD = 9
    # An item in plain view.
    HANDED_ITEM = 10
    RESCUE = 11
    # A survivor: first its player, if there are several, then its slot.
    USER = 12
    MODEL = 13
    BEARER = 14
    GIVER = 15
    RECEIVER = 16
    ASSAILANT = 17
    VICTIM = 18
    PATIENT = 19
    PASSED = 20
    CHILLED = 21
    # A place.
    DESTINATION = 22
    REFUGE = 23
    ARRIVAL = 24
    DECK = 25
    # An entrance.
    KILL = 26
    BUILD = 27
    PULL = 28
    DROP = 29
    # A die's face.
    RAISED_DIE = 30
    REROLLED_DIE = 31
    CHANGED_DIE = 32
    NEW_FACE = 33
    LOWERED_DIE = 34
    # A player.
    ASKED = 35
    ACCUSED = 36
    MARK = 37
    # Yes or no.
    RISK_BITE = 38
    HEAL_FROSTBITE = 39
    SWAP_CRISES = 40
    CROSSROADS = 41
    VOTE = 42
    BREAK_TIE = 43
    # A claim, a suspect or a pass, before a vote.
    SPEAK = 44
    # The piece of equipment that is asked for, or a pass.
    HAND_OVER = 45
    # Steps that run by themselves.
    BEGIN_ROUND = 46
    NEXT_TURN = 47
    CHECK_CROSSROADS = 48
    EXPOSE = 49
    KEEP_PULLING = 50
    BANISH = 51
    EFFECTS = 52
    PASS_ROUND = 53
    CHILL_ROUND = 54
    COLONY_PHASE = 55


class Purpose(IntEnum):
    """What a question is for, where a rule borrows another's kind so that the layout holds."""

    USUAL = 0
    CONSENT = 1  # `RESCUE`: take the item that is being handed off, or pass.
    CRISIS = 2  # `GIVER`: whose copy of an equipped item goes on the crisis.
    SWAP = 3  # `PASSED`: which survivor returns to the colony, to make room for an exile's.


class Step(Record):
    """A pending step. All of it is public.

    Attributes:
        options: A question's answers, a bit each: survivors, places, entrances, faces, seats or
            items. For a card in the hand they are the symbols allowed.
        seat: Who answers.
        who: The survivor concerned, or `NONE`.
        power: The index in `Content.powers` of the power in use.
        count: How many are left (kills, barricades, cards to keep), or how far the step has got.
        extra: `SEARCH`: cards seen. `GIVE`: the symbol asked for. `BEARER`, `RECEIVER` and
            `HAND_OVER`: the index in `State.gear`, as for a consent. `GIVER`: the item for the
            crisis. `LOWERED_DIE`: whose. `SPEAK`: 1 once a suspect is named. `EFFECTS`: the index
            in `Content.outcomes`.
        optional: Whether `pass` is an answer.
    """

    options: i64
    kind: i8
    seat: i8
    who: i8
    power: i8
    place: i8
    count: i8
    extra: u8
    optional: flag
    purpose: i8


class Pile(Record):
    """Cards whose order means nothing, kept sorted."""

    count: i8
    cards: Annotated[Array[i8], MAX_PILE]


class Sightings(Record):
    """Cards known to be in a hand or a deck. A negative one may have left it (`knowledge.py`)."""

    cards: Annotated[Array[i8], MAX_SIGHTINGS]


class Deck(Record):
    """Cards from the top down, and for each the observers who know it."""

    count: i8
    cards: Annotated[Array[i8], MAX_PILE]
    seen_by: Annotated[Array[i8], MAX_PILE]
    shuffled_in: Sightings


class CrossroadsDeck(Record):
    """While `waiting`, the top card is the one that the active player's neighbour holds.

    The cards that have fired follow the first `count`, the latest first.
    """

    count: i8
    waiting: flag
    cards: Annotated[Array[i8], MAX_CROSSROADS]
    seen_by: Annotated[Array[i8], MAX_CROSSROADS]


class Survivor(Record):
    """It means something only for a survivor in some player's `party`."""

    owner: i8
    place: i8
    wounds: i8
    frostbite: i8


class Gear(Record):
    """An equipped card."""

    card: i8
    bearer: i8
    used: flag
    handed: flag


class Secrets(Record):
    """What only the player knows, beside their cards.

    `kept` has a bit for each of `offered`, and `leader` is the place there of the first one kept.
    """

    betrayer: flag
    objective: i8
    exile_objective: i8
    offered: Annotated[Array[i8], DRAFT_OFFER]
    kept: i8
    leader: i8
    ballot: flag
    sabotage: u8
    first_sabotage_round: i8
    lies: i8


class Conduct(Record):
    """What everyone has seen a player do. Arrays go by place, or by the other player's seat.

    Attributes:
        drawn: Cards got from each deck (0 is the starting deck) and not shown since.
        suspect: The seat last named as a suspect, or `NONE`.
        votes_against: Votes to exile each player. `votes_for` are the votes to keep them.
        given: Cards given to resolved crises; `tainted`, to those in which a bad card came out.
        blame: The player's share of the bad cards, in `BLAME`ths of a card (`evidence.py`).
        contradicted: Claims made in rounds whose claims cannot all have been true.
    """

    searches: Annotated[Array[i8], PLACES]
    drawn: Annotated[Array[i8], PLACES]
    assaults: Annotated[Array[i8], MAX_PLAYERS]
    accusations: Annotated[Array[i8], MAX_PLAYERS]
    votes_against: Annotated[Array[i8], MAX_PLAYERS]
    votes_for: Annotated[Array[i8], MAX_PLAYERS]
    suspect: i8
    given: i8
    tainted: i8
    blame: i8
    claims: i8
    contradicted: i8
    kills: i8
    barricades: i8
    cleanings: i8
    food_added: i8
    food_spent: i8
    noise: i8
    attracted: i8
    donations: i8
    gifts: i8
    refusals: i8
    thefts: i8
    losses: i8


class Player(Record):
    """`dice[face]` counts unused dice. `given` lies on the crisis.

    Of those cards, everyone knows the ones `given_openly`, which were equipped.
    An exile's `secrets.betrayer` is public, and so is `secrets.objective` once `revealed`.
    """

    party: i64
    dice: Annotated[Array[i8], 7]
    hand: Pile
    given: Pile
    given_openly: Pile
    exiled: flag
    revealed: flag
    won: flag
    secrets: Secrets
    conduct: Conduct


class Knowledge(Record):
    """What one observer knows of each player's hand."""

    hands: Annotated[Array[Sightings], MAX_PLAYERS]


class CrisisRecord(Record):
    """One round's crisis, as everyone saw it.

    Attributes:
        given: How many cards each seat gave.
        claimed: What each seat said that its cards are worth, or `NONE`. 0 is "I hold none".
        help: What the matching cards were worth, once `resolved`. `harm` is for the others.
        helpful_from: The matching cards, counted by the deck that they name; so `harmful_from`.
        openly_harmful_from: Those of the latter that were equipped, so that all know the giver.
    """

    crisis: i8
    resolved: flag
    failed: flag
    needed: i8
    help: i16
    harm: i16
    given: Annotated[Array[i8], MAX_PLAYERS]
    claimed: Annotated[Array[i8], MAX_PLAYERS]
    helpful_from: Annotated[Array[i8], PLACES]
    harmful_from: Annotated[Array[i8], PLACES]
    openly_harmful_from: Annotated[Array[i8], PLACES]


class Turn(Record):
    """The turn in progress.

    Attributes:
        moved: The survivors who have moved.
        happened: The `Trigger`s that the latest action met, with its survivor and place in
            `subject` and `place`.
        held_die: The face that the player chose to spend next, or 0 for the lowest that will do.
        refused: The seats that have refused a request.
        noise: The noise tokens that the latest search has placed.
    """

    moved: i64
    happened: i16
    seat: i8
    subject: i8
    place: i8
    held_die: i8
    refused: i8
    noise: i8
    acted: flag
    called_vote: flag
    named_suspect: flag


class State(BaseState):
    """A whole game.

    Attributes:
        present: The survivors at each place.
        unmet: The survivors still in their deck. `dead` are those who left the game.
        used: The survivors who have used their ability this round. `copied` are those whose
            ability a mimic has used.
        steps: Pending steps. The last of the first `depth` is the question being asked.
        round: From 1, and 0 in the draft. `rounds_left` includes the present one.
        turns_taken: The turns begun this round.
        bereft: The seats that have just lost their last survivor.
        no_moves: How many more ends of rounds the ban lasts; so `no_feeding`.
        in_batch: A batch of zombies is arriving, and morale is checked only after it.
        dilemma: The crossroads card being resolved, or 0. `fortune` is its roll.
        accused: The seat whose exile is being voted on, or `NONE`. `voted` are the seats done.
        decks: The starting deck's remainder, then each location's deck.
        removed: How many of each card are out of the game, those given to the objective included.
        donated: The cards given to the main objective, by symbol.
        history: Each round's crisis. The present one is `history[round - 1]`.
    """

    present: Annotated[Array[i64], PLACES]
    unmet: i64
    dead: i64
    used: i64
    copied: i64
    passing: i64
    turn: Turn
    steps: Annotated[Array[Step], MAX_STEPS]
    depth: i8
    objective: i8
    ending: i8
    round: i8
    rounds_left: i8
    first_player: i8
    turns_taken: i8
    morale: i8
    food: i8
    starvation: i8
    helpless: i8
    samples: i8
    bereft: i8
    no_moves: i8
    no_feeding: i8
    in_batch: flag
    dilemma: i8
    fortune: i8
    accused: i8
    voted: i8
    gear_count: i8
    waste_count: i16
    deaths: i16
    zombies: Annotated[Array[i8], ENTRANCES]
    barricades: Annotated[Array[i8], ENTRANCES]
    noise: Annotated[Array[i8], PLACES]
    donated: Annotated[Array[i8], SYMBOLS]
    seats: Annotated[Array[Player], MAX_PLAYERS]
    survivors: Annotated[Array[Survivor], MAX_SURVIVORS]
    gear: Annotated[Array[Gear], MAX_EQUIPMENT]
    decks: Annotated[Array[Deck], PLACES]
    crises: Deck
    crossroads: CrossroadsDeck
    waste: Annotated[Array[i8], MAX_CARDS]
    removed: Annotated[Array[i8], MAX_KINDS]
    knowledge: Annotated[Array[Knowledge], OBSERVERS]
    history: Annotated[Array[CrisisRecord], MAX_ROUNDS]
