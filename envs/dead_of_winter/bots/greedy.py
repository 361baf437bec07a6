"""A few obvious rules: a loyal worker, or a blatant saboteur. It ignores secret objectives."""

from turncoat.compiler.language import count_bits, entry, nth_bit, rule
from turncoat.core.engine import Mask, bot_random
from turncoat.dead_of_winter.actions import ACTIONS, Act
from turncoat.dead_of_winter.content import SURVIVOR_POWERS, Content
from turncoat.dead_of_winter.rules.board import members, place_of, total
from turncoat.dead_of_winter.rules.cards import is_starting
from turncoat.dead_of_winter.rules.colony import WASTE_LIMIT, food_needed, zombies_due
from turncoat.dead_of_winter.rules.crisis import current, worth
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.rules.survivors import health, injured
from turncoat.dead_of_winter.rules.zombies import arrivals_at, capacity
from turncoat.dead_of_winter.state import NONE, Do, State
from turncoat.dead_of_winter.vocabulary import COLONY, ENTRANCES, MAX_ITEMS, Ability


@rule
def is_saboteur(view: State) -> bool:
    return view.seats[view.seat].secrets.betrayer


@rule
def first_legal(mask: Mask, start: int, end: int) -> int:
    for action in range(start, end):
        if mask[action]:
            return action
    return NONE


@rule
def crisis_card(view: State, content: Content) -> int:
    """A worker gives until there is a card for each player; a saboteur gives two bad ones."""
    hand, saboteur = view.seats[view.seat].hand, is_saboteur(view)
    given = total(current(view).given, members(view))
    if not saboteur and given >= count_bits(members(view)):
        return NONE
    for index in range(hand.count):
        card = hand.cards[index]
        if worth(view, content, card) > 0:
            if not saboteur:
                return card
        elif saboteur and is_starting(content, card) and current(view).given[view.seat] < 2:
            return card
    return NONE


@rule
def is_wanted(view: State, content: Content, power: int) -> bool:
    """Whether to use a power that is on offer."""
    does = content.powers[power].does
    if does == Ability.RECRUIT:
        return True
    if does == Ability.HEAL or does == Ability.TREAT:
        return injured(view, view.seats[view.seat].party) != 0
    if is_saboteur(view):
        return False
    if does == Ability.FOOD:
        return view.food < food_needed(view)
    return does == Ability.KILL or does == Ability.BARRICADE


@rule
def weakest_entrance(view: State, content: Content, mask: Mask, first: int) -> int:
    """Of the entrances on offer, the one that is nearest to being overrun."""
    best, least = NONE, 0
    for entrance in range(ENTRANCES):
        if mask[first + entrance]:
            due = arrivals_at(entrance, zombies_due(view, place_of(entrance)))
            spare = capacity(view, content, entrance) - due
            if best == NONE or spare < least:
                best, least = first + entrance, spare
    return best


@rule
def play_cards(view: State, content: Content, mask: Mask) -> int:
    if mask[Act.EQUIP]:
        return Act.EQUIP
    if mask[Act.DONATE] and not is_saboteur(view):
        return Act.DONATE
    if mask[Act.CONTRIBUTE] and crisis_card(view, content) != NONE:
        return Act.CONTRIBUTE
    for item in range(MAX_ITEMS):
        if mask[Act.ITEM + item] and is_wanted(view, content, item):
            return Act.ITEM + item
    return NONE


@rule
def put_to_work(view: State, content: Content, mask: Mask) -> int:
    party = view.seats[view.seat].party
    for slot in range(count_bits(party)):
        who = nth_bit(party, slot)
        if mask[Act.ABILITY + slot] and is_wanted(view, content, SURVIVOR_POWERS + who):
            return Act.ABILITY + slot
        fit = health(view, content, who) > 1
        if mask[Act.ATTACK + slot] and fit and not is_saboteur(view):
            return Act.ATTACK + slot
        if mask[Act.MOVE + slot] and fit and party & ~view.present[COLONY] == 0:
            return Act.MOVE + slot
    return first_legal(mask, Act.SEARCH, Act.ABILITY)


@rule
def take_turn(view: State, content: Content, mask: Mask) -> int:
    action = play_cards(view, content, mask)
    if action != NONE:
        return action
    if mask[Act.CLEAN] and view.waste_count >= WASTE_LIMIT and not is_saboteur(view):
        return Act.CLEAN
    action = put_to_work(view, content, mask)
    if action == NONE and not is_saboteur(view):
        action = weakest_entrance(view, content, mask, Act.BARRICADE)
    return Act.PASS if action == NONE else action


@rule
def any_answer(view: State, mask: Mask) -> int:
    """Any target at random, or else whatever is legal."""
    count = 0
    for action in range(Act.DIE, ACTIONS):
        count += mask[action]
    if count == 0:
        return first_legal(mask, 0, ACTIONS)
    action = first_legal(mask, Act.DIE, ACTIONS)
    for _ in range(bot_random(view, count)):
        action = first_legal(mask, action + 1, ACTIONS)
    return action


@entry
def greedy(view: State, content: Content, mask: Mask) -> int:
    step = top(view)
    if step.kind == Do.TURN:
        return take_turn(view, content, mask)
    if step.kind == Do.CONTRIBUTE and crisis_card(view, content) != NONE:
        return Act.ITEM + content.cards[crisis_card(view, content)].item
    if step.kind == Do.KILL or step.kind == Do.BUILD:
        return weakest_entrance(view, content, mask, Act.ENTRANCE)
    if step.kind == Do.DESTINATION and step.options != 1 << COLONY:
        outside = step.options & ~(1 << COLONY)
        return Act.PLACE + nth_bit(outside, bot_random(view, count_bits(outside)))
    asked = step.kind == Do.GIVE or step.kind == Do.HAND_OVER or step.kind == Do.SPEAK
    if asked or (step.kind == Do.TRIBUTE and is_saboteur(view)):
        return Act.PASS
    return any_answer(view, mask)
