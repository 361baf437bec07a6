"""The expert in the battle: exact odds one roll ahead, then an estimate of the chance to win."""

import math
from typing import Annotated

from turncoat.compiler.language import copy, count_bits, local, rule
from turncoat.compiler.records import Array, Record, f64
from turncoat.core.engine import Mask
from turncoat.dorasure.actions import Action
from turncoat.dorasure.bots.strength import strength, suffer
from turncoat.dorasure.bots.weights import Weights
from turncoat.dorasure.content import Ability, Content, Treasure
from turncoat.dorasure.odds import at_least, extra_at_least
from turncoat.dorasure.rules.battle import COMBINED_TOTAL, SLAIN, attack_result
from turncoat.dorasure.rules.checks import check_dice, total_of
from turncoat.dorasure.rules.dragon import blow_dealt, spared
from turncoat.dorasure.rules.heroes import ability, battle_dice, living, spend, spendable, values
from turncoat.dorasure.state import Hero, Purpose, State, Step

WORST, BEST = -1, 5


class Prospects(Record):
    """The chance to win after each total of an attack, from `WORST` to `BEST`."""

    after: Annotated[Array[f64], BEST - WORST + 1]


@rule
def fighter(
    view: State, content: Content, weights: Weights, seat: int, spent: int, damage: int
) -> float:
    """A hero's strength after spending resources and then taking damage."""
    hero = local(Hero)
    copy(hero, view.heroes[seat])
    spend(hero, spent)
    suffer(content, hero, damage)
    if hero.life == 0 or damage == SLAIN:
        return 0.0
    dice = float(battle_dice(view, content, hero))
    stamina = hero.life + weights.resource * hero.gold
    if ability(content, hero) == Ability.RETAINERS:
        dice += weights.retainer_cap * values(content, hero).resource_cap
        stamina += weights.retainer * hero.resource
    else:
        stamina += weights.resource * hero.resource
    if hero.treasure == Treasure.REROLL:
        dice += weights.reroll
    held = weights.set_six if hero.treasure == Treasure.SET_SIX else 0.0
    return held + strength(weights, count_bits(living(view)) - 1, dice, stamina)


@rule
def rampages_ahead(view: State, content: Content) -> int:
    """How many rampages will strike before the dragon dies."""
    due = count_bits(content.marks >> (view.dragon_damage + 1))
    for step in view.steps:
        due += step == Step.RAMPAGE
    striking = 0
    for number in range(view.rampages + 1, view.rampages + due + 1):
        striking += not spared(content, number)
    return striking


@rule
def chance_to_win(weights: Weights, party: float, dragon_life: int, rampages: int) -> float:
    if dragon_life == 0:
        return 1.0
    if party <= 0:
        return 0.0
    needed = dragon_life - weights.head_start + weights.rampage * rampages
    return 1 / (1 + math.exp(weights.certainty * (math.sqrt(max(needed, 0.0)) - math.sqrt(party))))


@rule
def allies(view: State, content: Content, weights: Weights, damage: int) -> float:
    """The strength of all but the hero on turn, after each takes some damage."""
    party = 0.0
    for seat in range(view.players):
        if seat != view.turn and view.heroes[seat].life > 0:
            party += fighter(view, content, weights, seat, 0, damage)
    return party


@rule
def expected(prospects: Prospects, total: int, dice: int, extra: bool) -> float:
    """The mean prospect when check dice, or extra dice, are added to a total."""
    mean = prospects.after[0]
    for row in range(1, len(prospects.after)):
        needed = WORST + row - total
        chance = extra_at_least(dice, needed) if extra else at_least(dice, needed)
        mean += chance * (prospects.after[row] - prospects.after[row - 1])
    return mean


@rule
def foresee(
    view: State, content: Content, weights: Weights, spent: int, bonus: float, out: Prospects
) -> None:
    """The prospects if the hero on turn spends resources, with a bonus to the party's strength."""
    unhurt, hurt = allies(view, content, weights, 0), allies(view, content, weights, 1)
    rampages = rampages_ahead(view, content)
    for row in range(len(out.after)):
        blow, to_hero, to_all = attack_result(content.easy, WORST + row)
        party = bonus + (hurt if to_all else unhurt)
        party += fighter(view, content, weights, view.turn, spent, to_hero + to_all)
        damage = view.dragon_damage + blow_dealt(content, view.dragon_damage, blow)
        out.after[row] = chance_to_win(weights, party, content.dragon_life - damage, rampages)
    if view.check.purpose == Purpose.ATTACK:
        helpers = count_bits(living(view)) - 1
        out.after[COMBINED_TOTAL - WORST] = expected(out, COMBINED_TOTAL, helpers, False)


@rule
def boost_attack(view: State, content: Content, weights: Weights) -> int:
    prospects = local(Prospects)
    dice = check_dice(view, content, view.turn)
    choice, best = 0, -1.0
    for spent in range(spendable(view.heroes[view.turn]) + 1):
        foresee(view, content, weights, spent, 0.0, prospects)
        chance = expected(prospects, 0, dice + spent, False)
        if chance > best:
            choice, best = spent, chance
    return Action.BOOST + choice


@rule
def change_roll(view: State, content: Content, weights: Weights, mask: Mask) -> int:
    """Keep the dice on the table, reroll them, or set one to 6."""
    prospects, dice = local(Prospects), view.check.roll
    total = view.check.total + total_of(dice)
    foresee(view, content, weights, 0, 0.0, prospects)
    choice, best = int(Action.KEEP_ROLL), expected(prospects, total, dice.owed, True)
    if mask[Action.REROLL]:
        afresh = expected(prospects, 0, check_dice(view, content, view.turn), False)
        return Action.REROLL if afresh > best else Action.KEEP_ROLL
    foresee(view, content, weights, 0, -weights.set_six, prospects)
    for worth in range(-1, 2):
        chance = expected(prospects, total + 1 - worth, dice.owed + 1, True)
        if mask[Action.SET_BLANK_TO_SIX + worth] and chance > best:
            choice, best = Action.SET_BLANK_TO_SIX + worth, chance
    return choice


@rule
def meet_rampage(view: State, content: Content, weights: Weights) -> int:
    """Cancel a rampage that costs more than the next ones are likely to."""
    loss = 0.0
    for seat in range(view.players):
        if view.heroes[seat].harm > 0:
            loss += fighter(view, content, weights, seat, 0, 0)
            loss -= fighter(view, content, weights, seat, 0, view.heroes[seat].harm)
    later = min(rampages_ahead(view, content), 2)
    worth_it = loss >= weights.cancel * later or view.heroes[view.seat].life <= 2
    return Action.CANCEL_RAMPAGE if worth_it else Action.ENDURE_RAMPAGE
