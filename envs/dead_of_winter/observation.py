"""The layout of what a seat sees. Seats count clockwise from its own, and what is absent is 0."""

from typing import Annotated, Any

from turncoat.compiler.records import Array, Record, u8
from turncoat.core.engine import MAX_PLAYERS
from turncoat.core.observations import Shown, labels_of
from turncoat.dead_of_winter.content import EXILE_GOALS, LOYAL_GOALS, numbers
from turncoat.dead_of_winter.slots import slots_of
from turncoat.dead_of_winter.state import Do
from turncoat.dead_of_winter.vocabulary import (
    COLONY_ENTRANCES,
    MAX_ITEMS,
    MAX_LOYAL,
    MAX_NEEDS,
    MAX_OBJECTIVES,
    MAX_PARTY,
    PLACES,
    SYMBOLS,
    Symbol,
)

QUESTIONS = int(Do.SPEAK)
PAST_CRISES = 3
TALENTS = 5
Row = Array[u8]

BY_QUESTION = labels_of(Do)[:QUESTIONS]
BY_SYMBOL = labels_of(Symbol)
BY_TALENT = ("kills", "searches", "supplies", "helps-dice", "endures")


def by_place(pack: Any) -> dict[str, int]:
    return numbers(pack).places


def by_location(pack: Any) -> dict[str, int]:
    return {name: place - 1 for name, place in by_place(pack).items() if place}


def by_item(pack: Any) -> dict[str, int]:
    return numbers(pack).items


def by_objective(pack: Any) -> dict[str, int]:
    return slots_of(pack, "objectives")


def by_secret_objective(pack: Any) -> dict[str, int]:
    """A betrayal that shares a loyal objective's name is told apart by its table's."""
    return slots_of(pack, "loyal") | {
        f"betrayal.{name}" if name in pack.loyal else name: MAX_LOYAL + slot
        for name, slot in slots_of(pack, "betrayal").items()
    }


class QuestionView(Record):
    kind: Annotated[
        Row, QUESTIONS, Shown(1, "What this seat is asked, one-hot by `state.Do`", BY_QUESTION)
    ]
    left: Annotated[u8, Shown(4, "Kills, barricades or cards still to come in this action")]
    place: Annotated[Row, PLACES, Shown(1, "Where the survivor concerned is, one-hot", by_place)]
    symbol: Annotated[
        Row, SYMBOLS, Shown(2, "Cards seen in a search, or the symbol requested", BY_SYMBOL)
    ]
    safe: Annotated[u8, Shown(1, "The move being chosen rolls no exposure")]


class ColonyView(Record):
    morale: Annotated[u8, Shown(10, "Morale")]
    last_morale: Annotated[Row, 2, Shown(1, "Morale is at most 1, and at most 2")]
    round: Annotated[u8, Shown(10, "The round, from 1")]
    rounds_left: Annotated[u8, Shown(10, "Rounds left, this one included")]
    last_round: Annotated[u8, Shown(1, "This is the last round")]
    turns_left: Annotated[u8, Shown(4, "Turns to come after this one, this round")]
    food: Annotated[u8, Shown(12, "Food in the supply")]
    food_needed: Annotated[u8, Shown(12, "Food that the colony would eat now")]
    food_short: Annotated[u8, Shown(4, "How much of that is lacking")]
    starvation: Annotated[u8, Shown(4, "Starvation tokens")]
    helpless: Annotated[u8, Shown(12, "Helpless survivors")]
    waste: Annotated[u8, Shown(20, "Cards in the waste pile")]
    waste_penalty: Annotated[u8, Shown(2, "Morale that the waste would cost now")]
    dead: Annotated[u8, Shown(8, "Survivors who have left the game")]
    no_moves: Annotated[u8, Shown(1, "Moving is banned")]
    no_feeding: Annotated[u8, Shown(1, "Food cannot raise dice")]
    zombies: Annotated[Row, COLONY_ENTRANCES, Shown(3, "Zombies at each colony entrance")]
    barricades: Annotated[Row, COLONY_ENTRANCES, Shown(3, "Barricades at each colony entrance")]
    overruns: Annotated[Row, COLONY_ENTRANCES, Shown(2, "Overruns due at each colony entrance")]
    rulebook: Annotated[u8, Shown(1, "Each card counts 1 in a crisis, as under `rulebook`")]
    cooperative: Annotated[u8, Shown(1, "The game is cooperative")]


class ObjectiveView(Record):
    which: Annotated[Row, MAX_OBJECTIVES, Shown(1, "The main objective, one-hot", by_objective)]
    short: Annotated[Row, MAX_NEEDS, Shown(16, "How far each of its needs is from being met")]
    nearly: Annotated[u8, Shown(4, "4 less the sum of those shortfalls, if that is positive")]
    met: Annotated[u8, Shown(1, "It would be met if checked now")]
    wants: Annotated[Row, SYMBOLS, Shown(1, "The symbols of the cards that it wants", BY_SYMBOL)]


class OutcomeView(Record):
    morale_up: Annotated[u8, Shown(2, "Morale gained")]
    morale_down: Annotated[u8, Shown(2, "Morale lost")]
    food_up: Annotated[u8, Shown(4, "Food gained")]
    food_down: Annotated[u8, Shown(4, "Food lost, and mouths or starvation added")]
    safer: Annotated[u8, Shown(6, "Zombies or noise removed, and barricades added")]
    danger: Annotated[u8, Shown(12, "Zombies or noise added, and barricades removed")]
    healing: Annotated[u8, Shown(4, "Tokens healed")]
    injury: Annotated[u8, Shown(6, "Tokens and exposure rolls, a death counting 3")]
    gains: Annotated[u8, Shown(3, "Cards and dice gained, or waste cleaned")]
    losses: Annotated[u8, Shown(3, "Cards and dice lost, and other setbacks")]
    recruits: Annotated[u8, Shown(1, "A survivor joins")]
    chancy: Annotated[u8, Shown(1, "Some of this depends on a roll")]


class PastCrisisView(Record):
    given: Annotated[Row, MAX_PLAYERS, Shown(4, "Cards given by each seat")]
    help: Annotated[u8, Shown(8, "The worth of the matching cards")]
    harm: Annotated[u8, Shown(3, "The worth of the others")]
    failed: Annotated[u8, Shown(1, "It failed")]


class CrisisView(Record):
    symbols: Annotated[Row, SYMBOLS, Shown(1, "The symbols that match", BY_SYMBOL)]
    needed: Annotated[u8, Shown(5, "The total that averts it")]
    cards: Annotated[u8, Shown(8, "Cards given so far")]
    short: Annotated[u8, Shown(5, "What it lacks, if claims are true and other cards count 1")]
    surplus: Annotated[u8, Shown(3, "What it has to spare, on the same terms")]
    my_help: Annotated[u8, Shown(5, "The worth of this seat's cards on it, if positive")]
    my_harm: Annotated[u8, Shown(3, "The same, if negative")]
    in_hand: Annotated[u8, Shown(6, "The worth of the matching cards in this seat's hand")]
    next_symbols: Annotated[Row, SYMBOLS, Shown(1, "The next crisis's symbols, if seen", BY_SYMBOL)]
    later_symbols: Annotated[Row, SYMBOLS, Shown(1, "Those of the one after, if seen", BY_SYMBOL)]
    penalty: OutcomeView
    past: Annotated[Array[PastCrisisView], PAST_CRISES]


class SelfView(Record):
    betrayer: Annotated[u8, Shown(1, "This seat is the betrayer")]
    objective: Annotated[
        Row,
        EXILE_GOALS - LOYAL_GOALS,
        Shown(1, "The secret objective: 40 loyal, then betrayals", by_secret_objective),
    ]
    needs_main: Annotated[u8, Shown(1, "Winning needs the main objective")]
    needs_collapse: Annotated[u8, Shown(1, "Winning needs morale at 0")]
    short: Annotated[Row, MAX_NEEDS, Shown(4, "How far each private need is from being met")]
    total_short: Annotated[u8, Shown(8, "The sum of those, with an exiled betrayer's second goal")]
    met: Annotated[u8, Shown(1, "The private needs are all met")]
    wants: Annotated[
        Row, SYMBOLS, Shown(3, "Cards of each symbol that they still call for", BY_SYMBOL)
    ]
    keeps: Annotated[
        Row, SYMBOLS, Shown(1, "Symbols of which the hand has none to spare", BY_SYMBOL)
    ]
    hand: Annotated[
        Row, MAX_ITEMS, Shown(3, "Each item in the hand, or equipped and unused", by_item)
    ]
    symbols: Annotated[Row, SYMBOLS, Shown(4, "Cards in the hand by symbol", BY_SYMBOL)]
    dice: Annotated[Row, 6, Shown(4, "Unused dice showing at least 1, 2 and so on")]
    held_die: Annotated[u8, Shown(6, "The die picked out to spend next")]


class SurvivorView(Record):
    """In the draft, the first four slots show those dealt, and those kept are in the colony."""

    place: Annotated[Row, PLACES, Shown(1, "Where it is, one-hot", by_place)]
    health: Annotated[u8, Shown(5, "Wounds that would kill it; 0 for an empty slot")]
    frostbite: Annotated[u8, Shown(1, "It is frostbitten")]
    attack: Annotated[u8, Shown(6, "Faces with which it can attack")]
    search: Annotated[u8, Shown(6, "Faces with which it can search")]
    influence: Annotated[u8, Shown(70, "Influence")]
    talent: Annotated[
        Row, TALENTS, Shown(1, "It kills, searches, supplies, helps dice or endures", BY_TALENT)
    ]
    safe_attacks: Annotated[u8, Shown(1, "Its attacks roll no exposure")]
    gear: Annotated[u8, Shown(3, "Cards equipped")]
    moved: Annotated[u8, Shown(1, "It has moved this turn")]
    zombies: Annotated[u8, Shown(4, "Zombies where it is")]
    doomed: Annotated[u8, Shown(1, "The zombies due would overrun and kill it")]
    concerned: Annotated[u8, Shown(1, "The present question is about it")]


class PlaceView(Record):
    people: Annotated[u8, Shown(8, "Survivors, helpless ones included")]
    mine: Annotated[u8, Shown(3, "This seat's survivors")]
    zombies: Annotated[u8, Shown(8, "Zombies")]
    barricades: Annotated[u8, Shown(6, "Barricades")]
    margin: Annotated[u8, Shown(4, "More zombies that it could take, beyond those due")]
    overruns: Annotated[u8, Shown(2, "Overruns that the zombies due would cause")]
    noise: Annotated[u8, Shown(4, "Noise tokens")]
    deck: Annotated[u8, Shown(20, "Cards in its deck")]
    top: Annotated[u8, Shown(SYMBOLS, "1 + the top card's symbol, if this seat has seen it")]


class SeatView(Record):
    member: Annotated[u8, Shown(1, "The seat is in the game and not in exile")]
    exiled: Annotated[u8, Shown(1, "It is in exile")]
    unmasked: Annotated[u8, Shown(1, "Exile showed it to be the betrayer")]
    first: Annotated[u8, Shown(1, "It is the first player")]
    active: Annotated[u8, Shown(1, "It is its turn")]
    accused: Annotated[u8, Shown(1, "Its exile is being voted on")]
    hand: Annotated[u8, Shown(10, "Cards in its hand")]
    known_help: Annotated[u8, Shown(2, "Cards seen in its hand that match the crisis")]
    survivors: Annotated[u8, Shown(6, "Survivors")]
    weapons: Annotated[u8, Shown(4, "Weapons equipped")]
    dice: Annotated[u8, Shown(6, "Unused dice")]
    giving: Annotated[u8, Shown(4, "Cards on this crisis")]
    claim: Annotated[u8, Shown(5, "What it says that they are worth")]
    claims_none: Annotated[u8, Shown(1, "It says that it holds nothing that would help")]
    given: Annotated[u8, Shown(12, "Cards given to past crises")]
    tainted: Annotated[u8, Shown(6, "Those given to crises in which a bad card came out")]
    blame: Annotated[u8, Shown(24, "Its share of the bad cards, in twelfths, by deck and number")]
    contradicted: Annotated[u8, Shown(2, "Its claims in rounds when more was claimed than given")]
    searches: Annotated[Row, PLACES - 1, Shown(6, "Its searches at each location", by_location)]
    suspected: Annotated[u8, Shown(3, "Players who name it as their suspect")]
    my_suspect: Annotated[u8, Shown(1, "This seat names it as its suspect")]
    hostility: Annotated[u8, Shown(3, "Its suspicion of, votes against and assaults on this seat")]
    votes: Annotated[u8, Shown(6, "Votes cast to exile it")]
    accusations: Annotated[u8, Shown(3, "Votes that it has called")]
    violence: Annotated[u8, Shown(3, "Its assaults and thefts")]
    work: Annotated[u8, Shown(20, "Its kills, barricades, cleanings, gifts and donations")]
    food_added: Annotated[u8, Shown(12, "Food that it has added")]
    food_spent: Annotated[u8, Shown(6, "Food that it has spent on dice")]
    disturbance: Annotated[
        u8, Shown(10, "Noise that it has made and zombies that it has attracted")
    ]
    refusals: Annotated[u8, Shown(6, "Requests that it has refused")]
    losses: Annotated[u8, Shown(4, "Its survivors who died")]


class Observation(Record):
    question: QuestionView
    colony: ColonyView
    objective: ObjectiveView
    crisis: CrisisView
    no: OutcomeView
    yes: OutcomeView
    me: SelfView
    survivors: Annotated[Array[SurvivorView], MAX_PARTY]
    places: Annotated[Array[PlaceView], PLACES]
    seats: Annotated[Array[SeatView], MAX_PLAYERS]
