"""Attracting zombies for the colony's good: a die moves two, and rolls no exposure."""

from turncoat.compiler.language import local, lowest_bit, rule
from turncoat.dead_of_winter.bots.danger import riddance, space_worth, swarm
from turncoat.dead_of_winter.bots.deeds import idle_weapons
from turncoat.dead_of_winter.bots.prices import HOPELESS, Choice, Prices, begin, consider
from turncoat.dead_of_winter.bots.veteran.traits import Traits
from turncoat.dead_of_winter.content import BASIC_ATTRACT, Content
from turncoat.dead_of_winter.rules.action_dice import dice_from
from turncoat.dead_of_winter.rules.board import place_of
from turncoat.dead_of_winter.rules.zombies import capacity, free_spaces, landings, with_zombies
from turncoat.dead_of_winter.state import NONE, State
from turncoat.dead_of_winter.vocabulary import COLONY, EVERYWHERE


@rule
def arrival_cost(
    view: State, content: Content, traits: Traits, prices: Prices, entrance: int, earlier: int
) -> float:
    """The harm of a zombie drawn to an entrance, after `earlier` others."""
    place, wishes = place_of(entrance), prices.wishes
    room = capacity(view, content, entrance) - earlier
    if room <= 0:
        return max(2 * prices.death, prices.death) + prices.work
    horde = swarm(view, content, place)
    cost = (
        traits.herding * prices.death * space_worth(view, traits, prices, entrance, room - 1, horde)
    )
    cost += traits.congestion * prices.work * min(prices.future, 1.0) if place == COLONY else 0.0
    met_first = content.profile.barricades_first and view.barricades[entrance] > earlier
    if met_first or free_spaces(view, content, entrance) <= earlier:
        return cost + max(wishes.wall[entrance], wishes.clear[entrance], wishes.fragile[place])
    return cost + wishes.zombie[place] + traits.making_room * wishes.clear[entrance]


@rule
def best_landing(
    view: State, content: Content, traits: Traits, prices: Prices, entrances: int, taken: int
) -> tuple[int, float]:
    """The entrance where a zombie does least harm, and that harm. One is on its way to `taken`."""
    choice = local(Choice)
    begin(choice, HOPELESS)
    while entrances:
        entrance = lowest_bit(entrances)
        entrances &= entrances - 1
        earlier = 1 if entrance == taken else 0
        consider(choice, entrance, -arrival_cost(view, content, traits, prices, entrance, earlier))
    return choice.option, -choice.worth


@rule
def best_source(
    view: State, traits: Traits, prices: Prices, entrances: int, taken: int
) -> tuple[int, float]:
    """The entrance that gains most by losing a zombie, and that gain. `taken` has just lost one."""
    choice = local(Choice)
    begin(choice, HOPELESS)
    while entrances:
        entrance = lowest_bit(entrances)
        entrances &= entrances - 1
        gain = riddance(traits, prices, entrance)
        if entrance == taken:
            gain -= (1 - traits.siphon) * prices.relief[entrance]
        if entrance != taken or view.zombies[entrance] > 1:
            consider(choice, entrance, gain)
    return choice.option, choice.worth


@rule
def bait_worth(
    view: State, content: Content, traits: Traits, prices: Prices, place: int, earlier: int
) -> float:
    """What a zombie is worth as prey, to a weapon that has none."""
    ready = prices.wishes.sample > 0 and idle_weapons(view, content, place) > earlier
    return traits.lure * prices.wishes.sample if ready else 0.0


@rule
def herding_worth(
    view: State, content: Content, traits: Traits, prices: Prices, place: int
) -> float:
    """The gain from attracting one zombie to a place, and a second if that adds to it."""
    sources, entrances = (
        with_zombies(view, EVERYWHERE & ~(1 << place)),
        landings(view, content, place),
    )
    source, landing, worth = NONE, NONE, 0.0
    for earlier in range(2):
        source, gain = best_source(view, traits, prices, sources, source)
        landing, cost = best_landing(view, content, traits, prices, entrances, landing)
        if dice_from(view.seats[view.seat], 1) > 1:
            gain += bait_worth(view, content, traits, prices, place, earlier)
        worth += gain - cost if earlier == 0 else max(gain - cost, 0.0)
        if content.powers[BASIC_ATTRACT].one_source and source != NONE:
            sources &= with_zombies(view, 1 << place_of(source))
    return traits.baiting * worth


@rule
def best_herder(
    view: State, content: Content, traits: Traits, prices: Prices, users: int
) -> tuple[int, float]:
    choice = local(Choice)
    begin(choice, 4 * HOPELESS)
    while users:
        who = lowest_bit(users)
        users &= users - 1
        worth = herding_worth(view, content, traits, prices, view.survivors[who].place)
        consider(choice, who, worth)
    return choice.option, choice.worth


@rule
def next_pull(
    view: State, content: Content, traits: Traits, prices: Prices, place: int, sources: int
) -> tuple[int, float]:
    """The entrance to draw from now, and the gain."""
    source, gain = best_source(view, traits, prices, sources, NONE)
    cost = best_landing(view, content, traits, prices, landings(view, content, place), NONE)[1]
    if dice_from(view.seats[view.seat], 1) > 0:
        gain += bait_worth(view, content, traits, prices, place, 0)
    return source, gain - cost
