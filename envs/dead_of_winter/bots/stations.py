"""Where the expert wants its survivors."""

from turncoat.compiler.language import count_bits, local, lowest_bit, rule
from turncoat.dead_of_winter.bots.danger import exposure_cost, place_peril
from turncoat.dead_of_winter.bots.items import power_income, survey_decks
from turncoat.dead_of_winter.bots.prices import HOPELESS, Choice, Prices, begin, consider
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.content import SURVIVOR_POWERS, Content, Power
from turncoat.dead_of_winter.rules.action_dice import dice_from
from turncoat.dead_of_winter.rules.board import entrances_of, has, people, total
from turncoat.dead_of_winter.rules.colony import food_needed
from turncoat.dead_of_winter.rules.traits import bonus
from turncoat.dead_of_winter.rules.zombies import capacity
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.vocabulary import COLONY, EVERYWHERE, PLACES, Ability


@rule
def searching(
    view: State, content: Content, weights: Weights, prices: Prices, who: int, place: int
) -> float:
    """What a survivor's searches at a place would bring, this turn and later."""
    face = content.characters[who].search
    now = weights.searching_now * dice_from(view.seats[view.seat], face) * prices.searches[place]
    later = weights.searching_later * prices.future * (7 - face) / 2
    return now + later * prices.searches_later[place]


@rule
def safe_kills(power: Power, place: int) -> int:
    safe = power.does == Ability.KILL and power.exposure == 0 and not power.anywhere
    return power.amount if safe and has(power.places, place) else 0


@rule
def local_income(weights: Weights, prices: Prices, power: Power, place: int) -> float:
    here = power.places != EVERYWHERE and has(power.places, place)
    return power_income(weights, prices, power) if here else 0.0


@rule
def powers_at(
    view: State, content: Content, weights: Weights, prices: Prices, who: int, place: int
) -> float:
    """What a survivor's powers would bring at a place: its own, and the zombies to kill there."""
    power = content.powers[SURVIVOR_POWERS + who]
    income, kills = local_income(weights, prices, power, place), safe_kills(power, place)
    kills += 2 if power.does == Ability.SAFE_ATTACKS else 0
    for index in range(view.gear_count):
        if view.gear[index].bearer == who:
            power = content.powers[content.cards[view.gear[index].card].item]
            income += local_income(weights, prices, power, place)
            kills += safe_kills(power, place)
    prey = min(kills + weights.brawling, float(total(view.zombies, entrances_of(1 << place))))
    hunt = weights.hunting * prey * (prices.wishes.sample + prices.wishes.zombie[place])
    return (weights.venue * income + hunt) * (prices.future + weights.at_once)


@rule
def errands(view: State, weights: Weights, prices: Prices, place: int) -> float:
    """What the objectives want built at a place."""
    entrances, best, sites = entrances_of(1 << place), 0.0, 0
    while entrances:
        entrance = lowest_bit(entrances)
        worth = max(prices.wishes.wall[entrance], prices.wishes.clear[entrance])
        best, sites = max(best, worth), sites + (1 if worth > 0 else 0)
        entrances &= entrances - 1
    now = min(dice_from(view.seats[view.seat], 1), sites + 1) + 0.5
    return best * (weights.errand * now + weights.building_site * (sites - 1) * prices.future)


@rule
def lodging(view: State, weights: Weights, prices: Prices, who: int, place: int) -> float:
    """Food, company and guard duty at a place."""
    others = view.present[place] & ~(1 << who)
    rounds = prices.future + weights.at_once
    if place != COLONY:
        crowding = weights.crowding * prices.work * count_bits(others) * rounds
        crowding += weights.trampling * prices.wishes.fragile[place]
        return -crowding - prices.wishes.zombie[place] / (1 + prices.wishes.rounds)
    short = view.food < food_needed(view) + (0 if has(view.present[COLONY], who) else 1)
    worth = -weights.eating * max(prices.meal, prices.forage) / 2 if short else 0.0
    worth -= weights.board * prices.morale * prices.future + prices.wishes.crowding
    if others & view.seats[view.seat].party == 0:
        worth += weights.home * prices.work * rounds
    return worth + (weights.guard * prices.morale if others == 0 else 0.0)


@rule
def station(
    view: State, content: Content, weights: Weights, prices: Prices, who: int, place: int
) -> float:
    """The worth of having a survivor at a place, rather than nowhere."""
    player = view.seats[view.seat]
    mates, rival = player.party & ~(1 << who), 0.0
    while mates:
        mate = lowest_bit(mates)
        mates &= mates - 1
        there = view.survivors[mate].place
        rival = max(rival, searching(view, content, weights, prices, mate, there))
    own = searching(view, content, weights, prices, who, place)
    worth = max(own - rival, 0.0) + weights.second_searcher * min(own, rival)
    worth += powers_at(view, content, weights, prices, who, place)
    worth += lodging(view, weights, prices, who, place)
    if player.party & view.present[place] & ~(1 << who) == 0:
        worth += errands(view, weights, prices, place)

    absent = -1 if has(view.present[place], who) else 0
    danger = place_peril(view, content, weights, prices, place, absent + 1, 0, 0)
    danger -= place_peril(view, content, weights, prices, place, absent, 0, 0)
    if has(prices.wishes.spare, who) and place != COLONY and people(view, place) + absent == 0:
        doomed = capacity(view, content, lowest_bit(entrances_of(1 << place))) == 0
        worth += prices.wishes.riddance if doomed else 0.0
    return worth - danger * (weights.fixable if dice_from(player, 1) > 0 else 1.0)


@rule
def best_move(
    view: State,
    content: Content,
    weights: Weights,
    prices: Prices,
    who: int,
    places: int,
    safe: bool,
) -> tuple[int, float]:
    """The best of these places for a survivor, and the gain from going there."""
    survey_decks(view, content, weights, prices)
    safe = safe or bonus(view, content, who, Ability.SAFE_MOVES) > 0
    choice = local(Choice)
    begin(choice, HOPELESS)
    for place in range(PLACES):
        if has(places, place):
            consider(choice, place, station(view, content, weights, prices, who, place))
    gain = choice.worth - station(view, content, weights, prices, who, view.survivors[who].place)
    if not safe and places:
        gain -= weights.travel * exposure_cost(view, content, weights, prices, who, choice.option)
    return choice.option, gain - weights.inertia
