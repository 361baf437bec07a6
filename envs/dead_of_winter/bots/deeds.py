"""What the use of a power is worth to the expert right now, its die aside."""

from turncoat.compiler.language import count_bits, local, lowest_bit, rule
from turncoat.dead_of_winter.bots.danger import (
    best_cure,
    death_cost,
    exposure_cost,
    riddance,
    wall_worth,
)
from turncoat.dead_of_winter.bots.dilemmas import recruit_worth
from turncoat.dead_of_winter.bots.items import noise_cost, survey_decks
from turncoat.dead_of_winter.bots.prices import HOPELESS, Choice, Prices, begin, consider
from turncoat.dead_of_winter.bots.stations import best_move, safe_kills
from turncoat.dead_of_winter.bots.supplies import waste_cost
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.content import SURVIVOR_POWERS, Content, Power
from turncoat.dead_of_winter.rules.action_dice import dice_from, faces
from turncoat.dead_of_winter.rules.board import entrances_of, has, place_of, total
from turncoat.dead_of_winter.rules.powers import patients
from turncoat.dead_of_winter.rules.survivors import destinations, tokens_healed
from turncoat.dead_of_winter.rules.zombies import (
    capacity,
    exposure_rolls,
    landings,
    reach,
    with_space,
    with_zombies,
)
from turncoat.dead_of_winter.state import NONE, State
from turncoat.dead_of_winter.vocabulary import COLONY, EVERYWHERE, Ability


@rule
def attack_worth(
    view: State, content: Content, weights: Weights, prices: Prices, who: int, power: Power
) -> float:
    place, entrances = view.survivors[who].place, with_zombies(view, reach(view, who, power))
    kills, best = min(power.amount, total(view.zombies, entrances)), HOPELESS
    while entrances:
        best = max(best, prices.wishes.sample + riddance(weights, prices, lowest_bit(entrances)))
        entrances &= entrances - 1
    plain = prices.wishes.sample + prices.wishes.zombie[place]
    worth = best + (kills - 1) * (plain + weights.second * (best - plain)) + prices.work / 16
    rolls = exposure_rolls(view, content, who, power)
    if rolls:
        worth -= rolls * exposure_cost(view, content, weights, prices, who, place)
    if power.noise:
        worth -= noise_cost(view, content, weights, prices, place, power.noise)
    return worth - (prices.work + prices.litter if power.spends else 0.0)


@rule
def best_wall(view: State, content: Content, prices: Prices, places: int) -> tuple[int, float]:
    entrances, choice = with_space(view, content, places), local(Choice)
    begin(choice, HOPELESS)
    while entrances:
        consider(choice, lowest_bit(entrances), wall_worth(prices, lowest_bit(entrances)))
        entrances &= entrances - 1
    return choice.option, choice.worth


@rule
def landing_cost(
    view: State, content: Content, weights: Weights, prices: Prices, entrance: int
) -> float:
    """The harm of one more zombie at an entrance, or of the barricade that it takes with it."""
    if capacity(view, content, entrance) == 0:
        return 2 * abs(prices.death)
    cost = weights.herding * prices.relief[entrance] / min(weights.fading, 1.0)
    walls = max(prices.wishes.wall[entrance], prices.wishes.clear[entrance])
    if content.profile.barricades_first and view.barricades[entrance] > 0:
        return cost + max(walls, prices.wishes.fragile[place_of(entrance)])
    return cost + prices.wishes.zombie[place_of(entrance)] + weights.making_room * walls


@rule
def idle_weapons(view: State, content: Content, place: int) -> int:
    """The safe kills that own survivors at a place still have, beyond the zombies there."""
    party, kills = view.seats[view.seat].party & view.present[place], 0
    for index in range(view.gear_count):
        gear = view.gear[index]
        if gear.bearer != NONE and has(party, gear.bearer) and not gear.used:
            kills += safe_kills(content.powers[content.cards[gear.card].item], place)
    party &= ~view.used
    while party:
        power = content.powers[SURVIVOR_POWERS + lowest_bit(party)]
        party &= party - 1
        kills += 2 if power.does == Ability.SAFE_ATTACKS else safe_kills(power, place)
    return kills - total(view.zombies, entrances_of(1 << place))


@rule
def lure_worth(
    view: State, content: Content, weights: Weights, prices: Prices, place: int
) -> float:
    """The gain from drawing one zombie to a place, before the relief where it came from."""
    entrances, least = landings(view, content, place), -HOPELESS
    while entrances:
        least = min(least, landing_cost(view, content, weights, prices, lowest_bit(entrances)))
        entrances &= entrances - 1
    if dice_from(view.seats[view.seat], 1) > 1 and idle_weapons(view, content, place) > 0:
        return weights.lure * prices.wishes.sample - least / 4
    return -least


@rule
def attract_worth(
    view: State, content: Content, weights: Weights, prices: Prices, place: int, power: Power
) -> float:
    sources, best = with_zombies(view, EVERYWHERE & ~(1 << place)), HOPELESS
    while sources:
        best = max(best, riddance(weights, prices, lowest_bit(sources)))
        sources &= sources - 1
    first = best + lure_worth(view, content, weights, prices, place)
    return first * (1 + weights.second * (power.amount - 1))


@rule
def wanted_face(
    view: State, content: Content, weights: Weights, prices: Prices
) -> tuple[int, float]:
    """The face that the best search needs, if a die falls short of it, and that search's worth."""
    survey_decks(view, content, weights, prices)
    player, face, best = view.seats[view.seat], 0, 0.0
    party = player.party & ~view.present[COLONY]
    while party:
        who = lowest_bit(party)
        party &= party - 1
        needed, worth = content.characters[who].search, prices.searches[view.survivors[who].place]
        if worth > best and dice_from(player, needed) < dice_from(player, 1):
            face, best = needed, worth
    return face, weights.tinkering * best


@rule
def raising_worth(
    view: State, content: Content, weights: Weights, prices: Prices, pips: int
) -> float:
    face, worth = wanted_face(view, content, weights, prices)
    near = faces(view.seats[view.seat]) >> max(face - 1 - pips, 0) << max(face - 1 - pips, 0)
    return worth if face and near & ((1 << (face - 1)) - 1) else 0.0


@rule
def deed_worth(
    view: State, content: Content, weights: Weights, prices: Prices, who: int, index: int
) -> float:
    """The worth of a survivor's use of one of `Content.powers`."""
    power, place = content.powers[index], view.survivors[who].place
    does, amount = power.does, power.amount
    if does == Ability.KILL:
        return attack_worth(view, content, weights, prices, who, power)
    if does == Ability.BARRICADE:
        first = best_wall(view, content, prices, 1 << place)[1]
        return first * (1 + weights.second * (amount - 1))
    if does == Ability.CLEAN:
        after = waste_cost(content, weights, prices, max(view.waste_count - amount, 0))
        return waste_cost(content, weights, prices, view.waste_count) - after
    if does == Ability.ATTRACT:
        return attract_worth(view, content, weights, prices, place, power)
    if does == Ability.MOVE:
        places = destinations(view, content, who)
        return best_move(view, content, weights, prices, who, places, True)[1]
    if does == Ability.FOOD:
        return amount * max(prices.meal, prices.forage)
    if does == Ability.HEAL or does == Ability.TREAT:
        sick, tokens = patients(view, who, power), tokens_healed(content, power)
        return best_cure(view, content, weights, prices, sick, tokens)
    if does == Ability.RECRUIT:
        return recruit_worth(weights, prices, amount - 1)
    if does == Ability.RAISE_DIE or does == Ability.SET_DIE:
        pips = amount if does == Ability.RAISE_DIE else 5
        return raising_worth(view, content, weights, prices, pips)
    if does == Ability.REROLL:
        face, worth = wanted_face(view, content, weights, prices)
        return worth * (7 - face) / 6
    if does == Ability.STEAL:
        return theft_worth(view, weights, prices) if prices.wishes.fresh_only else 0.0
    if does == Ability.SEE_CRISES:
        return prices.work * min(prices.future, 1.0)
    if does == Ability.RESCUE:
        return recruit_worth(weights, prices, 1)
    if does == Ability.RETIRE and count_bits(view.seats[view.seat].party) > 1:
        return (1 + amount) * prices.morale - death_cost(view, weights, prices, who) - prices.work
    return 0.0


@rule
def theft_worth(view: State, weights: Weights, prices: Prices) -> float:
    """A random card of another's, less the suspicion. That matters little in the last round."""
    wanted = 0.0
    for symbol in range(len(prices.wishes.gain)):
        wanted += prices.wishes.gain[symbol]
    return weights.pillage * wanted - weights.exposure * min(prices.future, 1.0)
