"""Questions that a player answers with a card from the hand."""

from turncoat.compiler.language import rule
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import has, tally
from turncoat.dead_of_winter.rules.cards import is_starting, lay_down, pass_card
from turncoat.dead_of_winter.rules.powers import can_play, play
from turncoat.dead_of_winter.state import NONE, Do, State


@rule
def suits(state: State, content: Content, kind: int, symbols: int, card: int) -> bool:
    """Whether a card answers a question of this kind."""
    if not has(symbols, content.cards[card].symbol):
        return False
    if kind == Do.EQUIP:
        return content.cards[card].equips
    if kind == Do.DONATE:
        return not is_starting(content, card)
    if kind == Do.GIVE and content.profile.gifts_played_at_once:
        return can_play(state, content, state.turn.seat, card)
    return True


@rule
def suitable_items(state: State, content: Content, seat: int, kind: int, symbols: int) -> int:
    hand, items = state.seats[seat].hand, 0
    for index in range(hand.count):
        if suits(state, content, kind, symbols, hand.cards[index]):
            items |= 1 << content.cards[hand.cards[index]].item
    return items


@rule
def card_of(state: State, content: Content, seat: int, item: int, starting: bool) -> int:
    """The card that stands for an item: of several, that of the first deck. `NONE` if none."""
    hand = state.seats[seat].hand
    for index in range(hand.count):
        card = hand.cards[index]
        if content.cards[card].item == item and (starting or not is_starting(content, card)):
            return card
    return NONE


@rule
def donate(state: State, content: Content, log: Log, seat: int, card: int) -> None:
    """Give a card to the main objective, face up."""
    conduct, symbol = state.seats[seat].conduct, content.cards[card].symbol
    lay_down(state, content, seat, card)
    state.removed[card] += 1
    state.donated[symbol] = tally(state.donated[symbol], 1)
    conduct.donations = tally(conduct.donations, 1)
    emit(log, Saw.DONATED, seat, card)


@rule
def give(state: State, content: Content, log: Log, seat: int, card: int) -> None:
    """W19: grant the active player's request."""
    conduct = state.seats[seat].conduct
    conduct.gifts = tally(conduct.gifts, 1)
    if content.profile.gifts_played_at_once:
        play(state, content, log, seat, state.turn.seat, card)
    else:
        pass_card(state, content, log, seat, state.turn.seat, card)
