"""The crisis: contributing to it, talking about it and resolving it."""

from turncoat.compiler.language import clear, count_bits, local_ints, rule
from turncoat.core.events import NOBODY, Log, emit
from turncoat.dead_of_winter.actions import TOP_CLAIM
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import change_morale, has, members, tally
from turncoat.dead_of_winter.rules.cards import count_cards, draw, put, take
from turncoat.dead_of_winter.rules.evidence import blame_openly, weigh_evidence
from turncoat.dead_of_winter.rules.knowledge import forget, set_doubt
from turncoat.dead_of_winter.rules.steps import NO_OR_YES, note, push
from turncoat.dead_of_winter.rules.survivors import unequip
from turncoat.dead_of_winter.state import NONE, OBSERVERS, CrisisRecord, Do, Pile, Purpose, State
from turncoat.dead_of_winter.vocabulary import MAX_KINDS, MAX_PILE, Trigger


@rule
def current(state: State) -> CrisisRecord:
    """This round's crisis; in the draft, an empty record."""
    return state.history[max(state.round - 1, 0)]


@rule
def reveal_crisis(state: State, log: Log) -> None:
    """W6."""
    record = current(state)
    record.crisis = draw(state.crises, 0)
    for seat in range(state.players):
        record.claimed[seat] = NONE
    emit(log, Saw.ROUND, NOBODY, state.round, record.crisis)


@rule
def worth(state: State, content: Content, card: int) -> int:
    """W23: what a card adds to this crisis. One that does not match subtracts."""
    face = content.cards[card]
    matches = has(content.crisis_symbols[current(state).crisis], face.symbol)
    return face.worth if matches else -1 if content.profile.bad_cards_count_one else -face.worth


@rule
def pile_worth(state: State, content: Content, pile: Pile) -> int:
    found = 0
    for index in range(pile.count):
        found += worth(state, content, pile.cards[index])
    return found


@rule
def contributable_gear(state: State, content: Content, seat: int) -> int:
    """W18: the items that a player may take off its survivors for the crisis."""
    items = 0
    for index in range(state.gear_count if content.profile.equipment_to_crisis else 0):
        gear = state.gear[index]
        if has(state.seats[seat].party, gear.bearer):
            items |= 1 << content.cards[gear.card].item
    return items


@rule
def can_contribute(state: State, content: Content, seat: int) -> bool:
    """W18, W21."""
    player = state.seats[seat]
    holds = player.hand.count > 0 or contributable_gear(state, content, seat) != 0
    return holds and player.given.count < MAX_PILE and not player.exiled


@rule
def put_on_crisis(state: State, content: Content, seat: int, card: int) -> None:
    """An earlier claim lapses."""
    player, record = state.seats[seat], current(state)
    put(player.given, card)
    record.given[seat], record.claimed[seat] = player.given.count, NONE
    if worth(state, content, card) < 0:
        player.secrets.sabotage += 1
        if player.secrets.first_sabotage_round == 0:
            player.secrets.first_sabotage_round = state.round
    note(state, Trigger.CONTRIBUTE, NONE, NONE)


@rule
def contribute(state: State, content: Content, log: Log, seat: int, card: int) -> None:
    """W18: everyone sees who gave how many cards from the hand, never which."""
    take(state.seats[seat].hand, card)
    put_on_crisis(state, content, seat, card)
    for observer in range(OBSERVERS):
        set_doubt(state.knowledge[observer].hands[seat], True)
    emit(log, Saw.CONTRIBUTED, seat)
    emit(log, Saw.CONTRIBUTION, seat, card, 0, 0, 0, 1 << seat)


@rule
def ask_whose_gear(state: State, content: Content, seat: int, item: int) -> None:
    step = push(state, Do.GIVER, seat, 0, NONE)
    step.purpose, step.extra = Purpose.CRISIS, item
    for index in range(state.gear_count):
        if content.cards[state.gear[index].card].item == item:
            step.options |= 1 << state.gear[index].bearer & state.seats[seat].party


@rule
def contribute_gear(state: State, content: Content, log: Log, who: int, item: int) -> None:
    """W18: everyone sees an equipped card go. Of two like pieces, a used one does."""
    seat, chosen = state.survivors[who].owner, NONE
    for index in range(state.gear_count):
        gear = state.gear[index]
        fits = gear.bearer == who and content.cards[gear.card].item == item
        if fits and (chosen == NONE or gear.used):
            chosen = index
    card = unequip(state, chosen)
    put(state.seats[seat].given_openly, card)
    put_on_crisis(state, content, seat, card)
    if worth(state, content, card) < 0:
        blame_openly(state, current(state), seat, content.cards[card].deck)
    emit(log, Saw.UNEQUIPPED, seat, card, who)


@rule
def possible_claims(state: State, content: Content, seat: int) -> int:
    """One who gave cards may say what they are worth; one who gave none, that none would help."""
    player = state.seats[seat]
    may = content.talk & (not player.exiled) & (current(state).claimed[seat] == NONE)
    return may * ((1 << (TOP_CLAIM + 1)) - 2 if player.given.count > 0 else 1)


@rule
def is_true(state: State, content: Content, seat: int, claimed: int) -> bool:
    player = state.seats[seat]
    if claimed == 0:
        symbols = content.crisis_symbols[current(state).crisis]
        return count_cards(content, player.hand, symbols, True) == 0
    return claimed == min(pile_worth(state, content, player.given), TOP_CLAIM)


@rule
def claim(state: State, content: Content, log: Log, seat: int, claimed: int) -> None:
    player = state.seats[seat]
    current(state).claimed[seat] = claimed
    player.conduct.claims = tally(player.conduct.claims, 1)
    if not is_true(state, content, seat, claimed):
        player.secrets.lies = tally(player.secrets.lies, 1)
    emit(log, Saw.CLAIMED, seat, claimed)


@rule
def foresee(state: State, log: Log, seat: int) -> None:
    """See the next two crises. Others who knew them no longer know their order."""
    deck = state.crises
    deck.seen_by[0] = deck.seen_by[1] = 1 << seat
    emit(log, Saw.FORESAW, seat, deck.cards[0], deck.cards[1], 0, 0, 1 << seat)
    push(state, Do.SWAP_CRISES, seat, NO_OR_YES, NONE)


@rule
def swap_crises(state: State, log: Log, seat: int) -> None:
    cards = state.crises.cards
    cards[0], cards[1] = cards[1], cards[0]
    emit(log, Saw.SWAPPED_CRISES, seat, 0, 0, 0, 0, 1 << seat)


@rule
def settle_doubts(state: State) -> None:
    """A card known to be in a hand is still there, unless its like came out of the crisis."""
    for observer in range(OBSERVERS):
        for holder in range(state.players):
            sightings = state.knowledge[observer].hands[holder]
            if sightings.cards[0] == 0:
                continue
            for giver in range(state.players):
                given = state.seats[giver].given
                for index in range(0 if giver == observer else given.count):
                    forget(sightings, -given.cards[index])
            set_doubt(sightings, False)


@rule
def reveal_contributions(state: State, content: Content, log: Log) -> None:
    """W23: the cards come out in an order that says nothing of who gave them."""
    record, copies = current(state), local_ints(MAX_KINDS)
    settle_doubts(state)
    for seat in range(state.players):
        given = state.seats[seat].given
        for index in range(given.count):
            copies[given.cards[index]] += 1
        clear(given)
        clear(state.seats[seat].given_openly)
    for card in range(1, content.card_count + 1):
        if copies[card] > 0:
            value, deck = worth(state, content, card) * copies[card], content.cards[card].deck
            state.removed[card] += copies[card]
            if value > 0:
                record.help += value
                record.helpful_from[deck] += copies[card]
            else:
                record.harm -= value
                record.harmful_from[deck] += copies[card]
            emit(log, Saw.CRISIS_CARD, NOBODY, card, copies[card], 1 if value > 0 else 0)


@rule
def resolve_crisis(state: State, content: Content, log: Log) -> bool:
    """W23: say whether the crisis was averted. A surplus gains 1 morale."""
    record, profile = current(state), content.profile
    reveal_contributions(state, content, log)
    weigh_evidence(state, record)
    net = record.help - record.harm
    record.needed = count_bits(members(state))
    record.resolved, record.failed = True, net < record.needed
    emit(log, Saw.CRISIS, NOBODY, record.crisis, net, record.needed, 1 if record.failed else 0)
    counted = record.help if profile.surplus_before_sabotage else net
    if not record.failed and counted >= record.needed + profile.surplus:
        change_morale(state, log, 1)
    return not record.failed
