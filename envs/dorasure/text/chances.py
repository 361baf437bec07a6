"""The exact odds of what a hero is about to roll, in words.

A chance to die is that of a hero who spends all that it has left to defend.
"""

import itertools
from typing import NamedTuple

import numpy as np

from turncoat.compiler.records import from_bytes
from turncoat.core.events import Log
from turncoat.dorasure.actions import Action
from turncoat.dorasure.content import Content
from turncoat.dorasure.odds import CHECK, EXTRA, MOST_DICE, TOTALS, added, at_least, certain
from turncoat.dorasure.rules.battle import COMBINED_TOTAL, SLAIN, attack_result, set_six
from turncoat.dorasure.rules.checks import check_dice, total_of
from turncoat.dorasure.rules.deeds import adventure_result, deed_bit, deeds_at
from turncoat.dorasure.rules.dragon import blow_dealt
from turncoat.dorasure.rules.heroes import living, spendable
from turncoat.dorasure.rules.movement import move_to
from turncoat.dorasure.rules.quests import helpers, quest_at
from turncoat.dorasure.state import Purpose, Question, State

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


def challenge_odds(view: State, content: Content, site: int) -> str:
    """For the hero on turn, before anything is spent. Those whom it would kill are no help."""
    own, blow = 1 << view.turn, quest_at(view, content, site).challenge_damage
    alone = _success(view, content, site, own, blow)
    odds = f"{percent(alone)} to succeed"
    others = helpers(view, content, site, view.turn) & ~_slain(view, blow)
    if others and alone:
        helped = _success(view, content, site, own | others, blow)
        odds = f"{percent(alone)} alone, {percent(helped)} with all help"
    return "; ".join([odds, *_cost(view, content, site, alone, blow)])


def party_odds(view: State, content: Content, party: int, more: int) -> str:
    """For the challenge in hand. Its first blow lands once all have said whether they join."""
    site, joining = view.check.site, view.question == Question.JOIN
    blow = quest_at(view, content, site).challenge_damage * joining
    chance = _success(view, content, site, party, blow, more)
    odds = f"{percent(chance)} to succeed{' so far' * bool(view.check.waiting & ~(1 << view.seat))}"
    cost = _cost(view, content, site, chance, blow, more) if party >> view.seat & 1 else []
    return "; ".join([odds, *cost])


def adventure_odds(view: State, content: Content, more: int = 0) -> str:
    totals = _check(dice_for(view, content, 1 << view.turn, Purpose.ADVENTURE) + more)
    xp, damage = np.array([adventure_result(total) for total in _TOTALS]).T
    death = totals @ (damage >= _endurance(view, view.turn) - more)
    risk = f"{percent(death)} to die" if death else f"{percent(totals @ (damage > 0))} damage"
    return f"{percent(totals @ (xp > 0))} XP, {risk}"


def arrival_odds(view: State, content: Content, place: int) -> str:
    """Those of the adventure that a move leads to, if the hero will have no other choice."""
    if deeds_at(view, content, place) != deed_bit(Action.ADVENTURE):
        return ""
    moved = from_bytes(State, view)
    move_to(moved, content, Log(), place)
    return f"adventure: {adventure_odds(moved, content)}"


def attack_totals(view: State, content: Content, more: int = 0) -> np.ndarray:
    """The distribution of the final total of a fresh attack by the hero on turn."""
    first = _check(dice_for(view, content, 1 << view.turn, Purpose.ATTACK) + more)
    return _with_help(view, content, first)


def kept_totals(view: State, content: Content, six_for: int | None = None) -> np.ndarray:
    """The same from the dice on the table, perhaps once a die of some worth is made a 6."""
    trial = from_bytes(State, view)
    if six_for is not None:
        set_six(trial, Log(), six_for)
    check = trial.check
    shown = certain(check.total + total_of(check.roll))
    totals = added(shown, EXTRA[min(check.roll.owed, MOST_DICE)])
    if check.purpose == Purpose.ATTACK:
        return _with_help(view, content, totals)
    return added(totals, _check(dice_for(view, content, check.waiting, check.purpose)))


def attack_odds(view: State, content: Content, final: np.ndarray, spent: int = 0) -> str:
    """A hero who slays the dragon takes no damage."""
    blow, to_hero, to_all = np.array([attack_result(content.easy, total) for total in _TOTALS]).T
    dealt = np.array([blow_dealt(content, view.dragon_damage, each) for each in blow.tolist()])
    deadly = (to_hero == SLAIN) | (to_hero + to_all >= _endurance(view, view.turn) - spent)
    death = final @ (deadly & (view.dragon_damage + dealt < content.dragon_life))
    odds = f"{percent(final @ (blow > 0))} to wound the dragon"
    whose = "" if view.seat == view.turn else f" for player {view.turn}"
    return f"{odds}, {percent(death)}{whose} to die" if death else odds


def battle_table(view: State, content: Content) -> list[Row]:
    """With the chances of the hero on turn as they now stand, after any combined attack."""
    rolled = view.question in (Question.REROLL, Question.SET_SIX)
    final, rows = (kept_totals if rolled else attack_totals)(view, content), []
    for result, run in itertools.groupby(_TOTALS, lambda total: attack_result(content.easy, total)):
        totals = list(run)
        chance = float(final[np.isin(TOTALS, totals)].sum())
        rows.append(Row(_span(totals[0], totals[-1]), _effect(*result), chance))
    return rows


def _endurance(view: State, seat: int) -> int:
    """The least damage that kills a hero who spends everything to defend."""
    return view.heroes[seat].life + spendable(view.heroes[seat])


def _slain(view: State, damage: int) -> int:
    return sum(1 << seat for seat in range(view.players) if _endurance(view, seat) <= damage)


def _success(
    view: State, content: Content, site: int, party: int, blow: int, more: int = 0
) -> float:
    """Whoever the first blow kills is out, and the game goes on only if someone rolls a 6."""
    slain = party & _slain(view, blow)
    if slain >> view.turn & 1:
        return 0
    dice = dice_for(view, content, party & ~slain, Purpose.CHALLENGE, site) + more
    goes_on = 1 - (5 / 6) ** view.players if slain else 1
    return goes_on * at_least(dice, quest_at(view, content, site).target)


def _cost(
    view: State, content: Content, site: int, success: float, blow: int, spent: int = 0
) -> list[str]:
    """What a challenge would do to the deciding hero."""
    quest, left = quest_at(view, content, site), _endurance(view, view.seat) - blow - spent
    if left <= 0:
        return [f"its first blow of {blow} kills you before any roll"]
    costs = {
        f"{blow} damage first": blow,
        f"{quest.failure_damage} damage on failure": quest.failure_damage,
        "failure traps": quest.traps,
        "failure leads to the Town": quest.teleports,
        f"{percent(1 - success)} to die": quest.failure_damage >= left,
    }
    return [cost for cost, applies in costs.items() if applies]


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
