"""What cards are worth to the expert: to hold, to find, and to search for."""

import math

from turncoat.compiler.language import local_floats, rule
from turncoat.dead_of_winter.bots.danger import NOISE_CHANCE, best_cure, place_peril
from turncoat.dead_of_winter.bots.dilemmas import recruit_worth
from turncoat.dead_of_winter.bots.prices import Prices
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.content import Content, Power
from turncoat.dead_of_winter.rules.board import places_of
from turncoat.dead_of_winter.rules.cards import is_starting
from turncoat.dead_of_winter.rules.crisis import worth
from turncoat.dead_of_winter.rules.survivors import injured
from turncoat.dead_of_winter.rules.traits import count_equipped
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.vocabulary import (
    COLONY,
    EVERYWHERE,
    MAX_ITEMS,
    PLACES,
    Ability,
    Symbol,
)


@rule
def weapon_worth(weights: Weights, prices: Prices, power: Power) -> float:
    """One use of a power that kills, beyond what a plain attack would do."""
    risk = prices.bite * prices.death + (prices.wound + prices.frostbite) * prices.work
    wanted = max(prices.wishes.sample, prices.wishes.zombie[COLONY + 1], 0.0)
    kill = weights.clearing * prices.work + wanted
    gain = (power.amount - 1) * weights.volley * kill
    gain += (1 - power.exposure) * (risk * (weights.safety if wanted > 0 else 0.2) + wanted / 2)
    if power.die <= 1:
        gain += prices.work if power.die == 0 else prices.work / 4
    return max(gain - (prices.work if power.spends else 0.0), 0.0)


@rule
def power_income(weights: Weights, prices: Prices, power: Power) -> float:
    """What a lasting power brings in a round."""
    if power.does == Ability.KILL:
        return weapon_worth(weights, prices, power)
    return weights.talent[power.does] * prices.work


@rule
def gear_worth(view: State, content: Content, weights: Weights, prices: Prices, card: int) -> float:
    """The worth of equipping a card now."""
    face, party = content.cards[card], view.seats[view.seat].party
    power = content.powers[face.item]
    income = power_income(weights, prices, power)
    if power.does == Ability.KILL:
        income /= 1 + weights.arsenal * count_equipped(view, content, party, 1 << Symbol.WEAPON)
    elif power.places != EVERYWHERE and power.places & places_of(view, party) == 0:
        income *= weights.elsewhere
    return income * (prices.future + weights.at_once) + prices.wishes.equip[face.symbol]


@rule
def reserve_worth(content: Content, weights: Weights, prices: Prices, card: int) -> float:
    """A card's worth for the crises and needs of later rounds."""
    face = content.cards[card]
    size = 1 + weights.bulk * (face.worth - 1)
    plenty = 1 + weights.glut * prices.in_hand[face.symbol]
    return weights.reserve[face.symbol] * prices.work * min(prices.future, 1.0) * size / plenty


@rule
def counts_for_own(content: Content, prices: Prices, card: int) -> bool:
    return not (prices.wishes.fresh_only and is_starting(content, card))


@rule
def donation_worth(view: State, content: Content, prices: Prices, card: int) -> float:
    tribute = content.objectives[view.objective].tribute
    allowed = tribute != 0 or not is_starting(content, card)
    return prices.wishes.donation[content.cards[card].symbol] if allowed else 0.0


@rule
def keeping(view: State, content: Content, weights: Weights, prices: Prices, card: int) -> float:
    """What is lost with a card from the hand, this round's crisis aside."""
    cost = reserve_worth(content, weights, prices, card)
    cost = max(cost, donation_worth(view, content, prices, card))
    if counts_for_own(content, prices, card):
        cost += prices.wishes.keep[content.cards[card].symbol]
    return cost - (weights.facade if prices.wishes.fresh_only else 0.0)


@rule
def sparing(view: State, content: Content, weights: Weights, prices: Prices, card: int) -> float:
    """What is lost with a card from the hand that goes anywhere but on the crisis."""
    cost = keeping(view, content, weights, prices, card)
    needed = worth(view, content, card) > 0 and prices.held <= prices.short + 1
    if needed and prices.short > 0:
        cost += (1 - prices.failing) * prices.penalty / prices.short
    return cost


@rule
def lasting_worth(
    view: State, content: Content, weights: Weights, prices: Prices, card: int
) -> float:
    """A new card's worth, apart from what this round's crisis and meal lack."""
    face = content.cards[card]
    power, use = content.powers[face.item], 0.0
    if face.equips:
        use = gear_worth(view, content, weights, prices, card)
    elif power.does == Ability.RECRUIT:
        use = recruit_worth(weights, prices, power.amount - 1)
    elif power.does == Ability.KILL:
        use = weapon_worth(weights, prices, power)
    elif power.does == Ability.FOOD:
        use = power.amount * weights.pantry * prices.morale * min(prices.future, 1.0)
    elif power.does == Ability.HEAL:
        patients = injured(view, view.seats[view.seat].party)
        use = weights.remedy * best_cure(view, content, weights, prices, patients, power.amount)
    use = max(use, reserve_worth(content, weights, prices, card))
    wanted = prices.wishes.gain[face.symbol]
    return max(use, donation_worth(view, content, prices, card), wanted) + min(wanted, 0.0)


@rule
def pressing_worth(view: State, content: Content, prices: Prices, card: int) -> float:
    """A new card's worth to this round's crisis or meal."""
    power = content.powers[content.cards[card].item]
    meal = power.amount * prices.forage if power.does == Ability.FOOD else 0.0
    return max(meal, max(worth(view, content, card), 0) * prices.finding)


@rule
def finding(view: State, content: Content, weights: Weights, prices: Prices, card: int) -> float:
    lasting = lasting_worth(view, content, weights, prices, card)
    return max(lasting, pressing_worth(view, content, prices, card))


@rule
def survey_decks(view: State, content: Content, weights: Weights, prices: Prices) -> None:
    """The worth of a search at each location: a card's mean, and a share of the spread."""
    if prices.surveyed:
        return
    prices.surveyed = True
    lasting, cards, squares = local_floats(MAX_ITEMS), local_floats(PLACES), local_floats(PLACES)
    for card in range(1, content.card_count + 1):
        face, copies = content.cards[card], prices.unseen[card]
        if face.deck != COLONY and copies > 0:
            if lasting[face.item] == 0:
                lasting[face.item] = lasting_worth(view, content, weights, prices, card)
            now = max(lasting[face.item], pressing_worth(view, content, prices, card))
            cards[face.deck] += copies
            squares[face.deck] += copies * now * now
            prices.searches[face.deck] += copies * now
            prices.searches_later[face.deck] += copies * lasting[face.item]
    for place in range(1, PLACES):
        stocked = 1 / max(cards[place], 1.0) if view.decks[place].count > 0 else 0.0
        mean = prices.searches[place] * stocked
        spread = math.sqrt(max(squares[place] * stocked - mean * mean, 0.0))
        wanted = prices.wishes.search[place]
        prices.searches[place] = weights.curiosity * (mean + weights.rummaging * spread) + wanted
        prices.searches_later[place] = prices.searches_later[place] * stocked + wanted


@rule
def next_card_gain(
    view: State, content: Content, weights: Weights, prices: Prices, place: int, best: float
) -> float:
    """The mean gain from seeing one more card, when the best so far is worth `best`."""
    gain, cards = 0.0, 0
    for card in range(1, content.card_count + 1):
        if content.cards[card].deck == place and prices.unseen[card] > 0:
            better = max(finding(view, content, weights, prices, card) - best, 0.0)
            gain, cards = gain + prices.unseen[card] * better, cards + prices.unseen[card]
    return gain / max(cards, 1)


@rule
def noise_cost(
    view: State, content: Content, weights: Weights, prices: Prices, place: int, tokens: int
) -> float:
    danger = place_peril(view, content, weights, prices, place, 0, 0, tokens)
    danger -= place_peril(view, content, weights, prices, place, 0, 0, 0)
    unwanted = prices.wishes.zombie[place] + prices.wishes.fragile[place]
    return weights.din * danger + tokens * NOISE_CHANCE * unwanted
