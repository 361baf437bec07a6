"""The whole truth, for a critic. Seats count clockwise from the deciding one."""

from typing import Annotated

from turncoat.compiler.language import entry, lowest_bit, rule
from turncoat.compiler.records import Array, Record, i8, u8
from turncoat.core.engine import MAX_PLAYERS, TrueState
from turncoat.core.observations import Shown
from turncoat.dead_of_winter.content import EXILED_BETRAYER_GOALS, Content, Goal
from turncoat.dead_of_winter.observation import (
    BY_QUESTION,
    BY_SYMBOL,
    QUESTIONS,
    Row,
    by_item,
    by_objective,
    by_place,
)
from turncoat.dead_of_winter.observer import bit, byte, mark, shown_kind
from turncoat.dead_of_winter.rules.board import clockwise, relative, survivors_at
from turncoat.dead_of_winter.rules.crisis import current, pile_worth
from turncoat.dead_of_winter.rules.goals import own_goals
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import DRAFT_OFFER, NONE, Deck, State
from turncoat.dead_of_winter.vocabulary import (
    ENTRANCES,
    EVERYWHERE,
    MAX_CRISES,
    MAX_CROSSROADS,
    MAX_ITEMS,
    MAX_KINDS,
    MAX_OBJECTIVES,
    MAX_ROUNDS,
    MAX_SURVIVORS,
    PLACES,
    SYMBOLS,
    Measure,
)

CARDS_DEEP = 20
CROSSROADS_DEEP = 10


class TrueColony(Record):
    question: Annotated[Row, QUESTIONS, Shown(1, "What is being asked, one-hot", BY_QUESTION)]
    about: Annotated[u8, Shown(MAX_SURVIVORS, "1 + the survivor that it concerns")]
    left: Annotated[u8, Shown(10, "How many of its kills, barricades or cards are left")]
    accused: Annotated[u8, Shown(MAX_PLAYERS, "1 + the seat whose exile is being voted on")]
    seat: Annotated[u8, Shown(MAX_PLAYERS - 1, "The deciding seat's own number")]
    objective: Annotated[Row, MAX_OBJECTIVES, Shown(1, "The main objective, one-hot", by_objective)]
    morale: Annotated[u8, Shown(10, "Morale")]
    round: Annotated[u8, Shown(10, "The round, from 1; 0 in the draft")]
    rounds_left: Annotated[u8, Shown(10, "Rounds left, this one included")]
    turns_taken: Annotated[u8, Shown(MAX_PLAYERS, "Turns begun this round")]
    food: Annotated[u8, Shown(20, "Food in the supply")]
    starvation: Annotated[u8, Shown(5, "Starvation tokens")]
    helpless: Annotated[u8, Shown(20, "Helpless survivors")]
    waste: Annotated[u8, Shown(30, "Cards in the waste pile")]
    samples: Annotated[u8, Shown(20, "Zombie samples")]
    no_moves: Annotated[u8, Shown(2, "Rounds for which nobody may move")]
    no_feeding: Annotated[u8, Shown(2, "Rounds for which food cannot raise dice")]
    donated: Annotated[Row, SYMBOLS, Shown(12, "Cards given to the main objective", BY_SYMBOL)]
    zombies: Annotated[Row, ENTRANCES, Shown(4, "Zombies at each entrance, the colony's first")]
    barricades: Annotated[Row, ENTRANCES, Shown(4, "Barricades at each entrance")]
    noise: Annotated[Row, PLACES, Shown(4, "Noise tokens", by_place)]


class TrueStories(Record):
    crisis: Annotated[Row, SYMBOLS, Shown(1, "The symbols that match this crisis", BY_SYMBOL)]
    next_crisis: Annotated[Row, SYMBOLS, Shown(1, "Those that match the next", BY_SYMBOL)]
    crises: Annotated[Row, MAX_ROUNDS, Shown(MAX_CRISES, "The crises to come, by number")]
    dilemma: Annotated[u8, Shown(MAX_CROSSROADS, "The crossroads card being resolved, by number")]
    crossroads: Annotated[
        Row, CROSSROADS_DEEP, Shown(MAX_CROSSROADS, "The top crossroads cards, by number")
    ]


class TrueDeck(Record):
    count: Annotated[u8, Shown(20, "Cards in a location's deck")]
    top: Annotated[Row, SYMBOLS, Shown(1, "The top card's symbol, one-hot", BY_SYMBOL)]
    order: Annotated[
        Row, CARDS_DEEP, Shown(MAX_KINDS, "Its cards from the top, as events number them")
    ]


class TrueSeat(Record):
    playing: Annotated[u8, Shown(1, "The seat is in the game")]
    betrayer: Annotated[u8, Shown(1, "It is the betrayer")]
    exiled: Annotated[u8, Shown(1, "It is in exile")]
    first: Annotated[u8, Shown(1, "It is the first player")]
    active: Annotated[u8, Shown(1, "It is its turn")]
    ballot: Annotated[u8, Shown(1, "It has voted yes in the vote in hand")]
    goals: Annotated[
        Row, 2, Shown(EXILED_BETRAYER_GOALS, "Its secret and exile objectives, by number")
    ]
    needs_main: Annotated[u8, Shown(1, "Winning needs the main objective")]
    needs_collapse: Annotated[u8, Shown(1, "Winning needs morale at 0")]
    wants: Annotated[Row, SYMBOLS, Shown(1, "Symbols that its objective counts", BY_SYMBOL)]
    items: Annotated[Row, MAX_ITEMS, Shown(3, "Each item in its hand or equipped", by_item)]
    symbols: Annotated[Row, SYMBOLS, Shown(5, "Cards in its hand", BY_SYMBOL)]
    given: Annotated[u8, Shown(4, "Its cards on this crisis")]
    help: Annotated[u8, Shown(5, "Their worth, if positive")]
    harm: Annotated[u8, Shown(3, "Their worth, if negative")]
    claim: Annotated[u8, Shown(5, "What it says that they are worth")]
    blame: Annotated[u8, Shown(24, "Its share of the bad cards, as the table sees it")]
    sabotage: Annotated[u8, Shown(6, "The bad cards that it has really given")]
    dice: Annotated[Row, 6, Shown(4, "Unused dice showing each face")]
    places: Annotated[Row, PLACES, Shown(4, "Its survivors at each place", by_place)]


class TrueSurvivors(Record):
    """Each row goes by rising influence."""

    player: Annotated[
        Row, MAX_SURVIVORS, Shown(MAX_PLAYERS, "1 + the seat that has or may draft it")
    ]
    place: Annotated[Row, MAX_SURVIVORS, Shown(PLACES, "1 + where it is")]
    injuries: Annotated[Row, MAX_SURVIVORS, Shown(4, "Its wounds and frostbite")]
    spent: Annotated[Row, MAX_SURVIVORS, Shown(3, "1 if it has moved, + 2 if its ability is used")]


class Truth(Record):
    colony: TrueColony
    stories: TrueStories
    decks: Annotated[Array[TrueDeck], PLACES - 1]
    seats: Annotated[Array[TrueSeat], MAX_PLAYERS]
    survivors: TrueSurvivors


@rule
def write_row(row: Array[u8], counts: Array[i8]) -> None:
    for index in range(len(row)):
        row[index] = counts[index]


@rule
def write_colony(state: State, content: Content, colony: TrueColony) -> None:
    if not state.done:
        step = top(state)
        colony.question[shown_kind(step.kind)] = 1
        colony.about, colony.left = 1 + step.who, byte(step.count)
    if state.accused != NONE:
        colony.accused = 1 + relative(state, state.seat, state.accused)
    colony.seat, colony.objective[content.slots.objectives[state.objective]] = state.seat, 1
    colony.morale, colony.round, colony.rounds_left = state.morale, state.round, state.rounds_left
    colony.turns_taken, colony.food = state.turns_taken, state.food
    colony.starvation, colony.helpless = state.starvation, state.helpless
    colony.waste, colony.samples = state.waste_count, state.samples
    colony.no_moves, colony.no_feeding = state.no_moves, state.no_feeding
    write_row(colony.donated, state.donated)
    write_row(colony.zombies, state.zombies)
    write_row(colony.barricades, state.barricades)
    write_row(colony.noise, state.noise)


@rule
def write_stories(state: State, content: Content, stories: TrueStories) -> None:
    if state.round > 0:
        mark(stories.crisis, content.crisis_symbols[current(state).crisis])
    mark(stories.next_crisis, content.crisis_symbols[state.crises.cards[0]])
    write_row(stories.crises, state.crises.cards)
    stories.dilemma = state.dilemma
    for index in range(min(state.crossroads.count, CROSSROADS_DEEP)):
        stories.crossroads[index] = state.crossroads.cards[index]


@rule
def write_deck(content: Content, deck: Deck, shown: TrueDeck) -> None:
    shown.count = deck.count
    shown.top[content.cards[deck.cards[0]].symbol] = bit(deck.count > 0)
    write_row(shown.order, deck.cards)


@rule
def counted_symbols(goal: Goal) -> int:
    symbols = 0
    for need in goal.needs:
        symbols |= need.symbols * bit(need.measure <= Measure.EQUIPPED_LEAD)
    return symbols


@rule
def write_seat(state: State, content: Content, seat: int, shown: TrueSeat) -> None:
    player = state.seats[seat]
    secrets, (first, second) = player.secrets, own_goals(state, seat)
    shown.playing, shown.betrayer, shown.exiled = 1, bit(secrets.betrayer), bit(player.exiled)
    shown.first, shown.active = bit(seat == state.first_player), bit(seat == state.turn.seat)
    shown.ballot, shown.blame = bit(secrets.ballot), player.conduct.blame
    shown.goals[0], shown.goals[1] = secrets.objective, secrets.exile_objective
    goal, shown.sabotage = content.goals[first], secrets.sabotage
    shown.needs_main, shown.needs_collapse = bit(goal.main), bit(goal.collapse)
    in_exile = counted_symbols(content.goals[second]) if second else 0
    mark(shown.wants, counted_symbols(goal) | in_exile)
    for face in range(6):
        shown.dice[face] = player.dice[face + 1]
    if state.round > 0:
        worth = pile_worth(state, content, player.given)
        shown.given, shown.help, shown.harm = player.given.count, byte(worth), byte(-worth)
        shown.claim = byte(current(state).claimed[seat])


@rule
def write_hands(state: State, content: Content, truth: Truth) -> None:
    """One loop serves every hand, since each mispredicted exit costs more than a card."""
    largest = 0
    for seat in range(state.players):
        largest = max(largest, state.seats[seat].hand.count)
    for index in range(largest):
        for steps in range(state.players):
            hand, shown = state.seats[clockwise(state, state.seat, steps)].hand, truth.seats[steps]
            card, held = content.cards[hand.cards[index]], bit(index < hand.count)
            shown.items[card.item] += held
            shown.symbols[card.symbol] += held


@rule
def write_draft(state: State, shown: TrueSurvivors) -> None:
    for seat in range(state.players):
        secrets = state.seats[seat].secrets
        for slot in range(DRAFT_OFFER):
            shown.player[secrets.offered[slot]] = 1 + relative(state, state.seat, seat)
            shown.place[secrets.offered[slot]] = secrets.kept >> slot & 1


@rule
def write_survivors(state: State, truth: Truth) -> None:
    left, shown = survivors_at(state, EVERYWHERE), truth.survivors
    while left:
        who = lowest_bit(left)
        left &= left - 1
        survivor = state.survivors[who]
        steps = relative(state, state.seat, survivor.owner)
        shown.player[who], shown.place[who] = 1 + steps, 1 + survivor.place
        shown.injuries[who] = survivor.wounds + survivor.frostbite
        shown.spent[who] = (state.turn.moved >> who & 1) + 2 * (state.used >> who & 1)
        truth.seats[steps].places[survivor.place] += 1


@entry
def write_truth(state: State, content: Content, truth: Truth) -> None:
    write_colony(state, content, truth.colony)
    write_stories(state, content, truth.stories)
    for place in range(1, PLACES):
        write_deck(content, state.decks[place], truth.decks[place - 1])
    for steps in range(state.players):
        write_seat(state, content, clockwise(state, state.seat, steps), truth.seats[steps])
    write_hands(state, content, truth)
    if state.round == 0:
        write_draft(state, truth.survivors)
    write_survivors(state, truth)
    for index in range(state.gear_count):
        gear = state.gear[index]
        if gear.bearer != NONE:
            steps = relative(state, state.seat, state.survivors[gear.bearer].owner)
            truth.seats[steps].items[content.cards[gear.card].item] += 1


TRUE_STATE = TrueState(Truth, write_truth)
