"""What the crisis, the food supply and the waste pile need, as the expert reckons it."""

import math

from turncoat.compiler.language import count_bits, local_floats, lowest_bit, rule
from turncoat.dead_of_winter.bots.dilemmas import outcome_worth, starvation_cost
from turncoat.dead_of_winter.bots.prices import Prices, logistic, shrunk
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.rules.action_dice import dice_from
from turncoat.dead_of_winter.rules.board import has, members, places_of
from turncoat.dead_of_winter.rules.colony import food_needed, waste_penalty
from turncoat.dead_of_winter.rules.crisis import current, pile_worth, worth
from turncoat.dead_of_winter.state import NONE, State
from turncoat.dead_of_winter.vocabulary import COLONY, OUTSIDE, PLACES, Ability

WASTE_A_ROUND = 6


@rule
def count_unseen(view: State, content: Content, prices: Prices) -> None:
    player = view.seats[view.seat]
    for card in range(1, content.card_count + 1):
        prices.unseen[card] = content.cards[card].copies - view.removed[card]
    for index in range(view.waste_count):
        prices.unseen[view.waste[index]] -= 1
    for index in range(view.gear_count):
        prices.unseen[view.gear[index].card] -= 1
    for index in range(player.given.count):
        prices.unseen[player.given.cards[index]] -= 1
    for index in range(player.hand.count):
        prices.unseen[player.hand.cards[index]] -= 1
        prices.in_hand[content.cards[player.hand.cards[index]].symbol] += 1


@rule
def crisis_shortfall(view: State, content: Content) -> int:
    """What the crisis lacks, if claims are true and other cards count 1."""
    record = current(view)
    hoped = pile_worth(view, content, view.seats[view.seat].given)
    for seat in range(view.players):
        if seat != view.seat:
            hoped += record.claimed[seat] if record.claimed[seat] > 0 else record.given[seat]
    return count_bits(members(view)) - hoped


@rule
def later_supply(view: State, content: Content, weights: Weights, prices: Prices) -> float:
    """What later players should add to the crisis, by the decks that they have drawn on."""
    matching, cards, supply = local_floats(PLACES), local_floats(PLACES), 0.0
    for card in range(1, content.card_count + 1):
        deck = content.cards[card].deck
        matching[deck] += prices.unseen[card] * max(worth(view, content, card), 0)
        cards[deck] += prices.unseen[card]
    for seat in range(view.players):
        if has(prices.later, seat):
            player, drawn, held, richest = view.seats[seat], 0, 0.0, 0.0
            outside = places_of(view, player.party) & OUTSIDE
            for deck in range(PLACES):
                share = matching[deck] / max(cards[deck], 1.0)
                drawn += player.conduct.drawn[deck]
                held += player.conduct.drawn[deck] * share
                if has(outside if outside else OUTSIDE, deck):
                    richest = max(richest, share)
            supply += weights.holdings * player.hand.count * held / max(drawn, 1)
            supply += weights.finds * dice_from(player, 1) * richest
    return supply


@rule
def covered(weights: Weights, short: int, supply: float) -> float:
    """The chance that a supply of that mean makes up a shortfall."""
    if short <= 0 or supply <= 0:
        return 1.0 if short <= 0 else 0.0
    return logistic((supply - short + 0.5) / (weights.doubt * math.sqrt(supply + 0.2)))


@rule
def crisis_prospect(
    content: Content, weights: Weights, prices: Prices, added: int, supply: float
) -> float:
    """The worth of the crisis with that much more on it."""
    short = prices.short - added
    prospect = prices.penalty * covered(weights, short, supply)
    if not content.cooperative:
        prospect += weights.padding * prices.penalty * covered(weights, short + 1, supply)
    surplus = 0.0 if prices.sated else covered(weights, short + content.profile.surplus, supply)
    return prospect + weights.bonus * prices.morale * surplus


@rule
def price_crisis(view: State, content: Content, weights: Weights, prices: Prices) -> None:
    player, record = view.seats[view.seat], current(view)
    if record.resolved or player.exiled:
        return
    for index in range(player.hand.count):
        prices.held += max(worth(view, content, player.hand.cards[index]), 0)
    prices.short = crisis_shortfall(view, content) + prices.distrust
    prices.supply = later_supply(view, content, weights, prices) if prices.later else 0.0
    loss = -outcome_worth(view, content, weights, prices, record.crisis, NONE, COLONY)
    prices.penalty = weights.penalty * loss + prices.setback
    hope = prices.supply + weights.luck * dice_from(player, 1)
    prices.failing = 1 - covered(weights, prices.short - prices.held, hope)
    prices.finding = weights.quest * (
        crisis_prospect(content, weights, prices, prices.held + 1, hope)
        - crisis_prospect(content, weights, prices, prices.held, hope)
    )


@rule
def food_in_hand(view: State, content: Content) -> int:
    hand, food = view.seats[view.seat].hand, 0
    for index in range(hand.count):
        power = content.powers[content.cards[hand.cards[index]].item]
        food += power.amount if power.does == Ability.FOOD else 0
    return food


@rule
def price_food(view: State, content: Content, weights: Weights, prices: Prices) -> None:
    short, held = food_needed(view) - view.food, food_in_hand(view, content)
    starving, helpers = starvation_cost(view, weights, prices), count_bits(prices.later)
    prices.forage = weights.pantry * prices.morale * min(prices.future, 1.0)
    if short > 0:
        within_reach = 1.0 if helpers or held >= short else 0.25
        share = weights.hunger * within_reach * shrunk(min(weights.sharing, 1.0), helpers)
        prices.meal = share * starving / short
    if short > held:
        prices.forage += weights.forage * starving / (short - held + helpers)
    if short + prices.wishes.food_goal > 0 and prices.wishes.food_goal > 0:
        prices.meal += prices.wishes.food
        prices.forage += prices.wishes.food


@rule
def waste_cost(content: Content, weights: Weights, prices: Prices, cards: int) -> float:
    """A pile's cost this round, after what later players add, and in the next."""
    now, later, span = 0, 0, 1 + 2 * count_bits(prices.later)
    for more in range(span):
        now += waste_penalty(content, cards + more)
    for more in range(span, span + WASTE_A_ROUND):
        later += waste_penalty(content, cards + more)
    ahead = weights.rubbish * min(prices.future, 1.0) * later / WASTE_A_ROUND
    return prices.morale * (now / span + ahead)


@rule
def price_waste(view: State, content: Content, weights: Weights, prices: Prices) -> None:
    if not view.seats[view.seat].exiled:
        more = waste_cost(content, weights, prices, view.waste_count + 1)
        more -= waste_cost(content, weights, prices, view.waste_count)
        prices.litter = weights.litter * min(more, prices.morale / 3)


@rule
def later_seats(view: State) -> int:
    seats, waiting = 0, members(view) & ~(1 << view.seat)
    while waiting:
        seat = lowest_bit(waiting)
        waiting &= waiting - 1
        if (seat - view.first_player) % view.players >= view.turns_taken:
            seats |= 1 << seat
    return seats
