"""W7: crossroads cards. A trigger is checked when the action that met it is complete."""

from turncoat.compiler.language import rule
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.content import CROSSROADS_OUTCOMES, Content, Crossroads
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import clockwise, has, most_influential, survivors_at
from turncoat.dead_of_winter.rules.effects import set_off
from turncoat.dead_of_winter.rules.goals import needs_met
from turncoat.dead_of_winter.rules.steps import NO_OR_YES, push
from turncoat.dead_of_winter.rules.votes import ask_next_voter
from turncoat.dead_of_winter.state import NONE, CrossroadsDeck, Do, State
from turncoat.dead_of_winter.vocabulary import Trigger


@rule
def draw_crossroads(state: State, content: Content, log: Log) -> None:
    """The next player or the previous one draws a card, unseen by the others."""
    deck = state.crossroads
    if deck.count > 0:
        steps = 1 if content.profile.next_player_holds_crossroads else state.players - 1
        neighbour = clockwise(state, state.turn.seat, steps)
        deck.waiting = True
        deck.seen_by[0] |= 1 << neighbour
        emit(log, Saw.HOLDS_CROSSROADS, neighbour, deck.cards[0], 0, 0, 0, 1 << neighbour)


@rule
def return_crossroads(deck: CrossroadsDeck) -> None:
    """A card that did not fire goes under the deck."""
    if deck.waiting:
        card, seen_by, last = deck.cards[0], deck.seen_by[0], deck.count - 1
        for index in range(last):
            deck.cards[index], deck.seen_by[index] = deck.cards[index + 1], deck.seen_by[index + 1]
        deck.cards[last], deck.seen_by[last], deck.waiting = card, seen_by, False


@rule
def subject_of(state: State, card: Crossroads) -> int:
    """The active player's survivor who meets a card's trigger, or `NONE`.

    That is the one who acted; failing that, the most influential who is in the right place.
    """
    turn = state.turn
    if not has(turn.happened, card.trigger) or state.seats[turn.seat].exiled != card.exiled:
        return NONE
    candidates = state.seats[turn.seat].party & survivors_at(state, card.places)
    if card.survivor != NONE:
        candidates &= 1 << card.survivor
    if card.trigger > Trigger.ANY_ACTION:
        if turn.subject != NONE:
            candidates &= 1 << turn.subject
        elif turn.place != NONE:
            candidates &= state.present[turn.place]
    return most_influential(candidates)


@rule
def check_crossroads(state: State, content: Content, log: Log) -> None:
    """If the waiting card's trigger was just met, play stops for a choice or a vote."""
    turn, deck = state.turn, state.crossroads
    card = content.crossroads[deck.cards[0]]
    who = subject_of(state, card) if deck.waiting else NONE
    turn.happened, turn.subject, turn.place = 0, NONE, NONE
    if who == NONE:
        return
    turn.place = state.survivors[who].place
    if not needs_met(state, content, turn.seat, card.condition):
        turn.place = NONE
        return
    turn.subject, state.dilemma = who, deck.cards[0]
    return_crossroads(deck)
    deck.count -= 1
    emit(log, Saw.CROSSROADS, turn.seat, state.dilemma, who)
    open_to_all = card.secret_price or can_accept(state, content)
    if card.vote and open_to_all:
        ask_next_voter(state)
    else:
        push(state, Do.CROSSROADS, turn.seat, NO_OR_YES if open_to_all else 1, who)


@rule
def can_accept(state: State, content: Content) -> bool:
    """Whether the active player can answer yes to the card being resolved."""
    return needs_met(state, content, state.turn.seat, content.crossroads[state.dilemma].price)


@rule
def outcome_of(card: int, answer: int) -> int:
    """Where in `Content.outcomes` a card's no (0) or yes (1) is."""
    return CROSSROADS_OUTCOMES + 2 * (card - 1) + answer


@rule
def resolve_crossroads(state: State, content: Content, log: Log, answer: int) -> None:
    """A vote may ask for a card that the active player turns out not to hold. It is then no."""
    turn = state.turn
    if answer == 1 and not can_accept(state, content):
        emit(log, Saw.CANNOT_PAY, turn.seat)
        answer = 0
    emit(log, Saw.CHOSE, turn.seat, state.dilemma, answer)
    set_off(
        state, content, log, outcome_of(state.dilemma, answer), turn.seat, turn.subject, turn.place
    )
