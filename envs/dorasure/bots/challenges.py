"""The expert at a quest: whether a challenge is worth it, whether to join, how much to boost."""

from turncoat.compiler.language import count_bits, rule
from turncoat.dorasure.actions import Action
from turncoat.dorasure.bots.plans import Plan, help_dice, pursuit, setback, steps_from_town
from turncoat.dorasure.bots.prices import cost
from turncoat.dorasure.bots.weights import Weights
from turncoat.dorasure.content import Content
from turncoat.dorasure.odds import at_least
from turncoat.dorasure.rules.checks import check_dice
from turncoat.dorasure.rules.heroes import skill_dice, spendable
from turncoat.dorasure.rules.quests import helpers, quest_at, quest_xp
from turncoat.dorasure.state import State


@rule
def stake(
    view: State, content: Content, weights: Weights, plan: Plan, site: int, party: int
) -> float:
    """What success is worth over a harmless failure, after which the quest is still there."""
    again = max(pursuit(weights, plan.party[view.turn], site, 0.0, 0), 0.0)
    worth = plan.prize - weights.patience * again - markers(view, content, weights, site)
    for seat in range(view.players):
        if party >> seat & 1:
            worth += plan.party[seat].forecast.xp[quest_xp(count_bits(party))]
    return worth


@rule
def markers(view: State, content: Content, weights: Weights, site: int) -> float:
    """The worth of the progress that a failure leaves."""
    return weights.progress * (quest_at(view, content, site).target - 1)


@rule
def best_effort(
    view: State,
    content: Content,
    weights: Weights,
    plan: Plan,
    site: int,
    party: int,
    dice: int,
    toll_paid: bool,
) -> tuple[int, float]:
    """The best boost and the challenge's worth with it, when the party has `dice` without it.

    The boost is the decider's if the decider takes part, and else that of the hero on turn.
    """
    booster = view.seat if party >> view.seat & 1 else view.turn
    quest = quest_at(view, content, site)
    toll = 0 if toll_paid else quest.challenge_damage
    mishap = setback(weights, quest, steps_from_town(content, site))
    won, lost = stake(view, content, weights, plan, site, party), -mishap * count_bits(party)
    for seat in range(view.players):
        if party >> seat & 1 and seat != booster:
            forecast = plan.party[seat].forecast
            won -= cost(view, content, weights, forecast, seat, 0, toll)
            lost -= cost(view, content, weights, forecast, seat, 0, toll + quest.failure_damage)
    forecast = plan.party[booster].forecast
    choice, best = 0, 0.0
    for spent in range(spendable(view.heroes[booster]) + 1):
        chance = at_least(dice + spent, quest.target)
        paid = cost(view, content, weights, forecast, booster, spent, toll)
        hurt = cost(view, content, weights, forecast, booster, spent, toll + quest.failure_damage)
        worth = chance * (won - paid) + (1 - chance) * (lost - hurt)
        if spent == 0 or worth > best:
            choice, best = spent, worth
    return choice, best


@rule
def challenge_worth(
    view: State, content: Content, weights: Weights, plan: Plan, site: int
) -> float:
    """The gain from challenging now, alone or with those who stand ready."""
    hero, alone = view.heroes[view.turn], 1 << view.turn
    dice = (
        skill_dice(content, hero, quest_at(view, content, site).skill) + view.sites[site].progress
    )
    worth = best_effort(view, content, weights, plan, site, alone, dice, False)[1]
    others = helpers(view, content, site, view.turn)
    if others:
        dice += help_dice(view, content, weights, site, others)
        joint = best_effort(view, content, weights, plan, site, alone | others, dice, False)[1]
        worth = max(worth, joint)
    return worth + markers(view, content, weights, site)


@rule
def party_dice(view: State, content: Content, party: int) -> int:
    dice = 0
    for seat in range(view.players):
        if party >> seat & 1:
            dice += check_dice(view, content, seat)
    return dice


@rule
def boost_challenge(view: State, content: Content, weights: Weights, plan: Plan) -> int:
    site, party = view.check.site, view.check.party
    dice = party_dice(view, content, party)
    return Action.BOOST + best_effort(view, content, weights, plan, site, party, dice, True)[0]


@rule
def joint_worth(view: State, content: Content, weights: Weights, plan: Plan, party: int) -> float:
    dice = party_dice(view, content, party)
    return best_effort(view, content, weights, plan, view.check.site, party, dice, False)[1]


@rule
def consider_joining(view: State, content: Content, weights: Weights, plan: Plan) -> int:
    without = joint_worth(view, content, weights, plan, view.check.party)
    joined = joint_worth(view, content, weights, plan, view.check.party | 1 << view.seat)
    return Action.JOIN if joined > without else Action.STAY_OUT
