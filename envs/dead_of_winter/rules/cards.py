"""Moving cards between hands, decks and the waste pile. Cards that leave play do so face up."""

from turncoat.compiler.language import clear, rule
from turncoat.core.dice import below, shuffle
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import has, tally
from turncoat.dead_of_winter.rules.knowledge import (
    forget,
    remember,
    saw_enter,
    saw_held,
    saw_leave,
    set_doubt,
)
from turncoat.dead_of_winter.state import ALL_OBSERVERS, Deck, Pile, State, Stream
from turncoat.dead_of_winter.vocabulary import COLONY, MAX_PILE, PLACES, Symbol


@rule
def put(pile: Pile, card: int) -> None:
    index = pile.count
    while index > 0 and pile.cards[index - 1] > card:
        pile.cards[index] = pile.cards[index - 1]
        index -= 1
    pile.cards[index] = card
    pile.count += 1


@rule
def take(pile: Pile, card: int) -> None:
    pile.count -= 1
    for index in range(pile.count):
        if pile.cards[index] >= card:
            pile.cards[index] = pile.cards[index + 1]
    pile.cards[pile.count] = 0


@rule
def draw(deck: Deck, index: int) -> int:
    """Take out the card with `index` others above it."""
    card = deck.cards[index]
    deck.count -= 1
    for later in range(index, deck.count):
        deck.cards[later], deck.seen_by[later] = deck.cards[later + 1], deck.seen_by[later + 1]
    deck.cards[deck.count] = deck.seen_by[deck.count] = 0
    return card


@rule
def put_under(deck: Deck, card: int, seen_by: int) -> None:
    deck.cards[deck.count], deck.seen_by[deck.count] = card, seen_by
    deck.count += 1


@rule
def reshuffle(state: State, deck: Deck) -> None:
    shuffle(state.dice, Stream.RESHUFFLE, deck.cards, deck.count)
    clear(deck.seen_by)


@rule
def shuffle_in(state: State, place: int, card: int) -> None:
    deck = state.decks[place]
    if deck.count == MAX_PILE:
        state.removed[card] += 1
        return
    put_under(deck, card, 0)
    remember(deck.shuffled_in, card)
    reshuffle(state, deck)


@rule
def is_starting(content: Content, card: int) -> bool:
    return content.cards[card].deck == COLONY


@rule
def gain(state: State, content: Content, seat: int, card: int, observers: int) -> None:
    """A card enters a hand in sight of `observers`. One that does not fit leaves the game."""
    player = state.seats[seat]
    if player.hand.count == MAX_PILE:
        state.removed[card] += 1
        return
    put(player.hand, card)
    saw_enter(state, seat, card, observers)
    if observers == ALL_OBSERVERS:
        deck = content.cards[card].deck
        player.conduct.drawn[deck] = tally(player.conduct.drawn[deck], 1)


@rule
def draw_into_hand(
    state: State, content: Content, log: Log, seat: int, place: int, index: int
) -> None:
    """Take a card of a deck face down. Whoever knew that card knows where it went."""
    deck, conduct = state.decks[place], state.seats[seat].conduct
    observers = deck.seen_by[index]
    card = draw(deck, index)
    set_doubt(deck.shuffled_in, True)
    gain(state, content, seat, card, observers)
    conduct.drawn[place] = tally(conduct.drawn[place], 1)
    emit(log, Saw.KEPT, seat, card, 0, 0, 0, 1 << seat)


@rule
def lay_down(state: State, content: Content, seat: int, card: int) -> None:
    """A card leaves a hand face up."""
    player, home = state.seats[seat], content.cards[card].deck
    take(player.hand, card)
    saw_leave(state, seat, card, ALL_OBSERVERS)
    player.conduct.drawn[home] = tally(player.conduct.drawn[home], -1)
    for place in range(1, PLACES):
        forget(state.decks[place].shuffled_in, -card)


@rule
def discard(state: State, content: Content, log: Log, holder: int, seat: int, card: int) -> None:
    """W17: a card that `seat` plays from `holder`'s hand is waste. W21: unless it is an exile."""
    lay_down(state, content, holder, card)
    emit(log, Saw.PLAYED, holder, card)
    if content.cards[card].leaves or state.seats[seat].exiled:
        state.removed[card] += 1
    else:
        state.waste[state.waste_count] = card
        state.waste_count += 1


@rule
def lose(state: State, content: Content, log: Log, seat: int, card: int) -> None:
    """A card from the hand leaves the game."""
    lay_down(state, content, seat, card)
    state.removed[card] += 1
    emit(log, Saw.LOST_CARD, seat, card)


@rule
def lose_hand(state: State, content: Content, log: Log, seat: int) -> None:
    hand = state.seats[seat].hand
    while hand.count > 0:
        lose(state, content, log, seat, hand.cards[hand.count - 1])


@rule
def clean_waste(state: State, log: Log, seat: int, cards: int) -> None:
    """W16: the top cards of the waste pile leave the game."""
    cards = min(cards, state.waste_count)
    for _ in range(cards):
        state.waste_count -= 1
        state.removed[state.waste[state.waste_count]] += 1
        state.waste[state.waste_count] = 0
    emit(log, Saw.CLEANED, seat, cards)


@rule
def spoil_food(state: State, content: Content, log: Log, seat: int) -> None:
    """The food cards that have left the game go on the waste pile."""
    before = state.waste_count
    for card in range(1, content.card_count + 1):
        if content.cards[card].symbol == Symbol.FOOD:
            for _ in range(state.removed[card]):
                state.waste[state.waste_count] = card
                state.waste_count += 1
            state.removed[card] = 0
    emit(log, Saw.SPOILED, seat, state.waste_count - before)


@rule
def random_card(state: State, seat: int) -> int:
    """Any card of a hand that is not empty."""
    hand = state.seats[seat].hand
    return hand.cards[below(state.dice, Stream.THEFT, hand.count)]


@rule
def show_random_card(state: State, log: Log, seat: int, observers: int) -> None:
    if state.seats[seat].hand.count > 0:
        card = random_card(state, seat)
        saw_held(state, seat, card, observers)
        emit(log, Saw.SHOWED, seat, card, 0, 0, 0, observers)


@rule
def pass_card(state: State, content: Content, log: Log, giver: int, taker: int, card: int) -> None:
    """A card changes hands, seen only by the two players."""
    both = (1 << giver) | (1 << taker)
    take(state.seats[giver].hand, card)
    saw_leave(state, giver, card, both)
    gain(state, content, taker, card, both)
    theirs, mine = state.seats[giver].conduct.drawn, state.seats[taker].conduct.drawn
    for place in range(PLACES):  # For all that the others know, it came from any of these decks.
        mine[place] = tally(mine[place], min(theirs[place], 1))
    emit(log, Saw.PASSED_CARD, giver, taker)
    emit(log, Saw.CARD_PASSED, giver, card, 0, 0, 0, both)


@rule
def count_cards(content: Content, pile: Pile, symbols: int, starting: bool) -> int:
    """The cards of a pile with one of these symbols. Starting cards count only if `starting`."""
    found = 0
    for index in range(pile.count):
        card = pile.cards[index]
        if has(symbols, content.cards[card].symbol) and (
            starting or not is_starting(content, card)
        ):
            found += 1
    return found
