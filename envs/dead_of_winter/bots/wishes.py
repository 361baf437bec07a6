"""How the expert's objectives, the main one and its own, change what things are worth."""

from turncoat.compiler.language import count_bits, lowest_bit, rule
from turncoat.compiler.records import Array, f64
from turncoat.dead_of_winter.bots.prices import Wishes
from turncoat.dead_of_winter.bots.walls import wish_for_walls
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.content import Content, Goal, Need
from turncoat.dead_of_winter.rules.board import (
    has,
    members,
    most_influential,
)
from turncoat.dead_of_winter.rules.goals import measure, own_goals, shortfall, target
from turncoat.dead_of_winter.rules.search import stocked_locations
from turncoat.dead_of_winter.rules.traits import count_equipped
from turncoat.dead_of_winter.state import NONE, State
from turncoat.dead_of_winter.vocabulary import (
    ANY_SYMBOL,
    PLACES,
    Measure,
    Symbol,
)


@rule
def raise_all(row: Array[f64], among: int, worth: float) -> None:
    while among:
        row[lowest_bit(among)] += worth
        among &= among - 1


@rule
def thinnest_decks(view: State, count: int) -> int:
    """The locations whose decks are nearest to running out."""
    left, chosen = stocked_locations(view), 0
    for _ in range(min(count, count_bits(left))):
        best = lowest_bit(left)
        for place in range(best, PLACES):
            if has(left, place) and view.decks[place].count < view.decks[best].count:
                best = place
        left, chosen = left & ~(1 << best), chosen | 1 << best
    return chosen


@rule
def wish_on_board(
    view: State, content: Content, need: Need, short: int, worth: float, wishes: Wishes
) -> None:
    """Pursue a need that is about the colony or the places, and is `short` of being met."""
    what = need.measure
    if what == Measure.SAMPLES:
        wishes.sample += worth / 2
    elif what == Measure.DONATED:
        raise_all(wishes.donation, need.symbols, worth)
    elif what == Measure.ZOMBIES and need.at_least == 0:
        raise_all(wishes.zombie, need.places, worth)
    elif what == Measure.EMPTY_DECKS:
        raise_all(wishes.search, thinnest_decks(view, short), worth)
    elif what == Measure.DEAD:
        wishes.death += worth
    elif what == Measure.HELPLESS or what == Measure.POPULATION:
        wishes.helpless += worth
        wishes.recruit += worth if what == Measure.POPULATION else 0.0
    elif what >= Measure.BARRICADES and need.places:
        wish_for_walls(view, content, need, short, worth, wishes)


@rule
def effort_left(view: State, content: Content, weights: Weights) -> float:
    """The rounds that the main objective would take, at the colony's usual pace."""
    goal, effort = content.objectives[view.objective].goal, 0.0
    for index in range(goal.count):
        what, units = goal.needs[index].measure, shortfall(view, content, view.seat, goal, index)
        if what == Measure.EMPTY_DECKS:
            decks, units = thinnest_decks(view, units), 0
            for place in range(PLACES):
                units += view.decks[place].count if has(decks, place) else 0
        elif what == Measure.ROUNDS_LEFT:
            effort += units * weights.pace * count_bits(members(view))
        effort += units * weights.effort[what]
    return effort / (weights.pace * count_bits(members(view)))


@rule
def wish_for_main(
    view: State, content: Content, weights: Weights, effort: float, wishes: Wishes
) -> None:
    objective = content.objectives[view.objective]
    raise_all(wishes.donation, objective.tribute, abs(effort) * weights.zeal[Measure.DONATED])
    for index in range(objective.goal.count):
        need = objective.goal.needs[index]
        short = shortfall(view, content, view.seat, objective.goal, index)
        worth = effort * weights.zeal[need.measure]
        if need.measure == Measure.FOOD:
            wishes.food_goal, wishes.food = target(view, need), worth
        elif need.measure == Measure.UNARMED_PLAYERS:
            if count_equipped(view, content, view.seats[view.seat].party, 1 << Symbol.WEAPON) == 0:
                wishes.equip[Symbol.WEAPON] += worth
        elif short > 0 or need.measure >= Measure.ZOMBIES:
            wish_on_board(view, content, need, short, worth, wishes)


@rule
def bearers(view: State, content: Content, symbols: int) -> int:
    """The own survivors who have such a card equipped."""
    found = 0
    for index in range(view.gear_count):
        gear = view.gear[index]
        if gear.bearer != NONE and has(symbols, content.cards[gear.card].symbol):
            found |= 1 << gear.bearer
    return found & view.seats[view.seat].party


@rule
def wish_for_party(
    view: State, content: Content, need: Need, margin: int, worth: float, wishes: Wishes
) -> None:
    """`margin` is by how many the count of survivors exceeds the least that will do."""
    party = view.seats[view.seat].party
    if count_bits(party) > need.at_most:
        armed = bearers(view, content, ANY_SYMBOL)
        wishes.spare = party & ~(1 << most_influential(armed if armed else party))
        wishes.riddance = worth
    if count_bits(party) >= need.at_most:
        wishes.recruit -= worth
    elif margin <= 0:
        wishes.recruit += worth if margin < 0 else 0.0
        wishes.precious = party


@rule
def wish_for_own(
    view: State,
    content: Content,
    weights: Weights,
    goal: Goal,
    want: float,
    cling: float,
    wishes: Wishes,
) -> None:
    """Pursue each unmet need of a goal at `want`, and guard each that is barely met at `cling`."""
    eroding = content.profile.barricades_first
    for index in range(goal.count):
        need = goal.needs[index]
        what, count = need.measure, measure(view, content, view.seat, need, not wishes.fresh_only)
        margin, worth = count - target(view, need), want * weights.desire[what]
        if what <= Measure.CARDS_LEAD and need.at_least == 0:
            raise_all(wishes.gain, need.symbols, -worth)
            raise_all(wishes.keep, need.symbols, -worth)
        elif what <= Measure.CARDS_LEAD:
            raise_all(wishes.gain, need.symbols if margin < 0 else 0, worth)
            raise_all(wishes.keep, need.symbols if margin <= 0 else 0, cling * weights.desire[what])
        elif what <= Measure.EQUIPPED_LEAD:
            raise_all(wishes.equip, need.symbols if margin < 0 else 0, worth)
            wishes.precious |= bearers(view, content, need.symbols) if margin <= 0 else 0
        elif what == Measure.UNEQUIPPED_SURVIVORS:
            raise_all(wishes.equip, need.symbols if count > need.at_most else 0, worth)
            wishes.spread_gear, wishes.recruit = True, wishes.recruit - worth
        elif what <= Measure.SURVIVORS_LEAD:
            wish_for_party(view, content, need, margin, worth, wishes)
        elif what <= Measure.WORST_WOUNDS and need.at_least == 0:
            wishes.blemish += worth
        elif what <= Measure.WORST_WOUNDS:
            wishes.scar += worth if margin < 0 else 0.0
            wishes.blemish -= worth if margin == 0 else 0.0
        elif what == Measure.BETRAYER_AT_LARGE:
            wishes.vendetta = count > 0
        elif margin < 0 or (what >= Measure.BARRICADES and (margin == 0 or eroding)):
            wish_on_board(view, content, need, -margin, worth, wishes)
    wishes.bereavement = cling


@rule
def steps_to_go(view: State, content: Content) -> int:
    """How far the own objective is from being met, less what the end itself will settle."""
    steps = 0
    for number in own_goals(view, view.seat):
        goal = content.goals[number]
        for index in range(goal.count):
            what, short = (
                goal.needs[index].measure,
                shortfall(view, content, view.seat, goal, index),
            )
            if what == Measure.DEAD and goal.collapse:
                steps += max(short - view.morale, 0)
            elif what != Measure.BETRAYER_AT_LARGE:
                steps += short
    return steps
