"""The expert's turn: what is free first, then moves and dice, then cards, then words."""

from turncoat.compiler.language import count_bits, entry, local, lowest_bit, nth_bit, rule
from turncoat.core.engine import Mask
from turncoat.dead_of_winter.actions import TOP_CLAIM, Act
from turncoat.dead_of_winter.bots.betrayal import (
    bad_card,
    can_force_exile,
    strike,
    undermines,
    wants_collapse,
)
from turncoat.dead_of_winter.bots.danger import exposure_cost
from turncoat.dead_of_winter.bots.deeds import best_wall, deed_worth, raising_worth, theft_worth
from turncoat.dead_of_winter.bots.giving import cheapest, contribution, request_worth
from turncoat.dead_of_winter.bots.items import gear_worth, sparing, survey_decks
from turncoat.dead_of_winter.bots.prices import HOPELESS, Choice, Prices, begin, consider
from turncoat.dead_of_winter.bots.stations import best_move
from turncoat.dead_of_winter.bots.suspicion import deserves_exile, prime_suspect
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.content import (
    BASIC_ATTACK,
    BASIC_ATTRACT,
    BASIC_CLEAN,
    SURVIVOR_POWERS,
    Content,
)
from turncoat.dead_of_winter.rules.action_dice import faces
from turncoat.dead_of_winter.rules.board import has, places_of, relative
from turncoat.dead_of_winter.rules.crisis import pile_worth
from turncoat.dead_of_winter.rules.goals import wanted_symbols
from turncoat.dead_of_winter.rules.powers import players_of, usable_models, wielders
from turncoat.dead_of_winter.rules.survivors import destinations
from turncoat.dead_of_winter.rules.trade import askable, assailants, assault_exposure
from turncoat.dead_of_winter.state import NONE, Do, State
from turncoat.dead_of_winter.vocabulary import SYMBOLS, Ability

FREE = 100.0
"""Puts an action that takes no die before those that do."""


@rule
def best_user(
    view: State, content: Content, weights: Weights, prices: Prices, users: int, index: int
) -> float:
    best = HOPELESS
    while users:
        best = max(best, deed_worth(view, content, weights, prices, lowest_bit(users), index))
        users &= users - 1
    return best


@rule
def offer(content: Content, choice: Choice, action: int, index: int, worth: float) -> None:
    if worth > 0:
        consider(choice, action, worth + (FREE if content.powers[index].die == 0 else 0.0))


@rule
def best_equipment(
    view: State, content: Content, weights: Weights, prices: Prices
) -> tuple[int, float]:
    hand, choice = view.seats[view.seat].hand, local(Choice)
    begin(choice, HOPELESS)
    for index in range(hand.count):
        card = hand.cards[index]
        if content.cards[card].equips:
            gain = gear_worth(view, content, weights, prices, card)
            consider(choice, card, gain - sparing(view, content, weights, prices, card))
    return choice.option, choice.worth


@rule
def weigh_cards(
    view: State, content: Content, weights: Weights, prices: Prices, mask: Mask, choice: Choice
) -> None:
    """Equipment, and the cards to play but for food, which waits for the end of the turn."""
    hand, tried = view.seats[view.seat].hand, 0
    if mask[Act.EQUIP] and best_equipment(view, content, weights, prices)[1] > 0:
        consider(choice, Act.EQUIP, 2 * FREE)
    for index in range(view.gear_count):
        item = content.cards[view.gear[index].card].item
        if mask[Act.ITEM + item] and not has(tried, item):
            users, tried = wielders(view, content, view.seat, item), tried | 1 << item
            worth = best_user(view, content, weights, prices, users, item)
            offer(content, choice, Act.ITEM + item, item, worth)
    for index in range(hand.count):
        card = hand.cards[index]
        item = content.cards[card].item
        does = content.powers[item].does
        if mask[Act.ITEM + item] and not has(tried, item) and does != Ability.FOOD:
            users, tried = players_of(view, content, view.seat, item), tried | 1 << item
            worth = best_user(view, content, weights, prices, users, item)
            worth -= sparing(view, content, weights, prices, card) + prices.litter
            if does == Ability.MOVE:
                consider(choice, Act.ITEM + item, weights.moving_first * worth)
            else:
                offer(content, choice, Act.ITEM + item, item, worth)


@rule
def weigh_survivors(
    view: State, content: Content, weights: Weights, prices: Prices, mask: Mask, choice: Choice
) -> None:
    party = view.seats[view.seat].party
    for slot in range(count_bits(party)):
        who = nth_bit(party, slot)
        if mask[Act.MOVE + slot]:
            places = destinations(view, content, who)
            gain = best_move(view, content, weights, prices, who, places, False)[1]
            consider(choice, Act.MOVE + slot, weights.moving_first * gain)
        if mask[Act.ATTACK + slot]:
            worth = deed_worth(view, content, weights, prices, who, BASIC_ATTACK)
            consider(choice, Act.ATTACK + slot, worth)
        if mask[Act.SEARCH + slot]:
            survey_decks(view, content, weights, prices)
            consider(choice, Act.SEARCH + slot, prices.searches[view.survivors[who].place])
        models = usable_models(view, content, who) if mask[Act.ABILITY + slot] else 0
        while models:
            index = SURVIVOR_POWERS + lowest_bit(models)
            models &= models - 1
            worth = deed_worth(view, content, weights, prices, who, index)
            offer(content, choice, Act.ABILITY + slot, index, worth)


@rule
def weigh_chores(
    view: State, content: Content, weights: Weights, prices: Prices, mask: Mask, choice: Choice
) -> None:
    player, treacherous = view.seats[view.seat], wants_collapse(view, content)
    entrance, worth = best_wall(view, content, prices, places_of(view, player.party))
    consider(choice, Act.BARRICADE + entrance, worth)
    for action, index in ((Act.CLEAN, BASIC_CLEAN), (Act.ATTRACT, BASIC_ATTRACT)):
        if mask[action] and not (treacherous and action == Act.ATTRACT):
            users = players_of(view, content, view.seat, index)
            consider(choice, int(action), best_user(view, content, weights, prices, users, index))
    if mask[Act.FEED_DIE]:
        gain = raising_worth(view, content, weights, prices, 1)
        consider(choice, Act.FEED_DIE, gain - max(prices.meal, prices.forage) - prices.work)
    if mask[Act.ASSAULT] and treacherous:
        who = lowest_bit(assailants(view, content, view.seat))
        risk = exposure_cost(view, content, weights, prices, who, view.survivors[who].place)
        risk = risk if assault_exposure(view, content, who) else 0.0
        consider(choice, Act.ASSAULT, theft_worth(view, weights, prices) - risk)


@rule
def best_food(view: State, content: Content, weights: Weights, prices: Prices, mask: Mask) -> int:
    hand, choice = view.seats[view.seat].hand, local(Choice)
    begin(choice, 0.0)
    for index in range(hand.count):
        card = hand.cards[index]
        item = content.cards[card].item
        if content.powers[item].does == Ability.FOOD and mask[Act.ITEM + item]:
            cost = sparing(view, content, weights, prices, card) + prices.litter
            consider(choice, Act.ITEM + item, content.powers[item].amount * prices.meal - cost)
    return choice.option


@rule
def best_request(view: State, content: Content, weights: Weights, prices: Prices) -> int:
    """A loyal player asks for what the colony lacks; a betrayer, if that is also what it lacks."""
    choice = local(Choice)
    begin(choice, weights.begging * prices.work)
    for symbol in range(SYMBOLS):
        wanted = not wants_collapse(view, content) or prices.wishes.gain[symbol] > 0
        if wanted and (prices.in_hand[symbol] == 0 or prices.wishes.gain[symbol] > 0):
            worth = request_worth(view, content, weights, prices, symbol)
            consider(choice, Act.REQUEST + symbol, worth - weights.reserve[symbol] * prices.work)
    return choice.option


@rule
def hand_over(view: State, content: Content, weights: Weights, prices: Prices, mask: Mask) -> int:
    """Cards for the crisis, the meal and the main objective, or `NONE`."""
    if mask[Act.CONTRIBUTE]:
        if undermines(view, content, weights, prices) and bad_card(view, content, prices) != NONE:
            return Act.CONTRIBUTE
        honest = pile_worth(view, content, view.seats[view.seat].given) >= 0
        if honest and contribution(view, content, weights, prices) != NONE:
            return Act.CONTRIBUTE
    action = best_food(view, content, weights, prices, mask)
    if action == NONE and mask[Act.DONATE] and prices.effort > 0:
        symbols = wanted_symbols(view, content)
        loss = cheapest(view, content, weights, prices, Do.DONATE, symbols)[1]
        action = Act.DONATE if loss < prices.work else NONE
    if action == NONE and askable(view, content, view.seat):
        return best_request(view, content, weights, prices)
    return action


@rule
def claimed_worth(view: State, content: Content) -> int:
    """What the own cards on the crisis are worth. Bad ones are said to be good."""
    given = view.seats[view.seat].given
    return min(max(pile_worth(view, content, given), given.count), TOP_CLAIM)


@rule
def plead(view: State, content: Content, weights: Weights, mask: Mask) -> int:
    """Before a vote: say what it has given, and whom it suspects."""
    claim = claimed_worth(view, content)
    if claim > 0 and mask[Act.CLAIM + claim]:
        return Act.CLAIM + claim
    suspect, chance = prime_suspect(view, content, weights)
    named = Act.SUSPECT + relative(view, view.seat, max(suspect, 0))
    return named if suspect != NONE and chance > weights.naming and mask[named] else Act.PASS


@rule
def speak(view: State, content: Content, weights: Weights, prices: Prices, mask: Mask) -> int:
    """Claims, suspicion and accusation, then the end of the turn. A betrayer claims to help."""
    player, claim = view.seats[view.seat], claimed_worth(view, content)
    lacking = prices.short > 0 and (prices.held == 0 or player.secrets.betrayer)
    if mask[Act.CLAIM + claim] and (claim > 0 or lacking):
        return Act.CLAIM + claim
    suspect, chance = prime_suspect(view, content, weights) if mask[Act.CALL_VOTE] else (NONE, 0.0)
    if suspect != NONE:
        named = Act.SUSPECT + relative(view, view.seat, suspect)
        if chance > weights.naming and mask[named]:
            return named
        if deserves_exile(view, content, weights, suspect, weights.exile, prices.wishes.vendetta):
            return Act.CALL_VOTE
    return Act.PASS


@entry
def weigh_work(
    view: State, content: Content, weights: Weights, prices: Prices, mask: Mask, choice: Choice
) -> None:
    """Choose the best use of a die, a move or a power, if any is worth making."""
    begin(choice, weights.idle * prices.work)
    weigh_cards(view, content, weights, prices, mask, choice)
    weigh_survivors(view, content, weights, prices, mask, choice)
    if faces(view.seats[view.seat]):
        weigh_chores(view, content, weights, prices, mask, choice)


@rule
def take_turn(view: State, content: Content, weights: Weights, prices: Prices, mask: Mask) -> int:
    if can_force_exile(view, content, mask):
        return Act.CALL_VOTE
    if prices.striking:
        action = strike(view, content, prices, mask)
    else:
        choice = local(Choice)
        weigh_work(view, content, weights, prices, mask, choice)
        action = choice.option
        if action == NONE:
            action = hand_over(view, content, weights, prices, mask)
    return action if action != NONE else speak(view, content, weights, prices, mask)
