"""W14: searching, and the powers that look into decks. Cards stay on the deck while looked at."""

from turncoat.compiler.language import rule
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.action_dice import has_die, spend_die
from turncoat.dead_of_winter.rules.board import change_noise, tally
from turncoat.dead_of_winter.rules.cards import draw, draw_into_hand, gain, put_under, reshuffle
from turncoat.dead_of_winter.rules.knowledge import forget_either, remember
from turncoat.dead_of_winter.rules.steps import note, push
from turncoat.dead_of_winter.rules.traits import bonus, exhaust, fresh_power
from turncoat.dead_of_winter.state import ALL_OBSERVERS, NONE, Deck, Do, State, Step
from turncoat.dead_of_winter.vocabulary import COLONY, PLACES, Ability, Symbol, Trigger


@rule
def can_search(state: State, content: Content, who: int) -> bool:
    survivor = state.survivors[who]
    stocked = (survivor.place != COLONY) & (state.decks[survivor.place].count > 0)
    return stocked & has_die(state.seats[survivor.owner], content.characters[who].search)


@rule
def look(state: State, log: Log, seat: int, place: int, index: int, observers: int) -> None:
    deck = state.decks[place]
    deck.seen_by[index] |= observers
    emit(log, Saw.LOOKED, seat, deck.cards[index], place, 0, 0, observers)


@rule
def look_further(state: State, log: Log, step: Step, cards: int) -> None:
    for _ in range(min(cards, state.decks[step.place].count - step.extra)):
        look(state, log, step.seat, step.place, step.extra, 1 << step.seat)
        step.extra += 1


@rule
def use_aid(state: State, content: Content, log: Log, who: int, does: int) -> int:
    """Use one of a searcher's once-a-round powers, and give its amount; 0 if there is none."""
    power = fresh_power(state, content, who, does)
    if power == NONE:
        return 0
    exhaust(state, content, who, power)
    emit(log, Saw.USED, state.survivors[who].owner, who, power)
    return content.powers[power].amount


@rule
def search(state: State, content: Content, log: Log, who: int) -> None:
    """Look at the top card. The step's `options` are 1 until the first card is kept."""
    seat, place = state.survivors[who].owner, state.survivors[who].place
    conduct = state.seats[seat].conduct
    spend_die(state, log, seat, content.characters[who].search)
    conduct.searches[place] = tally(conduct.searches[place], 1)
    note(state, Trigger.SEARCH, who, place)
    emit(log, Saw.SEARCHED, seat, who, place)
    step = push(state, Do.SEARCH, seat, 1, who)
    step.place, step.count, state.turn.noise = place, 1, 0
    if state.decks[place].count > 1:
        step.count += use_aid(state, content, log, who, Ability.PLANS)
    look_further(state, log, step, step.count + bonus(state, content, who, Ability.KEEN_EYES))


@rule
def can_look_further(state: State, step: Step) -> bool:
    return step.options != 0 and step.extra < state.decks[step.place].count


@rule
def can_make_noise(state: State, content: Content, step: Step) -> bool:
    allowed = state.turn.noise < content.profile.noise_per_search
    space = state.noise[step.place] < content.noise_spaces[step.place]
    return allowed and space and can_look_further(state, step)


@rule
def can_rummage(state: State, content: Content, step: Step) -> bool:
    return (
        can_look_further(state, step)
        and fresh_power(state, content, step.who, Ability.RUMMAGE) != NONE
    )


@rule
def make_noise(state: State, content: Content, log: Log, step: Step, cards: int) -> None:
    conduct = state.seats[step.seat].conduct
    conduct.noise = tally(conduct.noise, change_noise(state, content, log, step.place, 1))
    state.turn.noise += 1
    look_further(state, log, step, cards)


@rule
def top_items(content: Content, deck: Deck, cards: int) -> int:
    items = 0
    for index in range(cards):
        items |= 1 << content.cards[deck.cards[index]].item
    return items


@rule
def find_item(content: Content, deck: Deck, item: int) -> int:
    """How far down a deck the first card of an item is."""
    index = 0
    while content.cards[deck.cards[index]].item != item:
        index += 1
    return index


@rule
def keep_all(state: State, content: Content, log: Log, step: Step) -> None:
    emit(log, Saw.TOOK, step.seat, step.extra, step.place)
    for _ in range(step.extra):
        draw_into_hand(state, content, log, step.seat, step.place, 0)


@rule
def keep(state: State, content: Content, log: Log, step: Step, item: int) -> None:
    """Keep a card. After the last, the rest go under the deck."""
    if step.extra <= step.count:
        keep_all(state, content, log, step)
        return
    deck = state.decks[step.place]
    for index in range(step.extra):  # The others cannot follow which card goes where.
        deck.seen_by[index] = 1 << step.seat
    emit(log, Saw.TOOK, step.seat, 1, step.place)
    draw_into_hand(state, content, log, step.seat, step.place, find_item(content, deck, item))
    if step.count > 1:
        again = push(state, Do.SEARCH, step.seat, 0, step.who)
        again.place, again.count, again.extra = step.place, step.count - 1, step.extra - 1
    else:
        for _ in range(step.extra - 1):
            put_under(deck, draw(deck, 0), 1 << step.seat)


@rule
def stocked_locations(state: State) -> int:
    places = 0
    for place in range(1, PLACES):
        if state.decks[place].count > 0:
            places |= 1 << place
    return places


@rule
def call_out(state: State, content: Content, log: Log, who: int, cards: int) -> None:
    """Show everyone the top cards here, and offer any outsider among them."""
    seat, place = state.survivors[who].owner, state.survivors[who].place
    deck = state.decks[place]
    step = push(state, Do.RESCUE, seat, 0, who)
    step.place, step.extra, step.optional = place, min(cards, deck.count), True
    for index in range(step.extra):
        look(state, log, seat, place, index, ALL_OBSERVERS)
        if content.cards[deck.cards[index]].symbol == Symbol.OUTSIDER:
            step.options |= 1 << content.cards[deck.cards[index]].item


@rule
def rescue(state: State, content: Content, log: Log, step: Step, item: int) -> None:
    """Take the outsider, if any was chosen, and shuffle. All know that the rest are inside."""
    deck, shown = state.decks[step.place], step.extra
    for index in range(shown):
        forget_either(deck.shuffled_in, deck.cards[index])
    if item != NONE:
        card = draw(deck, find_item(content, deck, item))
        gain(state, content, step.seat, card, ALL_OBSERVERS)
        emit(log, Saw.KEPT, step.seat, card)
        shown -= 1
    for index in range(shown):
        remember(deck.shuffled_in, deck.cards[index])
    reshuffle(state, deck)
