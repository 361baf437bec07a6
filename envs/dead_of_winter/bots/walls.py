"""Where objectives want barricades. That depends on when an arriving zombie meets one (W28)."""

from turncoat.compiler.language import count_bits, lowest_bit, rule
from turncoat.dead_of_winter.bots.prices import Wishes
from turncoat.dead_of_winter.content import Content, Need
from turncoat.dead_of_winter.rules.board import entrances_of, has, place_of, places_of, total
from turncoat.dead_of_winter.rules.colony import zombies_due
from turncoat.dead_of_winter.rules.goals import target
from turncoat.dead_of_winter.rules.zombies import arrivals_at, free_spaces
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.vocabulary import COLONY, COLONY_ENTRANCES, ENTRANCES, PLACES, Measure


@rule
def due_at(view: State, entrance: int) -> int:
    return arrivals_at(entrance, zombies_due(view, place_of(entrance)))


@rule
def fortress(view: State, places: int) -> int:
    """Of these places, the best one to fill with barricades: built up, clear and occupied."""
    best, most = lowest_bit(places), -99
    occupied = places_of(view, view.seats[view.seat].party)
    for place in range(PLACES):
        if has(places, place):
            entrances = entrances_of(1 << place)
            merit = 2 * total(view.barricades, entrances) - total(view.zombies, entrances)
            merit += 3 if has(occupied, place) else 0
            if merit > most:
                best, most = place, merit
    return best


@rule
def walls_lacking(view: State, need: Need, short: int, entrance: int) -> int:
    """How many more barricades a need could use at an entrance, or -1 if none counts there."""
    place = place_of(entrance)
    if not has(need.places, place):
        return -1
    if need.measure == Measure.BARRICADES_AT_ONE:
        return short if place == fortress(view, need.places) else -1
    if need.measure == Measure.BARRICADED_ENTRANCES:
        return need.each - view.barricades[entrance]
    if need.measure == Measure.BARRICADED_PLACES:
        return need.each - total(view.barricades, entrances_of(1 << place))
    return min(short, 2 if short > COLONY_ENTRANCES else 1)


@rule
def wish_for_walls_met_last(
    view: State, content: Content, need: Need, short: int, worth: float, wishes: Wishes
) -> None:
    """A barricade lasts only where the zombies due find empty spaces."""
    for entrance in range(ENTRANCES):
        lacking = walls_lacking(view, need, short, entrance)
        if lacking >= 0:
            due = due_at(view, entrance)
            spare = free_spaces(view, content, entrance) - due
            if lacking > 0:
                wishes.wall[entrance] += worth if spare > 0 else worth / 4
            if spare < lacking:
                wishes.clear[entrance] += worth
            if view.barricades[entrance] > 0 and spare < 2:
                wishes.fragile[place_of(entrance)] += worth


@rule
def building_sites(view: State, need: Need) -> int:
    """The entrances whose barricades count for a need."""
    alone = need.measure == Measure.BARRICADES_AT_ONE
    return entrances_of(1 << fortress(view, need.places) if alone else need.places)


@rule
def walls_short(view: State, content: Content, need: Need) -> tuple[int, int]:
    """What a need would lack after the zombies due, and the spaces to clear for that."""
    sites, pooled = building_sites(view, need), need.measure <= Measure.BARRICADES_AT_ONE
    count = spaces = cramped = 0
    while sites:
        entrance = lowest_bit(sites)
        sites &= sites - 1
        due, free = due_at(view, entrance), free_spaces(view, content, entrance)
        lost = due if content.profile.barricades_first else max(due - free, 0)
        kept = max(view.barricades[entrance] - lost, 0)
        count += kept if pooled else int(kept >= need.each)
        spaces += free - (due - view.barricades[entrance] + kept)
        cramped += 0 if kept >= need.each else max(due + 1 - free - view.barricades[entrance], 0)
    short = max(target(view, need) - count, 0)
    return short, max(short - spaces, 0) if pooled and short else cramped if short else 0


@rule
def can_be_left(view: State, place: int) -> bool:
    """Whether the deciding player can empty a location this turn, so that no zombie comes."""
    movable = view.seats[view.seat].party & ~view.turn.moved if view.no_moves == 0 else 0
    present = view.present[place]
    return place != COLONY and count_bits(present) == 1 and present & movable != 0


@rule
def wish_for_walls_met_first(
    view: State, content: Content, need: Need, worth: float, wishes: Wishes
) -> None:
    """A barricade lasts only where no zombie is due, or behind one for each that is."""
    sites, pooled = building_sites(view, need), need.measure <= Measure.BARRICADES_AT_ONE
    short, cramped = walls_short(view, content, need)
    while sites:
        entrance = lowest_bit(sites)
        sites &= sites - 1
        place, built, due = place_of(entrance), view.barricades[entrance], due_at(view, entrance)
        lacking = short if pooled else need.each + due - built
        if short > 0 and lacking > 0:
            share = wishes.fleeting / (1 + max(due - built, 0) if pooled else 1)
            if due == 0 or ((pooled or built < need.each) and can_be_left(view, place)):
                share = 1.0
            wishes.wall[entrance] += share * worth
            if cramped > 0 if pooled else free_spaces(view, content, entrance) < lacking:
                wishes.clear[entrance] += share * worth
        if built > 0 and lacking >= 0:
            wishes.fragile[place] += worth


@rule
def wish_for_walls(
    view: State, content: Content, need: Need, short: int, worth: float, wishes: Wishes
) -> None:
    if content.profile.barricades_first:
        wish_for_walls_met_first(view, content, need, worth, wishes)
    else:
        wish_for_walls_met_last(view, content, need, short, worth, wishes)
