"""The expert on the map: where to go and what to do there."""

from typing import Annotated

from turncoat.compiler.language import local, lowest_bit, rule
from turncoat.compiler.records import Array, Record, f64
from turncoat.core.engine import Mask
from turncoat.dorasure.actions import Action
from turncoat.dorasure.board import SITES, Terrain
from turncoat.dorasure.bots.challenges import challenge_worth
from turncoat.dorasure.bots.plans import Plan, promise
from turncoat.dorasure.bots.prices import Forecast, adventure_worth, benefit, cost
from turncoat.dorasure.bots.weights import Weights
from turncoat.dorasure.content import Content
from turncoat.dorasure.rules.checks import adventure_dice
from turncoat.dorasure.rules.deeds import FIRST_DEED, deeds_at, recovers
from turncoat.dorasure.rules.heroes import spendable
from turncoat.dorasure.rules.movement import destinations, highest_die, stealthy_destinations
from turncoat.dorasure.state import State

HOPELESS = -1e9
NO_DEED = -1


class Worths(Record):
    """The worth of each deed, once it has been worked out. Many hexes offer the same ones."""

    known: Annotated[Array[f64], Action.CHALLENGE + SITES - FIRST_DEED + 1]


IN_FOREST = Action.CHALLENGE + SITES - FIRST_DEED


@rule
def best_adventure(
    view: State, content: Content, weights: Weights, forecast: Forecast, place: int
) -> tuple[int, float]:
    """The best boost for an adventure on a hex, and the adventure's worth with it."""
    hero = view.heroes[view.turn]
    dice = adventure_dice(content, hero, place)
    choice, best = 0, HOPELESS
    for spent in range(spendable(hero) + 1):
        worth = adventure_worth(view, content, weights, forecast, dice, spent)
        if worth < best:
            break
        choice, best = spent, worth
    if recovers(content, hero.sheet, place):
        # At full life, the healing can only undo the adventure's own damage.
        undone = cost(view, content, weights, forecast, view.turn, 0, 1) / 3
        best += max(benefit(view, content, weights, forecast, 1, 0), undone)
    return choice, best


@rule
def deed_worth(
    view: State, content: Content, weights: Weights, plan: Plan, place: int, action: int
) -> float:
    if action == Action.ADVENTURE:
        return best_adventure(view, content, weights, plan.party[view.turn].forecast, place)[1]
    if action == Action.REST:
        return weights.rest * plan.rest
    if action < Action.CHALLENGE:
        return weights.look
    return challenge_worth(view, content, weights, plan, action - Action.CHALLENGE)


@rule
def best_deed(
    view: State, content: Content, weights: Weights, plan: Plan, worths: Worths, place: int
) -> tuple[int, float]:
    """The best action on a hex, and the worth of ending the turn there with it."""
    deeds = deeds_at(view, content, place)
    ahead = promise(view, content, weights, plan, place, NO_DEED)
    choice, best = NO_DEED, HOPELESS if deeds else ahead
    while deeds:
        slot = lowest_bit(deeds)
        action = FIRST_DEED + slot
        deeds &= deeds - 1
        if action == Action.ADVENTURE and content.map.hexes[place].terrain == Terrain.FOREST:
            slot = IN_FOREST
        if worths.known[slot] == 0:
            worths.known[slot] = deed_worth(view, content, weights, plan, place, action)
        worth = worths.known[slot]
        if Action.REST <= action < Action.CHALLENGE:
            worth += promise(view, content, weights, plan, place, action)
        else:
            worth += ahead
        if worth > best:
            choice, best = action, worth
    return choice, best


@rule
def choose_move(view: State, content: Content, weights: Weights, plan: Plan, mask: Mask) -> int:
    """The best hex, or a prayer if that and the best hex without the highest die are better."""
    worths = local(Worths)
    ends, stealthy = destinations(view, content), stealthy_destinations(view, content)
    after_prayer = destinations(view, content, highest_die(view)) if mask[Action.PRAY] else 0
    resource = benefit(view, content, weights, plan.party[view.turn].forecast, 0, 1)
    choice, best = 0, HOPELESS
    while ends:
        place = lowest_bit(ends)
        ends &= ends - 1
        worth = best_deed(view, content, weights, plan, worths, place)[1]
        if (stealthy | after_prayer) >> place & 1:
            worth += resource
        if worth > best:
            choice, best = place, worth
    return Action.PRAY if after_prayer >> choice & 1 else Action.MOVE_TO + choice


@rule
def choose_deed(view: State, content: Content, weights: Weights, plan: Plan) -> int:
    return best_deed(view, content, weights, plan, local(Worths), view.heroes[view.turn].place)[0]
