"""The strongest rule-based play. It weighs everything by its effect on the final battle."""

from turncoat.compiler.language import copy, entry, local, rule
from turncoat.core.engine import Mask
from turncoat.dorasure.actions import Action
from turncoat.dorasure.bots.challenges import boost_challenge, consider_joining
from turncoat.dorasure.bots.plans import Plan, divide, make_plan, plan_rest
from turncoat.dorasure.bots.prices import Forecast, look_ahead, standing, turns_left
from turncoat.dorasure.bots.strategy import best_adventure, choose_deed, choose_move
from turncoat.dorasure.bots.strength import thrifty_defence
from turncoat.dorasure.bots.tactics import boost_attack, change_roll, meet_rampage
from turncoat.dorasure.bots.weights import Weights, set_weights
from turncoat.dorasure.content import Content
from turncoat.dorasure.rules.damage import most_defence
from turncoat.dorasure.rules.heroes import living, spend
from turncoat.dorasure.state import Hero, Purpose, Question, State


@rule
def defend_early(view: State, content: Content, weights: Weights, forecast: Forecast) -> int:
    """Before the battle, a resource that will come back is cheaper than life."""
    real, hero = view.heroes[view.seat], local(Hero)
    choice, best = 0, 0.0
    least = thrifty_defence(content, real, real.harm)
    for amount in range(least, most_defence(real) + 1):
        copy(hero, real)
        spend(hero, amount)
        hero.life = max(0, hero.life - real.harm + amount)
        worth = standing(view, content, weights, forecast, hero, 0)
        if amount == least or worth > best:
            choice, best = amount, worth
    return Action.DEFEND + choice


@rule
def decide_alone(view: State, content: Content, weights: Weights) -> int:
    """A defence or an adventure's boost, which concern only the hero's own future."""
    forecast = local(Forecast)
    look_ahead(view, content, weights, view.seat, turns_left(view, content), forecast)
    if view.question == Question.DEFEND:
        return defend_early(view, content, weights, forecast)
    place = view.heroes[view.seat].place
    return Action.BOOST + best_adventure(view, content, weights, forecast, place)[0]


@entry
def decide(view: State, content: Content, weights: Weights, mask: Mask) -> int:
    hero = view.heroes[view.seat]
    if view.question == Question.CANCEL_RAMPAGE:
        return meet_rampage(view, content, weights)
    if view.battle:
        if view.question == Question.DEFEND:
            return Action.DEFEND + thrifty_defence(content, hero, hero.harm)
        if view.question == Question.BOOST:
            return boost_attack(view, content, weights)
        return change_roll(view, content, weights, mask)
    if view.question == Question.DEFEND or view.check.purpose == Purpose.ADVENTURE:
        return decide_alone(view, content, weights)
    plan = local(Plan)
    if view.check.purpose == Purpose.CHALLENGE:
        make_plan(view, content, weights, plan, view.check.party | 1 << view.seat)
        if view.question == Question.JOIN:
            return consider_joining(view, content, weights, plan)
        return boost_challenge(view, content, weights, plan)
    make_plan(view, content, weights, plan, living(view))
    divide(view, content, weights, plan)
    plan_rest(view, content, weights, plan)
    if view.question == Question.MOVE:
        return choose_move(view, content, weights, plan, mask)
    return choose_deed(view, content, weights, plan)


@entry
def expert(view: State, content: Content, mask: Mask) -> int:
    weights = local(Weights)
    set_weights(weights)
    return decide(view, content, weights, mask)
