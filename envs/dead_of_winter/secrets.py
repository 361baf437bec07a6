"""Blanking what a seat cannot know, and dealing it afresh."""

from typing import Annotated

from turncoat.compiler.language import clear, copy, count_bits, entry, local, rule
from turncoat.compiler.records import Array, Record, i8, i16
from turncoat.core.dice import below, shuffle
from turncoat.core.engine import MAX_PLAYERS
from turncoat.core.events import NOBODY
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.rules.board import has
from turncoat.dead_of_winter.rules.cards import put
from turncoat.dead_of_winter.rules.exile import draw_exile_objective, takes_exile_objective
from turncoat.dead_of_winter.rules.setup import (
    choose_betrayer,
    deal_objectives,
    keep_survivor,
    offer_survivors,
    pick,
)
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import (
    DRAFT_OFFER,
    HIDDEN,
    MAX_SIGHTINGS,
    NONE,
    PUBLIC,
    Pile,
    Player,
    Sightings,
    State,
    Stream,
)
from turncoat.dead_of_winter.vocabulary import COLONY, MAX_CARDS, MAX_CROSSROADS, MAX_KINDS, PLACES


@rule
def observer_of(seat: int) -> int:
    return PUBLIC if seat == NOBODY else seat


@rule
def hide_unseen(cards: Array[i8], seen_by: Array[i8], count: int, observer: int) -> None:
    for index in range(count):
        cards[index] = cards[index] if has(seen_by[index], observer) else HIDDEN


@rule
def hide_player(state: State, player: Player) -> None:
    """Objectives are shown at the end. Before it, exile shows a role and perhaps an objective."""
    secrets = player.secrets
    betrayer, objective, exile_objective = (
        secrets.betrayer,
        secrets.objective,
        secrets.exile_objective,
    )
    clear(player.hand.cards)
    clear(player.given.cards)
    clear(secrets)
    secrets.betrayer = betrayer and (player.exiled or state.done)
    secrets.objective = objective if player.revealed or state.done else HIDDEN
    secrets.exile_objective = exile_objective if state.done else HIDDEN


@entry
def conceal(state: State, content: Content, seat: int) -> None:
    observer = observer_of(seat)
    for other in range(state.players):
        if other != seat:
            hide_player(state, state.seats[other])
            clear(state.knowledge[other])
    for place in range(PLACES):
        deck = state.decks[place]
        hide_unseen(deck.cards, deck.seen_by, deck.count, observer)
    hide_unseen(state.crises.cards, state.crises.seen_by, state.crises.count, observer)
    hide_unseen(state.crossroads.cards, state.crossroads.seen_by, state.crossroads.count, observer)


class Heap(Record):
    count: i16
    cards: Annotated[Array[i8], MAX_CARDS]


class Deal(Record):
    """Work in progress.

    Attributes:
        unplaced: The copies of each card that are not yet anywhere.
        candidates: For each deck, the cards that it may still hold.
        sure: For each seat, the cards known to be in its hand. `held` are its others, which may be
            in its hand or on the crisis.
    """

    unplaced: Annotated[Array[i8], MAX_KINDS]
    candidates: Annotated[Array[Heap], PLACES]
    sure: Annotated[Array[Pile], MAX_PLAYERS]
    held: Annotated[Array[Heap], MAX_PLAYERS]


@rule
def add(heap: Heap, card: int) -> None:
    heap.cards[heap.count] = card
    heap.count += 1


@rule
def take_any(state: State, heap: Heap) -> int:
    index = below(state.dice, Stream.DEAL, heap.count)
    card = heap.cards[index]
    heap.count -= 1
    heap.cards[index] = heap.cards[heap.count]
    return card


@rule
def strike_out(deal: Deal, cards: Array[i8], count: int) -> None:
    for index in range(count):
        if cards[index] != HIDDEN:
            deal.unplaced[cards[index]] -= 1


@rule
def count_unplaced(state: State, content: Content, deal: Deal, hidden: int) -> None:
    for card in range(1, content.card_count + 1):
        deal.unplaced[card] = content.cards[card].copies - state.removed[card]
    strike_out(deal, state.waste, state.waste_count)
    for index in range(state.gear_count):
        deal.unplaced[state.gear[index].card] -= 1
    for place in range(PLACES):
        strike_out(deal, state.decks[place].cards, state.decks[place].count)
    for seat in range(state.players):
        player = state.seats[seat]
        strike_out(deal, player.hand.cards, player.hand.count)
        given = player.given_openly if has(hidden, seat) else player.given
        strike_out(deal, given.cards, given.count)


@rule
def vacancies(state: State, deal: Deal, seat: int) -> int:
    """How many of a concealed player's cards are still to be dealt."""
    player = state.seats[seat]
    face_down = player.given.count - player.given_openly.count
    return player.hand.count + face_down - deal.sure[seat].count - deal.held[seat].count


@rule
def place_sighted(state: State, deal: Deal, seat: int, sightings: Sightings) -> None:
    for index in range(MAX_SIGHTINGS):
        card = abs(sightings.cards[index])
        if deal.unplaced[card] > 0 and vacancies(state, deal, seat) > 0:
            deal.unplaced[card] -= 1
            if sightings.cards[index] > 0 and deal.sure[seat].count < state.seats[seat].hand.count:
                put(deal.sure[seat], card)
            else:
                add(deal.held[seat], card)


@rule
def hidden_slots(cards: Array[i8], count: int) -> int:
    found = 0
    for index in range(count):
        found += 1 if cards[index] == HIDDEN else 0
    return found


@rule
def fill_slot(cards: Array[i8], rank: int, card: int) -> None:
    """Put a card in the hidden slot that has `rank` hidden ones above it."""
    index = 0
    while cards[index] != HIDDEN or rank > 0:
        rank -= 1 if cards[index] == HIDDEN else 0
        index += 1
    cards[index] = card


@rule
def place_shuffled_in(state: State, deal: Deal, place: int) -> None:
    """Cards surely in a deck go anywhere in it, unless as many are already in view there."""
    deck = state.decks[place]
    for index in range(MAX_SIGHTINGS):
        card, lacking = deck.shuffled_in.cards[index], 0
        if card <= 0:
            continue
        for earlier in range(index + 1):
            lacking += 1 if deck.shuffled_in.cards[earlier] == card else 0
        for slot in range(deck.count):
            lacking -= 1 if deck.cards[slot] == card else 0
        slots = hidden_slots(deck.cards, deck.count)
        if lacking > 0 and slots > 0 and deal.unplaced[card] > 0:
            deal.unplaced[card] -= 1
            fill_slot(deck.cards, below(state.dice, Stream.DEAL, slots), card)


@rule
def gather_candidates(state: State, content: Content, deal: Deal) -> None:
    """A card belongs with the deck that it names, unless it was shuffled into another."""
    for place in range(1, PLACES):
        for index in range(MAX_SIGHTINGS):
            card = -state.decks[place].shuffled_in.cards[index]
            if card > 0 and deal.unplaced[card] > 0:
                deal.unplaced[card] -= 1
                add(deal.candidates[place], card)
    for card in range(1, content.card_count + 1):
        for _ in range(deal.unplaced[card]):
            add(deal.candidates[content.cards[card].deck], card)


@rule
def fill_deck(state: State, cards: Array[i8], count: int, heap: Heap) -> None:
    for index in range(count):
        if cards[index] == HIDDEN and heap.count > 0:
            cards[index] = take_any(state, heap)


@rule
def likely_holder(state: State, deal: Deal, hidden: int, quotas: Array[i8]) -> int:
    """A hidden seat with room for a card, as likely as the cards that it drew from that deck."""
    weight = roomy = 0
    for seat in range(state.players):
        if has(hidden, seat) and vacancies(state, deal, seat) > 0:
            roomy |= 1 << seat
            weight += quotas[seat]
    if weight == 0:
        return pick(state, Stream.DEAL, roomy) if roomy else NONE
    lot, seat = below(state.dice, Stream.DEAL, weight), -1
    while lot >= 0:
        seat += 1
        lot -= quotas[seat] if has(roomy, seat) else 0
    return seat


class Quotas(Record):
    cards: Annotated[Array[i8], MAX_PLAYERS]


@rule
def share_out(state: State, content: Content, deal: Deal, hidden: int, place: int) -> None:
    """What a deck no longer holds is with the players who searched it."""
    quotas, heap = local(Quotas).cards, deal.candidates[place]
    for seat in range(state.players):
        known = 0
        for index in range(deal.sure[seat].count):
            known += 1 if content.cards[deal.sure[seat].cards[index]].deck == place else 0
        quotas[seat] = max(state.seats[seat].conduct.drawn[place] - known, 0)
    while heap.count > 0:
        seat = likely_holder(state, deal, hidden, quotas)
        if seat == NONE:
            return
        quotas[seat] = max(quotas[seat] - 1, 0)
        add(deal.held[seat], take_any(state, heap))


@rule
def fill_player(state: State, deal: Deal, seat: int) -> None:
    player, held = state.seats[seat], deal.held[seat]
    face_down = player.given.count - player.given_openly.count
    copy(player.given, player.given_openly)
    for _ in range(face_down):
        put(player.given, take_any(state, held))
    copy(player.hand, deal.sure[seat])
    for index in range(held.count):
        put(player.hand, held.cards[index])


@rule
def redeal_items(state: State, content: Content, observer: int, hidden: int) -> None:
    deal = local(Deal)
    count_unplaced(state, content, deal, hidden)
    for seat in range(state.players):
        if has(hidden, seat):
            place_sighted(state, deal, seat, state.knowledge[observer].hands[seat])
    for place in range(1, PLACES):
        place_shuffled_in(state, deal, place)
    gather_candidates(state, content, deal)
    for place in range(PLACES):
        fill_deck(state, state.decks[place].cards, state.decks[place].count, deal.candidates[place])
    for place in range(PLACES - 1, COLONY - 1, -1):
        # A deck is short of candidates only if something shuffled into it has been forgotten.
        deck = state.decks[place]
        for source in range(PLACES - 1 if hidden_slots(deck.cards, deck.count) else NONE, NONE, -1):
            fill_deck(state, deck.cards, deck.count, deal.candidates[source])
    for place in range(PLACES - 1, COLONY - 1, -1):
        share_out(state, content, deal, hidden, place)
    for seat in range(state.players):
        if has(hidden, seat):
            fill_player(state, deal, seat)


class Unseen(Record):
    taken: Annotated[Array[i8], MAX_CROSSROADS + 1]
    cards: Annotated[Array[i8], MAX_CROSSROADS]


@rule
def redeal_uniques(state: State, cards: Array[i8], count: int, unseen: Unseen, kinds: int) -> None:
    """Fill a deck of unique cards from those that are neither `taken` nor in view."""
    left = 0
    for index in range(count):
        unseen.taken[cards[index]] = 1
    for card in range(1, kinds + 1):
        if not unseen.taken[card]:
            unseen.cards[left] = card
            left += 1
    shuffle(state.dice, Stream.DEAL, unseen.cards, left)
    for index in range(count):
        if cards[index] == HIDDEN:
            left -= 1
            cards[index] = unseen.cards[left]


@rule
def redeal_stories(state: State, content: Content) -> None:
    crises, crossroads = local(Unseen), local(Unseen)
    for index in range(state.round):
        crises.taken[state.history[index].crisis] = 1
    redeal_uniques(state, state.crises.cards, state.crises.count, crises, content.crisis_count)
    deck = state.crossroads
    for index in range(deck.count, content.crossroads_count):
        crossroads.taken[deck.cards[index]] = 1
    redeal_uniques(state, deck.cards, deck.count, crossroads, content.crossroads_count)


@rule
def redeal_roles(state: State, content: Content, hidden: int) -> None:
    unknown, found = hidden, False
    for seat in range(state.players):
        found = found or state.seats[seat].secrets.betrayer
        if state.seats[seat].exiled:
            unknown &= ~(1 << seat)
    betrayer = NONE if found else choose_betrayer(state, content, unknown)
    if betrayer != NONE:
        state.seats[betrayer].secrets.betrayer = True
    deal_objectives(state, content)
    for seat in range(state.players):
        if has(hidden, seat) and takes_exile_objective(state, content, seat):
            draw_exile_objective(state, content, seat)


@rule
def redeal_draft(state: State, content: Content, hidden: int) -> None:
    left, step = content.cast, top(state)
    for seat in range(state.players):
        for slot in range(0 if has(hidden, seat) else DRAFT_OFFER):
            left &= ~(1 << state.seats[seat].secrets.offered[slot])
    for seat in range(state.players):
        if has(hidden, seat):
            secrets = state.seats[seat].secrets
            left = offer_survivors(state, seat, left)
            picks = (
                content.party_size if seat < step.seat else step.count if seat == step.seat else 0
            )
            while count_bits(secrets.kept) < picks:
                slots = ((1 << DRAFT_OFFER) - 1) & ~secrets.kept
                keep_survivor(secrets, pick(state, Stream.DEAL, slots))


@entry
def redeal(state: State, content: Content, seat: int) -> None:
    """The other seats are left knowing only what is public of each other's hands."""
    observer = observer_of(seat)
    hidden = ((1 << state.players) - 1) & ~(1 << observer)
    redeal_items(state, content, observer, hidden)
    redeal_stories(state, content)
    if not content.cooperative and not state.done:
        redeal_roles(state, content, hidden)
    if state.round == 0:
        redeal_draft(state, content, hidden)
    for other in range(state.players):
        if has(hidden, other):
            copy(state.knowledge[other], state.knowledge[PUBLIC])
            clear(state.knowledge[other].hands[other])
            if has(state.voted, other):
                state.seats[other].secrets.ballot = below(state.dice, Stream.DEAL, 2) == 1
