"""Filling in the veteran's prices. Unlike the expert, it asks whether this round is the last."""

import math

from turncoat.compiler.language import count_bits, local, rule
from turncoat.compiler.records import f64
from turncoat.dead_of_winter.bots.appraisal import price_board, urgency
from turncoat.dead_of_winter.bots.prices import Prices, logistic
from turncoat.dead_of_winter.bots.supplies import later_seats
from turncoat.dead_of_winter.bots.veteran.evidence import distrusted_points
from turncoat.dead_of_winter.bots.veteran.plans import (
    effort_due,
    follow_plan,
    is_timed,
    narrow_goal,
    walls_at_stake,
)
from turncoat.dead_of_winter.bots.veteran.traits import Traits
from turncoat.dead_of_winter.bots.wishes import steps_to_go, wish_for_own
from turncoat.dead_of_winter.content import Content, Goal
from turncoat.dead_of_winter.rules.action_dice import dice_from
from turncoat.dead_of_winter.rules.board import has, members
from turncoat.dead_of_winter.rules.goals import own_goals
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.vocabulary import MAX_MORALE

USUAL_DICE = 3
TOP_PRICE = 10.0
"""Of morale, effort and work, so that no style can make a worth overflow."""


class Outlook(Prices):
    """The expert's prices, and what the veteran adds.

    Attributes:
        closing: The chance that the game ends with this round.
    """

    closing: f64


@rule
def share_to_play(view: State, later: int) -> float:
    """The dice that the colony has yet to spend, in rounds."""
    dice = 0
    for seat in range(view.players):
        if has(later, seat) or seat == view.turn.seat:
            dice += dice_from(view.seats[seat], 1)
    return dice / (USUAL_DICE * count_bits(members(view)))


@rule
def rounds_ahead(view: State, content: Content, traits: Traits, outlook: Outlook) -> float:
    """The rounds that are likely to follow this one. It sets `closing` too."""
    rounds = outlook.wishes.rounds
    if view.rounds_left == 1 or is_timed(view, content):
        outlook.closing = 1.0 if view.rounds_left == 1 else 0.0
        return view.rounds_left - 1.0
    beyond = rounds - traits.sprint * share_to_play(view, outlook.later)
    doubt = traits.suspense * math.sqrt(rounds)
    outlook.closing = logistic(-beyond / doubt) if rounds > 1e-6 else 1.0
    ahead = traits.horizon * max(beyond, 0.0) + traits.lingering * (1 - outlook.closing)
    return min(view.rounds_left - 1.0, ahead)


@rule
def price_time(view: State, content: Content, traits: Traits, outlook: Outlook) -> None:
    wishes = outlook.wishes
    wishes.rounds, wishes.steps = effort_due(view, content, traits), steps_to_go(view, content)
    ahead = rounds_ahead(view, content, traits, outlook)
    left = view.rounds_left - 1 + (1 + count_bits(outlook.later)) / view.players
    outlook.future = ahead / (1 + traits.foresight * ahead)
    slack = view.morale - traits.drain * (ahead + 1)
    morale = traits.calm * (1 - traits.finale * outlook.closing)
    morale += urgency(slack, traits.spread * math.sqrt(ahead + 1) / 2)
    effort = traits.haste + urgency(left - wishes.rounds, traits.slip * math.sqrt(left)) / 2
    outlook.morale, outlook.effort = min(morale, TOP_PRICE), min(effort, TOP_PRICE)
    outlook.work = min(traits.work * (morale + traits.ambition * effort), TOP_PRICE)
    wishes.fleeting = outlook.closing + (1 - outlook.closing) * traits.fleeting


@rule
def take_sides(view: State, content: Content, traits: Traits, outlook: Outlook) -> None:
    """One who does not need the main objective wants time, until its own is met."""
    wishes = outlook.wishes
    first, second = own_goals(view, view.seat)
    nearness = 1 / (1 + traits.patience * outlook.future)
    want, cling = traits.want * nearness, traits.cling * nearness
    if not content.goals[first].main:
        want, cling = traits.greed, traits.hoard
        player = view.seats[view.seat]
        pretence = traits.pretence if player.exiled or player.secrets.sabotage > 0 else 1.0
        outlook.morale *= pretence * (traits.care if wishes.steps > 0 else traits.indifference)
        near = wishes.rounds < traits.brink * view.rounds_left
        outlook.effort *= -traits.obstruction if near else pretence * traits.cover
    elif wishes.steps > 0 and view.rounds_left > 1:
        spare_time = min(view.rounds_left - 1, view.morale / 2)
        outlook.effort /= 1 + traits.reluctance * spare_time / (1 + wishes.rounds)
    hope = 1 / (1 + traits.despair * max(wishes.steps - 1, 0))
    follow_plan(view, content, traits, outlook.effort, wishes)
    for number in (first, second):
        if content.goals[number].count > 0:
            goal = local(Goal)
            narrow_goal(view, content, content.goals[number], goal)
            wishes.fresh_only = goal.no_starting_cards
            wish_for_own(view, content, traits, goal, want * hope, cling * hope, wishes)
    if content.goals[first].collapse:
        wishes.riddance *= traits.sacrifice


@rule
def appraise(view: State, content: Content, traits: Traits, outlook: Outlook) -> None:
    outlook.later = later_seats(view)
    outlook.distrust = distrusted_points(view, content, traits)
    price_time(view, content, traits, outlook)
    take_sides(view, content, traits, outlook)
    outlook.setback = traits.rampart * walls_at_stake(view, content, outlook.wishes)
    outlook.sated = view.morale == MAX_MORALE
    price_board(view, content, traits, outlook)
