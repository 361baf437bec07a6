"""What zombies, wounds and exposure are likely to cost the expert."""

from turncoat.compiler.language import count_bits, lowest_bit, rule
from turncoat.dead_of_winter.bots.prices import Prices, shrunk
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.rules.board import entrances_of, has, people, place_of
from turncoat.dead_of_winter.rules.colony import NOISE_ROLL, zombies_drawn
from turncoat.dead_of_winter.rules.crisis import current
from turncoat.dead_of_winter.rules.survivors import health, injuries
from turncoat.dead_of_winter.rules.traits import bonus
from turncoat.dead_of_winter.rules.zombies import arrivals_at, capacity
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.vocabulary import COLONY, PLACES, Ability, Change

NOISE_CHANCE = NOISE_ROLL / 6


@rule
def strain(weights: Weights, prices: Prices, margin: int, due: int, crowd: int) -> float:
    """Deaths at an entrance with room for `margin` more this round, and the threat of the next."""
    ahead = max(margin, 0) - due
    if ahead >= 0:
        threat = shrunk(weights.fading, ahead)
    else:
        threat = 1 - ahead * (1 - min(weights.fading, 1.0))
    return min(max(-margin, 0), crowd) + weights.pressure * min(prices.future, 1.0) * threat


@rule
def peril(
    weights: Weights, prices: Prices, entrance: int, room: int, crowd: int, noise: int
) -> float:
    """The `strain` on an entrance that can take `room` zombies, over the rolls for noise."""
    if crowd <= 0:
        return 0.0
    due = arrivals_at(entrance, zombies_drawn(place_of(entrance), crowd))
    mean, chance = 0.0, shrunk(1 - NOISE_CHANCE, noise)
    for drawn in range(noise + 1):
        mean += chance * strain(weights, prices, room - due - drawn, due, crowd)
        chance *= (noise - drawn) / (drawn + 1) * NOISE_CHANCE / (1 - NOISE_CHANCE)
    return mean


@rule
def place_peril(
    view: State,
    content: Content,
    weights: Weights,
    prices: Prices,
    place: int,
    newcomers: int,
    zombies: int,
    noise: int,
) -> float:
    """The cost of a place's danger, with that many more people, zombies and noise tokens."""
    entrances, deaths = entrances_of(1 << place), 0.0
    crowd = people(view, place) + newcomers
    noise = max(min(view.noise[place] + noise, content.noise_spaces[place]), 0)
    while entrances:
        entrance = lowest_bit(entrances)
        entrances &= entrances - 1
        room = capacity(view, content, entrance)
        if zombies > 0:
            room -= arrivals_at(entrance, zombies)
        else:
            room += min(arrivals_at(entrance, -zombies), view.zombies[entrance])
        deaths += peril(weights, prices, entrance, room, crowd, noise)
    return deaths * prices.death


@rule
def swarm(view: State, content: Content, place: int) -> int:
    """The zombies that this round's crisis would bring to a place."""
    penalty, count = content.outcomes[current(view).crisis], 0
    for index in range(penalty.count):
        effect = penalty.effects[index]
        if effect.does == Change.ZOMBIES and has(effect.places, place):
            count += max(effect.amount, 0)
    return count


@rule
def space_worth(
    view: State, weights: Weights, prices: Prices, entrance: int, room: int, horde: int
) -> float:
    """The deaths that one more space saves, beyond `room`, if the crisis may bring a horde."""
    crowd, noise = people(view, place_of(entrance)), view.noise[place_of(entrance)]
    fear, saved = min(weights.foreboding * prices.failing, 1.0) if horde else 0.0, 0.0
    for fails in range(2 if horde else 1):
        left = room - fails * arrivals_at(entrance, horde)
        change = peril(weights, prices, entrance, left, crowd, noise)
        change -= peril(weights, prices, entrance, left + 1, crowd, noise)
        saved += change * (fear if fails else 1 - fear)
    return saved


@rule
def price_entrances(view: State, content: Content, weights: Weights, prices: Prices) -> None:
    """What one more space at each entrance saves, less what later players there will see to."""
    for place in range(PLACES):
        if people(view, place) == 0:
            continue
        share, horde = prices.death, swarm(view, content, place)
        for seat in range(view.players):
            if has(prices.later, seat) and view.seats[seat].party & view.present[place]:
                share *= 1 - min(weights.shared, 0.9)
        entrances = entrances_of(1 << place)
        while entrances:
            entrance = lowest_bit(entrances)
            entrances &= entrances - 1
            room = capacity(view, content, entrance)
            saved = space_worth(view, weights, prices, entrance, room, horde)
            prices.relief[entrance] = share * saved


@rule
def riddance(weights: Weights, prices: Prices, entrance: int) -> float:
    """The worth of one zombie fewer at an entrance, however it goes."""
    wishes = prices.wishes
    room = weights.making_room * wishes.clear[entrance]
    return prices.relief[entrance] + wishes.zombie[place_of(entrance)] + room


@rule
def wall_worth(prices: Prices, entrance: int) -> float:
    return prices.relief[entrance] + prices.wishes.wall[entrance] + prices.work / 16


@rule
def death_cost(view: State, weights: Weights, prices: Prices, who: int) -> float:
    wishes, player = prices.wishes, view.seats[view.seat]
    if not has(player.party, who):
        return weights.altruism * prices.death
    cost = prices.death
    if has(wishes.spare, who):
        cost -= wishes.riddance
    elif has(wishes.precious, who) or count_bits(player.party) == 1:
        cost += wishes.bereavement
    if count_bits(player.party) == 1:
        cost += weights.last_survivor * prices.work * player.hand.count
    return cost


@rule
def decline(view: State, weights: Weights, left: int, frostbitten: bool) -> float:
    """The chance to lose a survivor whom `left` wounds would kill."""
    if left <= 0:
        return 1.0
    chance = weights.dying * shrunk(weights.frailty, left - 1) * min(view.rounds_left / 3, 1.0)
    if frostbitten and left < view.rounds_left:
        chance += weights.frost * (1.5 if left == 1 else 1.0)
    return min(chance, 1.0)


@rule
def wound_cost(
    view: State,
    content: Content,
    weights: Weights,
    prices: Prices,
    who: int,
    tokens: int,
    frostbitten: bool,
) -> float:
    """The cost of more tokens, or fewer, after which a survivor is `frostbitten` or not."""
    left, before = health(view, content, who), view.survivors[who].frostbite > 0
    tokens = max(tokens, -injuries(view, who))
    change = decline(view, weights, left - tokens, frostbitten)
    cost = (change - decline(view, weights, left, before)) * death_cost(view, weights, prices, who)
    if has(view.seats[view.seat].party, who) and left > tokens:
        cost += tokens * (prices.wishes.blemish - prices.wishes.scar)
    return cost


@rule
def exposure_cost(
    view: State, content: Content, weights: Weights, prices: Prices, who: int, place: int
) -> float:
    """The mean cost of one roll of the exposure die at a place."""
    chilled = view.survivors[who].frostbite > 0
    wound = wound_cost(view, content, weights, prices, who, 1, chilled)
    frost = bite = wound
    if bonus(view, content, who, Ability.WARM) == 0:
        frost = wound_cost(view, content, weights, prices, who, 1, True)
    if bonus(view, content, who, Ability.BITE_PROOF) == 0:
        company = min(count_bits(view.present[place] & ~(1 << who)), 2) / 2
        bite = death_cost(view, weights, prices, who) + weights.contagion * company * prices.death
        bite += prices.work * prices.future if place != COLONY else 0.0
    return prices.wound * wound + prices.frostbite * frost + prices.bite * bite


@rule
def cure_worth(
    view: State,
    content: Content,
    weights: Weights,
    prices: Prices,
    who: int,
    tokens: int,
    frostbite: bool,
) -> float:
    """The worth of removing up to that many tokens of one kind."""
    survivor = view.survivors[who]
    tokens = min(tokens, survivor.frostbite if frostbite else survivor.wounds)
    chilled = survivor.frostbite > (tokens if frostbite else 0)
    return -wound_cost(view, content, weights, prices, who, -tokens, chilled)


@rule
def best_cure(
    view: State, content: Content, weights: Weights, prices: Prices, patients: int, tokens: int
) -> float:
    best = 0.0
    while patients:
        who = lowest_bit(patients)
        patients &= patients - 1
        for frostbite in (False, True):
            best = max(best, cure_worth(view, content, weights, prices, who, tokens, frostbite))
    return best
