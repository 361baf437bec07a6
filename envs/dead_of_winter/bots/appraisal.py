"""Filling in the expert's prices. Morale and time are worth most when they are running out."""

import math

from turncoat.compiler.language import count_bits, entry, rule
from turncoat.dead_of_winter.bots.danger import price_entrances
from turncoat.dead_of_winter.bots.prices import Prices, logistic
from turncoat.dead_of_winter.bots.supplies import (
    count_unseen,
    later_seats,
    price_crisis,
    price_food,
    price_waste,
)
from turncoat.dead_of_winter.bots.weights import Weights
from turncoat.dead_of_winter.bots.wishes import (
    effort_left,
    steps_to_go,
    wish_for_main,
    wish_for_own,
)
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.rules.goals import own_goals
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.vocabulary import Exposure


@rule
def urgency(slack: float, doubt: float) -> float:
    """The slope of the logarithm of the chance that an uncertain slack is enough."""
    return logistic(-slack / doubt) / doubt


@rule
def price_time(view: State, content: Content, weights: Weights, prices: Prices) -> None:
    wishes = prices.wishes
    wishes.rounds, wishes.steps = effort_left(view, content, weights), steps_to_go(view, content)
    left = view.rounds_left - 1 + (1 + count_bits(prices.later)) / view.players
    ahead = min(view.rounds_left - 1.0, 1.5 * wishes.rounds)
    prices.future = ahead / (1 + weights.foresight * ahead)
    slack = view.morale - weights.drain * (ahead + 1)
    prices.morale = weights.calm + urgency(slack, weights.spread * math.sqrt(ahead + 1) / 2)
    prices.effort = (
        weights.haste + urgency(left - wishes.rounds, weights.slip * math.sqrt(left)) / 2
    )
    prices.work = weights.work * (prices.morale + weights.ambition * prices.effort)
    wishes.fleeting = 1.0 if ahead < 1 else 0.25


@rule
def take_sides(view: State, content: Content, weights: Weights, prices: Prices) -> None:
    """A betrayer needs the colony alive, and its goal unmet, until it is ready to strike."""
    wishes = prices.wishes
    first, second = own_goals(view, view.seat)
    nearness = 1 / (1 + weights.patience * prices.future)
    want, cling = weights.want * nearness, weights.cling * nearness
    if not content.goals[first].main:
        want, cling = weights.greed, weights.hoard
        prices.morale *= weights.care if wishes.steps > 0 else weights.indifference
        near = wishes.rounds < weights.brink * view.rounds_left
        prices.effort *= -weights.obstruction if near else weights.cover
    elif wishes.steps > 0 and wishes.rounds < 1 < view.rounds_left:
        prices.effort *= weights.stall
    hope = 1 / (1 + weights.despair * max(wishes.steps - 1, 0))
    wish_for_main(view, content, weights, prices.effort, wishes)
    for number in (first, second):
        goal = content.goals[number]
        if goal.count > 0:
            wishes.fresh_only = goal.no_starting_cards
            wish_for_own(view, content, weights, goal, want * hope, cling * hope, wishes)


@entry
def price_board(view: State, content: Content, weights: Weights, prices: Prices) -> None:
    """All the prices that follow from those of morale, work and the objectives."""
    prices.death = prices.morale + weights.survivor * prices.work * prices.future
    prices.death -= prices.wishes.death
    for face in range(content.exposure_faces):
        shown, chance = content.exposure[face], 1 / content.exposure_faces
        prices.wound += chance if shown == Exposure.WOUND else 0.0
        prices.frostbite += chance if shown == Exposure.FROSTBITE else 0.0
        prices.bite += chance if shown == Exposure.BITE else 0.0
    count_unseen(view, content, prices)
    price_food(view, content, weights, prices)
    price_waste(view, content, weights, prices)
    price_crisis(view, content, weights, prices)
    price_entrances(view, content, weights, prices)


@rule
def appraise(view: State, content: Content, weights: Weights, prices: Prices) -> None:
    prices.later = later_seats(view)
    price_time(view, content, weights, prices)
    take_sides(view, content, weights, prices)
    price_board(view, content, weights, prices)
