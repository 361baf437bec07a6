"""The exact odds of what a hero is about to roll, in words."""

import itertools
from typing import NamedTuple

import numpy as np

from turncoat.compiler.records import from_bytes
from turncoat.dorasure.content import Content
from turncoat.dorasure.odds import CHECK, EXTRA, MOST_DICE, TOTALS, added, at_least, certain
from turncoat.dorasure.rules.battle import COMBINED_TOTAL, SLAIN, attack_result
from turncoat.dorasure.rules.checks import check_dice, total_of
from turncoat.dorasure.rules.deeds import adventure_result
from turncoat.dorasure.rules.heroes import living
from turncoat.dorasure.rules.quests import helpers, quest_at
from turncoat.dorasure.state import Purpose, Roll, State

_TOTALS: list[int] = TOTALS.tolist()


class Row(NamedTuple):
    """A row of the battle's table: a run of totals, what they do, and how likely they are."""

    totals: str
    effect: str
    chance: float


def percent(chance: float) -> str:
    """Only what is certain or impossible reads as 100% or 0%."""
    if 0 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 - 1e-12 else f"{chance:.0%}"


def dice_for(view: State, content: Content, seats: int, purpose: int, site: int = 0) -> int:
    """How many dice a set of heroes would roll in a check."""
    trial = from_bytes(State, view)
    trial.check.purpose, trial.check.site = purpose, site
    rollers = (seat for seat in range(view.players) if seats >> seat & 1)
    return sum(check_dice(trial, content, seat) for seat in rollers)


def challenge_chance(view: State, content: Content, site: int, seats: int, more: int = 0) -> str:
    dice = dice_for(view, content, seats, Purpose.CHALLENGE, site) + more
    return percent(at_least(dice, quest_at(view, content, site).target))


def challenge_odds(view: State, content: Content, site: int) -> str:
    """For the hero on turn, before anything is spent."""
    own, others = 1 << view.turn, helpers(view, content, site, view.turn)
    alone = challenge_chance(view, content, site, own)
    if not others:
        return f"{alone} to succeed"
    return f"{alone} alone, {challenge_chance(view, content, site, own | others)} with all help"


def adventure_odds(view: State, content: Content, more: int = 0) -> str:
    totals = _check(dice_for(view, content, 1 << view.turn, Purpose.ADVENTURE) + more)
    xp, damage = totals @ (np.array([adventure_result(total) for total in _TOTALS]) > 0)
    return f"{percent(xp)} XP, {percent(damage)} damage"


def attack_totals(view: State, content: Content, more: int = 0) -> np.ndarray:
    """The distribution of the first total of the hero on turn."""
    return _check(dice_for(view, content, 1 << view.turn, Purpose.ATTACK) + more)


def kept_totals(roll: Roll) -> np.ndarray:
    """The distribution of a roll's total, once its extra dice are added."""
    return added(certain(total_of(roll)), EXTRA[min(roll.owed, MOST_DICE)])


def attack_odds(view: State, content: Content, first: np.ndarray) -> str:
    results = np.array([attack_result(content.easy, total) for total in _TOTALS])
    final = _with_help(view, content, first)
    odds = f"{percent(final @ (results[:, 0] > 0))} to wound the dragon"
    death = final @ (results[:, 1] == SLAIN)
    return f"{odds}, {percent(death)} to die outright" if death else odds


def battle_table(view: State, content: Content) -> list[Row]:
    """With the chances of the hero on turn, after any combined attack."""
    final, rows = _with_help(view, content, attack_totals(view, content)), []
    for result, run in itertools.groupby(_TOTALS, lambda total: attack_result(content.easy, total)):
        totals = list(run)
        chance = float(final[np.isin(TOTALS, totals)].sum())
        rows.append(Row(_span(totals[0], totals[-1]), _effect(*result), chance))
    return rows


def _check(dice: int) -> np.ndarray:
    totals: np.ndarray = CHECK[min(dice, MOST_DICE)]
    return totals


def _with_help(view: State, content: Content, first: np.ndarray) -> np.ndarray:
    others = living(view) & ~(1 << view.turn)
    calls = first * certain(COMBINED_TOTAL)
    aid = _check(dice_for(view, content, others, Purpose.COMBINED_ATTACK))
    totals: np.ndarray = first - calls + added(calls, aid)
    return totals


def _span(low: int, high: int) -> str:
    if low == TOTALS[0]:
        return f"{high} or less"
    if high == TOTALS[-1]:
        return f"{low} or more"
    return str(low) if low == high else f"{low} to {high}"


def _effect(blow: int, to_hero: int, to_all: int) -> str:
    parts = {
        f"dragon takes {blow}": blow,
        "hero dies" if to_hero == SLAIN else f"hero takes {to_hero}": to_hero,
        f"everyone takes {to_all}": to_all,
    }
    return ", ".join(part for part, applies in parts.items() if applies)
