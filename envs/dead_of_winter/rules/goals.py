"""Objectives, and the counts that they and the crossroads cards ask about."""

from turncoat.compiler.language import count_bits, lowest_bit, rule
from turncoat.dead_of_winter.content import Content, Goal, Need
from turncoat.dead_of_winter.rules.board import (
    entrances_of,
    has,
    members,
    people,
    survivors_at,
    total,
)
from turncoat.dead_of_winter.rules.cards import count_cards
from turncoat.dead_of_winter.rules.search import stocked_locations
from turncoat.dead_of_winter.rules.survivors import injured, injuries
from turncoat.dead_of_winter.rules.traits import count_equipped
from turncoat.dead_of_winter.state import Ending, State
from turncoat.dead_of_winter.vocabulary import (
    ENTRANCES,
    EVERYWHERE,
    MAX_EXILES,
    OUTSIDE,
    PLACES,
    Measure,
    Symbol,
)


@rule
def holding(state: State, content: Content, seat: int, need: Need) -> int:
    """What a lead is measured in."""
    player = state.seats[seat]
    if need.measure == Measure.CARDS_LEAD:
        return player.hand.count
    if need.measure == Measure.EQUIPPED_LEAD:
        return count_equipped(state, content, player.party, need.symbols)
    return count_bits(player.party)


@rule
def lead(state: State, content: Content, seat: int, need: Need) -> int:
    best = 0
    for other in range(state.players):
        if other != seat:
            best = max(best, holding(state, content, other, need))
    return holding(state, content, seat, need) - best


@rule
def betrayer_at_large(state: State) -> int:
    """Until the end shows who was who, one may be at large unless one has been exiled."""
    at_large = 0 if state.done else 1
    for seat in range(state.players):
        player = state.seats[seat]
        if player.secrets.betrayer and (player.exiled or state.done):
            at_large = 0 if player.exiled else 1
    return at_large


@rule
def measure_party(state: State, content: Content, party: int, need: Need) -> int:
    found = 0
    while party:
        who = lowest_bit(party)
        party &= party - 1
        if need.measure == Measure.WOUNDS:
            found += injuries(state, who)
        elif need.measure == Measure.WORST_WOUNDS:
            found = max(found, injuries(state, who))
        elif need.measure == Measure.EQUIPPED_TO_ONE:
            found = max(found, count_equipped(state, content, 1 << who, need.symbols))
        elif count_equipped(state, content, 1 << who, need.symbols) == 0:
            found += 1
    return found


@rule
def measure_player(state: State, content: Content, seat: int, need: Need, starting: bool) -> int:
    player, what = state.seats[seat], need.measure
    if what == Measure.CARDS:
        return count_cards(content, player.hand, need.symbols, starting)
    if what == Measure.EQUIPPED:
        return count_equipped(state, content, player.party, need.symbols)
    if what == Measure.SURVIVORS:
        return count_bits(player.party)
    if (
        what == Measure.CARDS_LEAD
        or what == Measure.EQUIPPED_LEAD
        or what == Measure.SURVIVORS_LEAD
    ):
        return lead(state, content, seat, need)
    if what == Measure.WOUNDED_OTHERS:
        return count_bits(injured(state, survivors_at(state, EVERYWHERE) & ~player.party))
    if what == Measure.BETRAYER_AT_LARGE:
        return betrayer_at_large(state)
    return measure_party(state, content, player.party, need)


@rule
def unarmed_players(state: State, content: Content) -> int:
    found = 0
    for seat in range(state.players):
        player = state.seats[seat]
        if (
            not player.exiled
            and count_equipped(state, content, player.party, 1 << Symbol.WEAPON) == 0
        ):
            found += 1
    return found


@rule
def measure_colony(state: State, content: Content, need: Need) -> int:
    what = need.measure
    if what == Measure.MORALE:
        return state.morale
    if what == Measure.FOOD:
        return state.food
    if what == Measure.WASTE:
        return state.waste_count
    if what == Measure.STARVATION:
        return state.starvation
    if what == Measure.HELPLESS:
        return state.helpless
    if what == Measure.POPULATION:
        return state.helpless + count_bits(survivors_at(state, EVERYWHERE))
    if what == Measure.DEAD:
        return count_bits(state.dead)
    if what == Measure.ROUNDS_LEFT:
        return state.rounds_left
    if what == Measure.SAMPLES:
        return state.samples
    if what == Measure.DONATED:
        return total(state.donated, need.symbols)
    if what == Measure.UNARMED_PLAYERS:
        return unarmed_players(state, content)
    return count_bits(OUTSIDE & ~stocked_locations(state))


@rule
def measure_places(state: State, need: Need, places: int) -> int:
    what, entrances, found = need.measure, entrances_of(places), 0
    if what == Measure.ZOMBIES:
        return total(state.zombies, entrances)
    if what == Measure.NOISE:
        return total(state.noise, places)
    if what == Measure.BARRICADES:
        return total(state.barricades, entrances)
    if what == Measure.BARRICADED_ENTRANCES:
        for entrance in range(ENTRANCES):
            if has(entrances, entrance) and state.barricades[entrance] >= need.each:
                found += 1
        return found
    for place in range(PLACES):
        if has(places, place):
            barricades = total(state.barricades, entrances_of(1 << place))
            if what == Measure.PEOPLE:
                found += people(state, place)
            elif what == Measure.BARRICADES_AT_ONE:
                found = max(found, barricades)
            elif barricades >= need.each:
                found += 1
    return found


@rule
def measure(state: State, content: Content, seat: int, need: Need, starting: bool) -> int:
    """The count that a need asks about. `starting` says whether starting cards count."""
    if need.measure < Measure.MORALE:
        return measure_player(state, content, seat, need, starting)
    if need.measure < Measure.ZOMBIES:
        return measure_colony(state, content, need)
    return measure_places(
        state, need, need.places if need.places else 1 << max(state.turn.place, 0)
    )


@rule
def target(state: State, need: Need) -> int:
    """The least that meets a need."""
    return need.at_least + (need.per_member * count_bits(members(state)) if need.per_member else 0)


@rule
def gap(state: State, need: Need, count: int) -> int:
    """How far a count is from meeting a need; 0 if it does."""
    least = target(state, need)
    return max(least - count if least else 0, count - need.at_most, 0)


@rule
def shortfall(state: State, content: Content, seat: int, goal: Goal, index: int) -> int:
    """The `gap` of one of a goal's needs."""
    need = goal.needs[index]
    return gap(state, need, measure(state, content, seat, need, not goal.no_starting_cards))


@rule
def needs_met(state: State, content: Content, seat: int, goal: Goal) -> bool:
    index = 0
    while index < goal.count and shortfall(state, content, seat, goal, index) == 0:
        index += 1
    return index == goal.count


@rule
def main_objective_met(state: State, content: Content) -> bool:
    return needs_met(state, content, state.first_player, content.objectives[state.objective].goal)


@rule
def wanted_symbols(state: State, content: Content) -> int:
    """The symbols of which the main objective still wants cards."""
    goal, symbols = content.objectives[state.objective].goal, 0
    for index in range(goal.count):
        need = goal.needs[index]
        if need.measure == Measure.DONATED and total(state.donated, need.symbols) < target(
            state, need
        ):
            symbols |= need.symbols
    return symbols


@rule
def own_goals(state: State, seat: int) -> tuple[int, int]:
    """W20: the goal that says how the game must end for a seat, and any other whose needs count.

    Both index `Content.goals`, where 0 has no needs (and in a cooperative game, is the main one).
    """
    secrets = state.seats[seat].secrets
    if secrets.exile_objective == 0:
        return secrets.objective, 0
    if secrets.betrayer:
        return secrets.exile_objective + MAX_EXILES, secrets.objective
    return secrets.exile_objective, 0


@rule
def has_won(state: State, content: Content, seat: int) -> bool:
    """W31: each player wins or loses alone. W32: cooperating players share the main objective."""
    if state.seats[seat].exiled and content.objectives[state.objective].exiles_leave:
        return False
    first, second = own_goals(state, seat)
    goal = content.goals[first]
    if (goal.main and state.ending != Ending.OBJECTIVE_MET) or (goal.collapse and state.morale > 0):
        return False
    return needs_met(state, content, seat, goal) and needs_met(
        state, content, seat, content.goals[second]
    )
