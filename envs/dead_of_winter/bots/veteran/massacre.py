"""The deaths that a betrayer can cause this turn by attracting zombies, and where."""

from typing import Annotated

from turncoat.compiler.language import count_bits, local, local_ints, lowest_bit, rule
from turncoat.compiler.records import Array, Record, f64, flag, i64
from turncoat.dead_of_winter.bots.danger import swarm
from turncoat.dead_of_winter.content import BASIC_ATTRACT, Content
from turncoat.dead_of_winter.rules.board import (
    entrances_of,
    has,
    members,
    survivors_of,
    total,
)
from turncoat.dead_of_winter.rules.colony import zombies_drawn
from turncoat.dead_of_winter.rules.survivors import destinations
from turncoat.dead_of_winter.rules.zombies import arrivals_at, capacity, free_spaces
from turncoat.dead_of_winter.state import NONE, State
from turncoat.dead_of_winter.vocabulary import COLONY, COLONY_ENTRANCES, PLACES

RISK_OF_A_MOVE = 0.05
USELESS = -100.0


class Massacre(Record):
    """A plan for one turn. The first six fields are its premises.

    Attributes:
        needed: Own survivors who must live. The `spare` ones must die.
        spared: The places whose barricades the own objective needs.
        bloody: The own objective needs nearly all the morale to be lost by deaths.
        fails: The crisis will fail.
        lasting: The share of the deaths at the end of the round that later players cannot prevent.
        present: The survivors at each place, after the planned moves of the `moved`.
        pulls: The zombies to draw to each place.
        place: Where to draw them first, or `NONE`. `mover` must go there before, unless `NONE`.
        dice: Those left over.
        harm: The morale that all the deaths cost, those that would come anyway included.
        dead: The survivors among them.
    """

    needed: i64
    spare: i64
    spared: i64
    bloody: flag
    fails: flag
    lasting: f64
    present: Annotated[Array[i64], PLACES]
    moved: i64
    pulls: Annotated[Array[i64], PLACES]
    place: i64
    mover: i64
    dice: i64
    harm: f64
    dead: i64


class Option(Record):
    place: i64
    mover: i64
    pulls: i64
    dice: i64
    rate: f64


@rule
def slack(view: State, content: Content, fails: bool, entrance: int, place: int, crowd: int) -> int:
    """The zombies that an entrance could take beyond those of the colony phase."""
    due = arrivals_at(entrance, zombies_drawn(place, crowd)) + view.noise[place] // 2
    horde = arrivals_at(entrance, swarm(view, content, place)) if fails else 0
    return capacity(view, content, entrance) - due - horde


@rule
def pullable(view: State, content: Content, entrance: int) -> int:
    """How many attracted zombies an entrance takes while others have room."""
    free = free_spaces(view, content, entrance)
    return capacity(view, content, entrance) if free and content.profile.barricades_first else free


@rule
def colony_overruns(view: State, content: Content, fails: bool, crowd: int, pulls: int) -> int:
    """At the end of the round, with the zombies drawn to the weakest entrances."""
    slacks, overruns, entrances = local_ints(COLONY_ENTRANCES), 0, entrances_of(1 << COLONY)
    for entrance in range(COLONY_ENTRANCES):
        slacks[entrance] = slack(view, content, fails, entrance, COLONY, crowd)
        overruns += max(-slacks[entrance], 0)
    while pulls > 0 and entrances:
        weakest = lowest_bit(entrances)
        for entrance in range(COLONY_ENTRANCES):
            if has(entrances, entrance) and slacks[entrance] < slacks[weakest]:
                weakest = entrance
        entrances &= ~(1 << weakest)
        drawn, spare = min(pulls, pullable(view, content, weakest)), max(slacks[weakest], 0)
        if drawn > spare:
            overruns, pulls = overruns + drawn - spare, pulls - drawn
    return overruns


@rule
def lowest(survivors: int, count: int) -> int:
    """W28: the least influential die first."""
    left = survivors
    for _ in range(min(count, count_bits(survivors))):
        left &= left - 1
    return survivors & ~left


@rule
def casualties(
    view: State, content: Content, plan: Massacre, place: int, present: int, pulls: int
) -> tuple[int, int, int]:
    """Who dies at once, who by the end of the round, and how many of the helpless.

    A needed survivor leaves after attracting, if it has not moved.
    """
    room = 0
    if place != COLONY:
        entrance = lowest_bit(entrances_of(1 << place))
        room = capacity(view, content, entrance)
        if not content.profile.attract_overruns:
            pulls = min(pulls, free_spaces(view, content, entrance))
    at_once = lowest(present, pulls - room) if place != COLONY else 0
    for _ in range(2):
        crowd = count_bits(present) + (view.helpless if place == COLONY else 0)
        if place == COLONY:
            overruns = colony_overruns(view, content, plan.fails, crowd, pulls)
        else:
            entrance = lowest_bit(entrances_of(1 << place))
            overruns = pulls - slack(view, content, plan.fails, entrance, place, crowd)
        fleeing = lowest(present, overruns) & plan.needed & ~plan.moved
        if fleeing == 0:
            break
        present &= ~fleeing
    helpless = min(overruns, crowd) - count_bits(present)
    return at_once, at_once | lowest(present, overruns), max(helpless, 0)


@rule
def toll(
    view: State, content: Content, plan: Massacre, place: int, present: int, pulls: int
) -> float:
    """The morale that a place's deaths cost, and 1 more for each spare survivor among them."""
    if present == 0 and place != COLONY:
        return 0.0
    at_once, dead, helpless = casualties(view, content, plan, place, present, pulls)
    if dead & plan.needed:
        return USELESS if pulls > 0 else 0.0
    counted = survivors_of(view, members(view))
    later = count_bits(dead & ~at_once & counted) + helpless
    return count_bits(at_once & counted) + plan.lasting * later + count_bits(dead & plan.spare)


@rule
def weigh_place(
    view: State, content: Content, plan: Massacre, place: int, mover: int, best: Option
) -> None:
    """Keep in `best` the most deaths for each die, of all numbers of zombies drawn to a place."""
    present, loss, supply = plan.present[place], 0.0, 0
    before = toll(view, content, plan, place, present, plan.pulls[place])
    for other in range(PLACES):
        supply -= plan.pulls[other]
        if other != place and plan.pulls[other] == 0:
            supply += total(view.zombies, entrances_of(1 << other))
    moved = plan.moved
    if mover != NONE:
        origin, left = view.survivors[mover].place, plan.present[view.survivors[mover].place]
        loss = toll(view, content, plan, origin, left, plan.pulls[origin]) + RISK_OF_A_MOVE
        loss -= toll(view, content, plan, origin, left & ~(1 << mover), plan.pulls[origin])
        present, plan.moved = present | 1 << mover, moved | 1 << mover
    each = content.powers[BASIC_ATTRACT].amount
    for pulls in range(0 if mover != NONE else 1, min(each * plan.dice, supply, 10) + 1):
        dice = (pulls + each - 1) // each
        gain = toll(view, content, plan, place, present, plan.pulls[place] + pulls) - before - loss
        if gain / max(dice, 0.5) > best.rate:
            best.place, best.mover, best.pulls, best.dice = place, mover, pulls, dice
            best.rate = gain / max(dice, 0.5)
    plan.moved = moved


@rule
def best_option(view: State, content: Content, plan: Massacre, best: Option) -> None:
    party = view.seats[view.seat].party
    best.place, best.rate = NONE, 0.1
    for place in range(PLACES):
        if has(plan.spared, place):
            continue
        if plan.present[place] & party:
            weigh_place(view, content, plan, place, NONE, best)
        movers = party & ~plan.moved & ~plan.present[place]
        if count_bits(plan.present[place]) >= content.survivor_spaces[place]:
            continue
        while movers:
            who = lowest_bit(movers)
            movers &= movers - 1
            if has(destinations(view, content, who), place):
                weigh_place(view, content, plan, place, who, best)


@rule
def plan_massacre(view: State, content: Content, plan: Massacre, dice: int) -> None:
    """Spend the dice greedily. Zombies are drawn where a survivor stands before any moves."""
    best, party = local(Option), view.seats[view.seat].party
    plan.dice, plan.place, plan.mover = dice, NONE, NONE
    plan.moved = view.turn.moved if view.no_moves == 0 else party
    for place in range(PLACES):
        plan.present[place] = view.present[place]
    for _ in range(dice + 2):
        best_option(view, content, plan, best)
        if best.place == NONE:
            break
        if best.mover != NONE:
            plan.present[view.survivors[best.mover].place] &= ~(1 << best.mover)
            plan.present[best.place] |= 1 << best.mover
            plan.moved |= 1 << best.mover
        ready = best.mover == NONE and view.present[best.place] & party != 0
        if plan.place == NONE or (ready and plan.mover != NONE and best.place != plan.place):
            plan.place, plan.mover = best.place, best.mover
        plan.pulls[best.place] += best.pulls
        plan.dice -= best.dice
    for place in range(PLACES):
        present, pulls = plan.present[place], plan.pulls[place]
        plan.harm += toll(view, content, plan, place, present, pulls)
        plan.dead |= casualties(view, content, plan, place, present, pulls)[1] & ~plan.needed
    plan.harm -= count_bits(plan.dead & plan.spare)
