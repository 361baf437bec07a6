"""The players' phase: rounds, turns, and the actions that a turn offers.

Every action spends something that the turn cannot get back: a die, a card, food, a survivor's move,
or a use that comes once a turn or round. So every turn ends.
"""

from turncoat.compiler.language import clear, lowest_bit, nth_bit, rule, spread_bits
from turncoat.core.engine import MAX_PLAYERS, Mask
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.actions import TOP_CLAIM, Act
from turncoat.dead_of_winter.content import (
    BASIC_ATTACK,
    BASIC_ATTRACT,
    BASIC_CLEAN,
    BASIC_EAT,
    BASIC_MOVE,
    Content,
)
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.action_dice import (
    can_feed_die,
    faces,
    feed_die,
    holdable_faces,
    roll_action_dice,
    spend_die,
)
from turncoat.dead_of_winter.rules.board import clockwise, may_help, places_of
from turncoat.dead_of_winter.rules.crisis import can_contribute, possible_claims, reveal_crisis
from turncoat.dead_of_winter.rules.crossroads import draw_crossroads, return_crossroads
from turncoat.dead_of_winter.rules.exile import accusable
from turncoat.dead_of_winter.rules.goals import wanted_symbols
from turncoat.dead_of_winter.rules.hand import card_of, suitable_items
from turncoat.dead_of_winter.rules.powers import (
    can_equip,
    can_use,
    can_wield,
    play,
    players_of,
    usable_models,
    use,
    wielders,
)
from turncoat.dead_of_winter.rules.search import can_search, search
from turncoat.dead_of_winter.rules.steps import pop, push, schedule
from turncoat.dead_of_winter.rules.survivors import destinations, worsen_frostbite
from turncoat.dead_of_winter.rules.talk import nameable, say
from turncoat.dead_of_winter.rules.trade import askable, assailants, givers
from turncoat.dead_of_winter.rules.zombies import build, with_space
from turncoat.dead_of_winter.state import NONE, Do, State
from turncoat.dead_of_winter.vocabulary import ANY_SYMBOL, ENTRANCES, SYMBOLS, Trigger

CLAIMS = TOP_CLAIM + 1


@rule
def begin_round(state: State, content: Content, log: Log) -> None:
    """W6: a crisis is revealed, and everyone rolls their action dice."""
    state.round += 1
    state.turns_taken = state.used = state.copied = 0
    for index in range(state.gear_count):
        state.gear[index].used = False
    reveal_crisis(state, log)
    for seat in range(state.players):
        roll_action_dice(state, content, log, seat)
    schedule(state, Do.NEXT_TURN, state.first_player)


@rule
def next_turn(state: State, content: Content, log: Log) -> None:
    """W4: play goes clockwise. A player with no survivor has no turn."""
    turn = state.turn
    return_crossroads(state.crossroads)
    clear(turn)
    turn.subject = turn.place = NONE
    for index in range(state.gear_count):
        state.gear[index].handed = False
    turn.seat = clockwise(state, state.first_player, state.turns_taken)
    if state.turns_taken == state.players:
        schedule(state, Do.COLONY_PHASE, turn.seat)
        return
    state.turns_taken += 1
    schedule(state, Do.NEXT_TURN, turn.seat)
    if state.seats[turn.seat].party:
        state.turns += 1
        emit(log, Saw.TURN, turn.seat)
        draw_crossroads(state, content, log)
        turn.happened = 1 << Trigger.TURN_START
        push(state, Do.TURN, turn.seat, 0, NONE)
        schedule(state, Do.CHECK_CROSSROADS, turn.seat)
        worsen_frostbite(state, content, log, turn.seat)


@rule
def allow(mask: Mask, first: int, members: int) -> None:
    """Make these members of a family of actions legal."""
    while members:
        mask[first + lowest_bit(members)] = 1
        members &= members - 1


@rule
def allow_seats(state: State, mask: Mask, first: int, seats: int) -> None:
    """The same for a family of seats, which count clockwise from the deciding one."""
    twice, everyone = seats | seats << state.players, (1 << state.players) - 1
    spread_bits(mask, first, MAX_PLAYERS, twice >> state.seat & everyone)


@rule
def allow_if(mask: Mask, action: int, legal: bool) -> None:
    mask[action] = 1 if legal else 0


@rule
def offer_survivors(state: State, content: Content, seat: int, mask: Mask) -> None:
    party, slot = state.seats[seat].party, 0
    while party:
        who = lowest_bit(party)
        party &= party - 1
        allow_if(mask, Act.MOVE + slot, destinations(state, content, who) != 0)
        allow_if(mask, Act.ATTACK + slot, can_use(state, content, who, BASIC_ATTACK))
        allow_if(mask, Act.SEARCH + slot, can_search(state, content, who))
        allow_if(mask, Act.ABILITY + slot, usable_models(state, content, who) != 0)
        slot += 1


@rule
def offer_dice(state: State, content: Content, seat: int, mask: Mask) -> None:
    places = places_of(state, state.seats[seat].party)
    spread_bits(mask, Act.BARRICADE, ENTRANCES, with_space(state, content, places))
    spread_bits(mask, Act.DIE, 6, holdable_faces(state))
    allow_if(mask, Act.CLEAN, players_of(state, content, seat, BASIC_CLEAN) != 0)
    allow_if(mask, Act.ATTRACT, players_of(state, content, seat, BASIC_ATTRACT) != 0)
    allow_if(mask, Act.ASSAULT, assailants(state, content, seat) != 0)
    allow_if(mask, Act.FEED_DIE, can_feed_die(state, content, seat))


@rule
def offer_cards(state: State, content: Content, seat: int, mask: Mask) -> None:
    hand, equipment, items = state.seats[seat].hand, False, 0
    for index in range(hand.count):
        card = content.cards[hand.cards[index]]
        equipment, items = equipment | card.equips, items | (not card.equips) << card.item
    allow_if(mask, Act.EQUIP, equipment & can_equip(state, seat))
    while items:
        item = lowest_bit(items)
        items &= items - 1
        allow_if(mask, Act.ITEM + item, players_of(state, content, seat, item) != 0)
    for index in range(state.gear_count):
        if can_wield(state, content, seat, index):
            mask[Act.ITEM + content.cards[state.gear[index].card].item] = 1
    wanted = wanted_symbols(state, content) if may_help(state, content, seat) else 0
    allow_if(
        mask,
        Act.DONATE,
        wanted != 0 and suitable_items(state, content, seat, Do.DONATE, wanted) != 0,
    )
    allow_if(mask, Act.CONTRIBUTE, can_contribute(state, content, seat))
    allow_if(mask, Act.HAND_OFF, givers(state, content, seat) != 0)
    spread_bits(mask, Act.REQUEST, SYMBOLS, ANY_SYMBOL if askable(state, content, seat) else 0)


@rule
def offer_words(state: State, content: Content, seat: int, mask: Mask) -> None:
    spread_bits(mask, Act.CLAIM, CLAIMS, possible_claims(state, content, seat))
    allow_seats(state, mask, Act.SUSPECT, nameable(state, content, seat))


@rule
def offer_turn(state: State, content: Content, seat: int, mask: Mask) -> None:
    """W6: a turn is any number of actions."""
    mask[Act.PASS] = 1
    offer_survivors(state, content, seat, mask)
    if faces(state.seats[seat]):
        offer_dice(state, content, seat, mask)
    offer_cards(state, content, seat, mask)
    allow_if(mask, Act.CALL_VOTE, accusable(state, content, seat) != 0)
    offer_words(state, content, seat, mask)


@rule
def act_plainly(state: State, content: Content, log: Log, seat: int, action: int) -> None:
    """Start one of the actions that belong to no family."""
    if action == Act.CLEAN or action == Act.ATTRACT:
        power = BASIC_CLEAN if action == Act.CLEAN else BASIC_ATTRACT
        push(state, Do.USER, seat, players_of(state, content, seat, power), NONE).power = power
    elif action == Act.ASSAULT:
        push(state, Do.ASSAILANT, seat, assailants(state, content, seat), NONE)
    elif action == Act.FEED_DIE and state.seats[seat].exiled:
        use(state, content, log, lowest_bit(state.seats[seat].party), BASIC_EAT)
    elif action == Act.FEED_DIE:
        feed_die(state, log, seat)
    elif action == Act.EQUIP:
        push(state, Do.EQUIP, seat, ANY_SYMBOL, NONE)
    elif action == Act.HAND_OFF:
        push(state, Do.GIVER, seat, givers(state, content, seat), NONE)
    elif action == Act.CONTRIBUTE:
        push(state, Do.CONTRIBUTE, seat, ANY_SYMBOL, NONE)
    elif action == Act.DONATE:
        push(state, Do.DONATE, seat, wanted_symbols(state, content), NONE)
    else:
        push(state, Do.ACCUSED, seat, accusable(state, content, seat), NONE)


@rule
def act_with_survivor(state: State, content: Content, log: Log, seat: int, action: int) -> None:
    party = state.seats[seat].party
    if action < Act.ATTACK:
        use(state, content, log, nth_bit(party, action - Act.MOVE), BASIC_MOVE)
    elif action < Act.SEARCH:
        use(state, content, log, nth_bit(party, action - Act.ATTACK), BASIC_ATTACK)
    elif action < Act.ABILITY:
        search(state, content, log, nth_bit(party, action - Act.SEARCH))
    else:
        who = nth_bit(party, action - Act.ABILITY)
        push(state, Do.MODEL, seat, usable_models(state, content, who), who)


@rule
def act_with_item(state: State, content: Content, log: Log, seat: int, item: int) -> None:
    """Use equipment, or play a card that is not equipment."""
    users = wielders(state, content, seat, item)
    if users:
        push(state, Do.USER, seat, users, NONE).power = item
    else:
        play(state, content, log, seat, seat, card_of(state, content, seat, item, True))


@rule
def take_action(state: State, content: Content, log: Log, seat: int, action: int) -> None:
    """Start an action of the turn, or end the turn."""
    turn = state.turn
    if Act.CLAIM <= action < Act.DIE:
        say(state, content, log, seat, action)
        return
    if Act.DIE <= action < Act.SURVIVOR:
        turn.held_die = action - Act.DIE + 1
        emit(log, Saw.HELD_DIE, seat, turn.held_die)
        return
    if action == Act.PASS:
        pop(state)
    turn.happened = 1 << (Trigger.TURN_END if action == Act.PASS else Trigger.ANY_ACTION)
    turn.subject = turn.place = NONE
    schedule(state, Do.CHECK_CROSSROADS, seat)
    if action >= Act.ITEM:
        act_with_item(state, content, log, seat, action - Act.ITEM)
    elif action >= Act.REQUEST:
        push(state, Do.ASKED, seat, askable(state, content, seat), NONE).extra = (
            action - Act.REQUEST
        )
    elif action >= Act.BARRICADE:
        spend_die(state, log, seat, 1)
        build(state, log, seat, NONE, action - Act.BARRICADE)
    elif action >= Act.MOVE:
        act_with_survivor(state, content, log, seat, action)
    elif action != Act.PASS:
        act_plainly(state, content, log, seat, action)
    turn.acted = True
