"""Which quests the expert pursues, and how the party divides them."""

import math
from typing import Annotated

from turncoat.compiler.language import count_bits, local, local_floats, lowest_bit, rule
from turncoat.compiler.records import Array, Record, f64
from turncoat.core.engine import MAX_PLAYERS
from turncoat.dorasure.actions import Action
from turncoat.dorasure.board import SITES
from turncoat.dorasure.bots.prices import Forecast, benefit, cost, look_ahead, prize, turns_left
from turncoat.dorasure.bots.weights import Weights
from turncoat.dorasure.content import Ability, Content, Journey, Quest
from turncoat.dorasure.odds import at_least
from turncoat.dorasure.rules.deeds import REST_HEALS
from turncoat.dorasure.rules.heroes import ability, room, skill_dice, spendable, values
from turncoat.dorasure.rules.quests import heroes_beside, quest_at
from turncoat.dorasure.rules.setup import unseen_quests
from turncoat.dorasure.state import State, Tile

PAIRS = MAX_PLAYERS * SITES


class Prospect(Record):
    """A quest in one hero's hands: the chance of each try, and the net gain of persisting."""

    chance: f64
    gain: f64


class Member(Record):
    forecast: Forecast
    sites: Annotated[Array[Prospect], SITES]


class Plan(Record):
    """What the party can look forward to.

    Attributes:
        prize: The worth of a quest that is solved now; `later_prize`, of one solved in good time.
        rest: The worth of a rest to the hero on turn; `second_rest`, of another after it.
    """

    prize: f64
    later_prize: f64
    rest: f64
    second_rest: f64
    party: Annotated[Array[Member], MAX_PLAYERS]


@rule
def setback(weights: Weights, quest: Quest, steps_back: int) -> float:
    """What a failure costs one participant, besides damage."""
    if quest.teleports:
        return weights.teleport * steps_back
    return weights.trap if quest.traps else 0.0


@rule
def steps_from_town(content: Content, site: int) -> int:
    return content.map.hexes[content.map.town].steps[site]


@rule
def assess(
    view: State,
    content: Content,
    weights: Weights,
    plan: Plan,
    seat: int,
    quest: Quest,
    more_dice: int,
    steps_back: int,
    wound: float,
) -> tuple[float, float]:
    """A `Prospect`'s chance and gain, with a boost of 1 if the hero has anything to spend."""
    hero = view.heroes[seat]
    dice = skill_dice(content, hero, quest.skill) + more_dice + min(spendable(hero), 1)
    first, later = at_least(dice, quest.target), at_least(dice + quest.target // 2, quest.target)
    chance = (first + weights.learning * later) / (1 + weights.learning)
    failure = wound * quest.failure_damage + setback(weights, quest, steps_back)
    each_try = weights.turn + wound * quest.challenge_damage + (1 - chance) * failure
    gain = plan.later_prize + plan.party[seat].forecast.xp[2] - each_try / chance
    return chance, max(gain, 0.0)


@rule
def help_dice(view: State, content: Content, weights: Weights, site: int, seats: int) -> int:
    """The dice that a set of heroes is likely to add to a challenge."""
    quest, dice = quest_at(view, content, site), 0
    if quest.alone:
        return 0
    while seats:
        hero = view.heroes[lowest_bit(seats)]
        if hero.life + spendable(hero) > quest.challenge_damage + quest.failure_damage + 1:
            dice += skill_dice(content, hero, quest.skill)
        seats &= seats - 1
    return int(weights.company * dice + 0.5)


@rule
def survey(view: State, content: Content, weights: Weights, plan: Plan, seat: int) -> None:
    """Fill in a hero's prospects. A face-down quest counts as the mean of those unseen."""
    member = plan.party[seat]
    wound = cost(view, content, weights, member.forecast, seat, 0, 1)
    unseen, hidden = unseen_quests(view, content), local(Prospect)
    for site in range(SITES):
        prospect, back = member.sites[site], steps_from_town(content, site)
        if view.sites[site].tile == Tile.FACE_UP:
            others = heroes_beside(view, content, site) & ~(1 << seat)
            more = view.sites[site].progress + help_dice(view, content, weights, site, others)
            prospect.chance, prospect.gain = assess(
                view, content, weights, plan, seat, quest_at(view, content, site), more, back, wound
            )
        elif view.sites[site].tile == Tile.FACE_DOWN:
            share = 1 / max(count_bits(unseen), 1)
            while unseen:
                quest = content.quests[lowest_bit(unseen)]
                chance, gain = assess(view, content, weights, plan, seat, quest, 0, back, wound)
                hidden.chance += share * chance
                hidden.gain += share * gain
                unseen &= unseen - 1
            prospect.chance, prospect.gain = hidden.chance, hidden.gain
        if view.sites[site].tile != Tile.SOLVED:
            prospect.gain += weights.remoteness * back


@rule
def journeys(view: State, content: Content, seat: int, place: int) -> Journey:
    return content.map.journeys[values(content, view.heroes[seat]).move].from_hex[place]


@rule
def travel(view: State, content: Content, seat: int, site: int, place: int) -> float:
    return journeys(view, content, seat, place).to_site[site]


@rule
def spare_turns(weights: Weights, member: Member, journey: float, unknown: int) -> float:
    """The actions to expect at the end of a journey. The turn of arrival already has one."""
    turns = member.forecast.turns - weights.delay * max(journey - weights.arrival, 0.0) - unknown
    return (turns + math.sqrt(turns**2 + weights.doubt)) / 2


@rule
def in_time(weights: Weights, member: Member, site: int, journey: float, unknown: int) -> float:
    """The chance to solve a quest before the battle."""
    odds = (
        weights.haste * member.sites[site].chance * spare_turns(weights, member, journey, unknown)
    )
    return odds / (1 + odds)


@rule
def pursuit(weights: Weights, member: Member, site: int, journey: float, unknown: int) -> float:
    """The worth of going after a quest that is `journey` turns away, and face down if `unknown`."""
    hope = member.sites[site].gain * in_time(weights, member, site, journey, unknown)
    return weights.foresight * hope - weights.travel * journey - weights.turn * unknown


@rule
def divide(view: State, content: Content, weights: Weights, plan: Plan) -> None:
    """Match heroes to sites, best pair first. The decider cares less for the sites of others."""
    worths = local_floats(PAIRS)
    for seat in range(view.players):
        for site in range(SITES):
            if view.sites[site].tile != Tile.SOLVED:
                journey = travel(view, content, seat, site, view.heroes[seat].place)
                unknown = 1 if view.sites[site].tile == Tile.FACE_DOWN else 0
                worth = pursuit(weights, plan.party[seat], site, journey, unknown)
                worths[seat * SITES + site] = worth
    for _ in range(view.players):
        best = 0
        for pair in range(view.players * SITES):
            if worths[pair] > worths[best]:
                best = pair
        if worths[best] <= 0:
            return
        seat, site = best // SITES, best % SITES
        if seat != view.seat:
            journey = travel(view, content, seat, site, view.heroes[seat].place)
            unknown = 1 if view.sites[site].tile == Tile.FACE_DOWN else 0
            claim = weights.rivalry * in_time(weights, plan.party[seat], site, journey, unknown)
            plan.party[view.seat].sites[site].gain *= max(1 - claim, 0.0)
        for other in range(SITES):
            worths[seat * SITES + other] = 0.0
        for other in range(view.players):
            worths[other * SITES + site] = 0.0


@rule
def make_plan(view: State, content: Content, weights: Weights, plan: Plan, seats: int) -> None:
    """Work out the prospects of a set of heroes."""
    left = turns_left(view, content)
    plan.prize = prize(view, weights, left)
    plan.later_prize = max(plan.prize, prize(view, weights, min(left, weights.reserve)))
    for seat in range(view.players):
        if seats >> seat & 1:
            look_ahead(view, content, weights, seat, left, plan.party[seat].forecast)
            survey(view, content, weights, plan, seat)


@rule
def plan_rest(view: State, content: Content, weights: Weights, plan: Plan) -> None:
    hero, forecast = view.heroes[view.turn], plan.party[view.turn].forecast
    refill = room(content, hero) if ability(content, hero) == Ability.RESUPPLY else 0
    plan.rest = benefit(view, content, weights, forecast, REST_HEALS, refill)
    plan.second_rest = benefit(view, content, weights, forecast, 2 * REST_HEALS, refill) - plan.rest


@rule
def promise(
    view: State, content: Content, weights: Weights, plan: Plan, place: int, deed: int
) -> float:
    """The worth of the two best plans of the hero on turn, from a hex and after a deed there."""
    member, journey = plan.party[view.turn], journeys(view, content, view.turn, place)
    rest = plan.second_rest if deed == Action.REST else plan.rest
    odds = weights.homing * spare_turns(weights, member, journey.to_rest, 0)
    best = max(
        weights.convalescence * rest * odds / (1 + odds) - weights.detour * journey.to_rest, 0.0
    )
    second = 0.0
    for site in range(SITES):
        if view.sites[site].tile != Tile.SOLVED:
            unknown = view.sites[site].tile == Tile.FACE_DOWN and deed != Action.INVESTIGATE + site
            worth = pursuit(weights, member, site, journey.to_site[site], 1 if unknown else 0)
            second = max(second, min(best, worth))
            best = max(best, worth)
    return best + weights.fallback * second
