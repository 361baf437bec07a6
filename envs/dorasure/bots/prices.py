"""What life, resources, XP and rewards are worth to the expert before the battle."""

from typing import Annotated

from turncoat.compiler.language import copy, count_bits, local, rule
from turncoat.compiler.records import Array, Record, f64
from turncoat.dorasure.board import SITES
from turncoat.dorasure.bots.strength import strength, suffer
from turncoat.dorasure.bots.weights import Weights
from turncoat.dorasure.content import Ability, Content, Treasure
from turncoat.dorasure.odds import at_least
from turncoat.dorasure.rules.deeds import adventure_result
from turncoat.dorasure.rules.heroes import ability, room, spend, values
from turncoat.dorasure.rules.setup import unseen_copies
from turncoat.dorasure.state import Hero, Reward, State, rewards_taken


class Forecast(Record):
    """One hero's future.

    Attributes:
        turns: Own turns that are likely to come after the present one.
        exposure: How much unavoidable damage may still come before the battle, from 0 to 1.
        dice: The combat dice to expect in the battle, with 0, 1 or 2 more XP now.
        now: The hero's `standing` as things are.
        xp: The worth of 0, 1 or 2 more XP.
    """

    turns: f64
    exposure: f64
    dice: Annotated[Array[f64], 3]
    now: f64
    xp: Annotated[Array[f64], 3]


@rule
def turns_left(view: State, content: Content) -> float:
    """The party's turns before the gauge fills, less about half a space for each hidden lair."""
    dice = 0
    for seat in range(view.players):
        dice += values(content, view.heroes[seat]).move
    spaces = content.last_space - view.gauge - 0.5 * unseen_copies(view, Reward.LAIR)
    return max(spaces - 0.5, 0.25) * 6 * view.players / dice


@rule
def prowess(content: Content, weights: Weights, hero: Hero, xp: int, soon: float) -> float:
    """A sheet's values at some XP, in combat dice. `soon` is 0 as the battle begins."""
    sheet = content.sheets[hero.sheet]
    then = sheet.at_xp[xp]
    cap = weights.retainer_level if sheet.ability == Ability.RETAINERS else weights.cap_level * soon
    first = sheet.at_xp[0]
    skills = then.explore + then.lore - first.explore - first.lore
    more = cap * (then.resource_cap - first.resource_cap) + weights.skill_level * soon * skills
    return then.combat + more


@rule
def peril(weights: Weights, stamina: int) -> float:
    if stamina > 3:
        return 0.0
    if stamina == 3:
        return weights.peril_3
    return weights.peril_2 if stamina == 2 else weights.peril_1


@rule
def standing(
    view: State, content: Content, weights: Weights, forecast: Forecast, hero: Hero, xp: int
) -> float:
    """An imagined hero's likely strength in the battle, less the danger of dying before it."""
    death = weights.death * (5 / 6) ** view.players
    if hero.life == 0:
        return forecast.now - death * weights.recklessness
    soon = forecast.turns / (forecast.turns + 1)
    gift = ability(content, hero)
    regained, healed, resource = 0.0, 0.0, weights.resource * weights.thrift
    if gift == Ability.STEALTH:
        regained = weights.stealth
    elif gift == Ability.PRAYER:
        regained = weights.prayer
    elif gift == Ability.RESUPPLY:
        regained = weights.resupply
    elif gift == Ability.RETAINERS:
        regained, resource = weights.muster, weights.resource * weights.retinue
    if hero.treasure == Treasure.HEAL:
        healed = 1.0
    elif gift == Ability.RECOVERY:
        healed = min(weights.recovery * soon, 1.0)
    stamina = hero.life + healed * (values(content, hero).life - hero.life)
    stamina += resource * (hero.resource + min(regained * soon, 1.0) * room(content, hero))
    stamina += weights.gold * hero.gold
    danger = peril(weights, hero.life + hero.resource + hero.gold)
    danger *= forecast.exposure
    stamina -= weights.frailty / stamina
    return strength(weights, view.players - 1, forecast.dice[xp], stamina) - death * danger


@rule
def look_ahead(
    view: State, content: Content, weights: Weights, seat: int, left: float, forecast: Forecast
) -> None:
    """Fill in a hero's forecast, given the party's turns `left`."""
    hero = view.heroes[seat]
    wait = (seat - view.turn - 1) % view.players
    forecast.turns = max(left - wait + (view.players - 1) / 2, 0.1) / view.players
    soon = forecast.turns / (forecast.turns + 1)
    threats = count_bits(content.flames >> (view.gauge + 1)) + weights.mishaps * forecast.turns
    forecast.exposure = threats / (threats + weights.peril_fades)
    # Further XP is taken to follow a geometric law, so each point is worth a share of each level.
    hoped = weights.xp_rate * forecast.turns
    onward = hoped / (hoped + 1)
    last = content.sheets[hero.sheet].last_xp
    dice = prowess(content, weights, hero, last, soon)
    extras = view.taken[Reward.WEAPON] + (weights.reroll if hero.treasure == Treasure.REROLL else 0)
    for xp in range(max(last, hero.xp + 2), hero.xp - 1, -1):
        if xp < last:
            dice = onward * dice + (1 - onward) * prowess(content, weights, hero, xp, soon)
        if xp <= hero.xp + 2:
            forecast.dice[xp - hero.xp] = dice + extras
    forecast.now = standing(view, content, weights, forecast, hero, 0)
    for xp in range(1, len(forecast.xp)):
        gain = standing(view, content, weights, forecast, hero, xp) - forecast.now
        forecast.xp[xp] = weights.level * gain


@rule
def cost(
    view: State,
    content: Content,
    weights: Weights,
    forecast: Forecast,
    seat: int,
    spent: int,
    damage: int,
) -> float:
    """What a hero loses by spending resources and then taking damage."""
    if spent == 0 and damage == 0:
        return 0.0
    hero = local(Hero)
    copy(hero, view.heroes[seat])
    spend(hero, spent)
    suffer(content, hero, damage)
    return forecast.now - standing(view, content, weights, forecast, hero, 0)


@rule
def benefit(
    view: State, content: Content, weights: Weights, forecast: Forecast, healed: int, regained: int
) -> float:
    """What the hero on turn gains from life and resources."""
    hero = local(Hero)
    copy(hero, view.heroes[view.turn])
    hero.life = min(hero.life + healed, values(content, hero).life)
    hero.resource += min(regained, room(content, hero))
    return standing(view, content, weights, forecast, hero, 0) - forecast.now


@rule
def adventure_worth(
    view: State, content: Content, weights: Weights, forecast: Forecast, dice: int, spent: int
) -> float:
    """The mean gain of the hero on turn from an adventure with a boost."""
    unhurt = cost(view, content, weights, forecast, view.turn, spent, 0)
    hurt = cost(view, content, weights, forecast, view.turn, spent, 1)
    mean, reached = 0.0, 1.0
    for total in range(-1, 3):
        beyond = at_least(dice + spent, total + 1) if total < 2 else 0.0
        xp, damage = adventure_result(total)
        mean += (reached - beyond) * (forecast.xp[xp] - (hurt if damage else unhurt))
        reached = beyond
    return mean


@rule
def prize(view: State, weights: Weights, left: float) -> float:
    """The mean worth of solving a quest, with `left` turns of the party to go."""
    quests = SITES - rewards_taken(view)
    if quests == 0:
        return 0.0
    for_each_hero = (
        weights.book * unseen_copies(view, Reward.BOOK)
        + weights.weapon * unseen_copies(view, Reward.WEAPON)
        + weights.treasure * unseen_copies(view, Reward.TREASURE)
    )
    reward = (
        weights.lair * unseen_copies(view, Reward.LAIR) + for_each_hero * view.players
    ) / quests
    if quests == 1:
        return reward + weights.sweep - weights.training * max(left - weights.reserve, 0.0)
    ease = (left / (weights.pace * (quests - 1))) ** 2
    return reward + weights.sweep * ease / (1 + ease)
