"""The veteran's plan for the main objective. It counts what will be left after the colony phase."""

from turncoat.compiler.language import copy, count_bits, rule
from turncoat.dead_of_winter.bots.prices import Wishes, shrunk
from turncoat.dead_of_winter.bots.veteran.traits import Plan, Traits
from turncoat.dead_of_winter.bots.walls import due_at, walls_short
from turncoat.dead_of_winter.bots.wishes import effort_left, raise_all, wish_for_main
from turncoat.dead_of_winter.content import Content, Goal, Need
from turncoat.dead_of_winter.rules.board import entrances_of, has, members, total
from turncoat.dead_of_winter.rules.cards import count_cards
from turncoat.dead_of_winter.rules.colony import food_needed, zombies_due
from turncoat.dead_of_winter.rules.crisis import current
from turncoat.dead_of_winter.rules.goals import gap, shortfall, target, unarmed_players
from turncoat.dead_of_winter.rules.traits import count_equipped
from turncoat.dead_of_winter.rules.zombies import capacity
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.vocabulary import (
    COLONY,
    COLONY_ENTRANCES,
    ENTRANCES,
    PLACES,
    SYMBOLS,
    Change,
    Measure,
    Symbol,
)


@rule
def measures_of(goal: Goal) -> int:
    found = 0
    for index in range(goal.count):
        found |= 1 << goal.needs[index].measure
    return found


@rule
def plan_for(view: State, content: Content) -> int:
    """It goes by what the objective needs, so that a pack's own objectives get a plan too."""
    objective = content.objectives[view.objective]
    needs = measures_of(objective.goal)
    if objective.tribute:
        return Plan.WINTER_HAS_COME
    if has(needs, Measure.ROUNDS_LEFT):
        return Plan.TOO_MANY_MOUTHS if objective.helpless > view.players else Plan.WEEKS_OF_DARKNESS
    if has(needs, Measure.ZOMBIES):
        return Plan.KILL_THEM
    if has(needs, Measure.EMPTY_DECKS):
        return Plan.RAIDING_PARTY
    if has(needs, Measure.UNARMED_PLAYERS):
        return Plan.LEAVE_IT_ALL_BEHIND
    if has(needs, Measure.FOOD):
        return Plan.STOCKPILE
    if needs >> Measure.BARRICADES:
        return Plan.HOME_SWEET_HOME
    return Plan.WE_NEED_MORE_SAMPLES if has(needs, Measure.SAMPLES) else Plan.FIND_A_CURE


@rule
def is_timed(view: State, content: Content) -> bool:
    """Whether the colony must hold out, so that no effort brings the end nearer."""
    return has(measures_of(content.objectives[view.objective].goal), Measure.ROUNDS_LEFT)


@rule
def zombies_to_come(view: State, need: Need) -> int:
    count = 0
    for entrance in range(ENTRANCES):
        if has(entrances_of(need.places), entrance):
            count += view.zombies[entrance] + due_at(view, entrance)
    return count


@rule
def effort_due(view: State, content: Content, traits: Traits) -> float:
    """`effort_left`, with what the colony phase will undo."""
    goal, effort = content.objectives[view.objective].goal, 0.0
    for index in range(goal.count):
        need, now = goal.needs[index], shortfall(view, content, view.seat, goal, index)
        then, cramped = now, 0
        if need.measure == Measure.FOOD:
            then = gap(view, need, view.food - food_needed(view))
        elif need.measure == Measure.ZOMBIES:
            then = gap(view, need, zombies_to_come(view, need))
        elif need.measure >= Measure.BARRICADES and need.places:
            then, cramped = walls_short(view, content, need)
        effort += (then - now) * traits.effort[need.measure] + cramped * traits.clearance
    rounds = effort / (traits.pace * count_bits(members(view)))
    return max(effort_left(view, content, traits) + rounds, 0.0)


@rule
def make_room_at_home(
    view: State, content: Content, need: Need, worth: float, wishes: Wishes
) -> None:
    """Zombies are cheapest to remove by drawing them into the colony, while it has the room."""
    room = -zombies_due(view, COLONY)
    for entrance in range(COLONY_ENTRANCES):
        room += capacity(view, content, entrance)
    if total(view.zombies, entrances_of(need.places)) - need.at_most > room:
        wishes.zombie[COLONY] += worth
        raise_all(wishes.wall, entrances_of(1 << COLONY), worth)


@rule
def arm_the_others(view: State, content: Content, worth: float, wishes: Wishes) -> None:
    """An armed player looks for spare weapons, and keeps them in the hand until asked."""
    armed = count_equipped(view, content, view.seats[view.seat].party, 1 << Symbol.WEAPON) > 0
    if armed and unarmed_players(view, content) > 0:
        wishes.donation[Symbol.WEAPON] += worth


@rule
def walls_at_stake(view: State, content: Content, wishes: Wishes) -> float:
    """The worth of the wanted barricades that this round's crisis would take."""
    penalty, worth = content.outcomes[current(view).crisis], 0.0
    for index in range(penalty.count):
        effect = penalty.effects[index]
        lost = -effect.amount if effect.does == Change.BARRICADES else 0
        if effect.does == Change.ZOMBIES and content.profile.barricades_first:
            lost = effect.amount
        for place in range(PLACES if lost > 0 else 0):
            if has(effect.places, place):
                built = total(view.barricades, entrances_of(1 << place))
                worth += (
                    min(lost, built) * wishes.fragile[place] / count_bits(entrances_of(1 << place))
                )
    return worth


@rule
def fortress_sites(view: State, content: Content, need: Need) -> int:
    """The places with room for a need's barricades; if possible, those that no rival wears down."""
    roomy = quiet = 0
    for place in range(PLACES):
        spaces = total(content.entrance_spaces, entrances_of(1 << place))
        if has(need.places, place) and spaces >= target(view, need):
            built = total(view.barricades, entrances_of(1 << place))
            alone = view.present[place] & ~view.seats[view.seat].party == 0
            roomy |= 1 << place
            quiet |= 1 << place if alone or built >= target(view, need) - 1 else 0
    return quiet if quiet else roomy if roomy else need.places


@rule
def narrow_goal(view: State, content: Content, goal: Goal, narrowed: Goal) -> None:
    """An own goal, as it is best pursued."""
    copy(narrowed, goal)
    for index in range(goal.count):
        if goal.needs[index].measure == Measure.BARRICADES_AT_ONE:
            narrowed.needs[index].places = fortress_sites(view, content, goal.needs[index])


@rule
def keep_tribute(view: State, content: Content, traits: Traits, wishes: Wishes) -> None:
    """A card for the tribute is worth less with each that is already in the hand."""
    symbols = content.objectives[view.objective].tribute
    held = count_cards(content, view.seats[view.seat].hand, symbols, True) if symbols else 0
    for symbol in range(SYMBOLS if held > 1 else 0):
        if has(symbols, symbol):
            wishes.donation[symbol] *= (
                shrunk(traits.stock, held - 1) if held <= view.rounds_left else 0.0
            )


@rule
def follow_plan(
    view: State, content: Content, traits: Traits, effort: float, wishes: Wishes
) -> None:
    wish_for_main(view, content, traits, effort, wishes)
    keep_tribute(view, content, traits, wishes)
    goal = content.objectives[view.objective].goal
    for index in range(goal.count):
        need = goal.needs[index]
        worth, at_home = effort * traits.zeal[need.measure], has(need.places, COLONY)
        if need.measure == Measure.UNARMED_PLAYERS:
            arm_the_others(view, content, traits.armoury * worth, wishes)
        elif need.measure == Measure.ZOMBIES and not at_home:
            make_room_at_home(view, content, need, traits.backlog * worth, wishes)
        elif need.measure >= Measure.BARRICADES and at_home:
            wishes.crowding += traits.garrison * worth
