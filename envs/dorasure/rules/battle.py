"""The battle with the dragon (D23 to D25), and the treasures that serve in it (D31 to D33)."""

from turncoat.compiler.language import rule
from turncoat.core.events import Log, emit
from turncoat.dorasure.board import SITES
from turncoat.dorasure.content import Content, Treasure
from turncoat.dorasure.events import Happened
from turncoat.dorasure.pack import MAX_LIFE
from turncoat.dorasure.rules.checks import (
    check_dice,
    end_check,
    roll_extra_dice,
    roll_first_dice,
    total_of,
)
from turncoat.dorasure.rules.damage import hurt
from turncoat.dorasure.rules.dragon import damage_dragon, holders
from turncoat.dorasure.rules.heroes import heal, living
from turncoat.dorasure.state import (
    NO_SITE,
    Purpose,
    Question,
    State,
    Step,
    ask,
    first_of,
    push,
    rewards_taken,
)

COMBINED_TOTAL = 2
SLAIN = MAX_LIFE + 1
"""In place of an amount of damage: the hero dies outright, with no defence."""


@rule
def battle_is_due(state: State, content: Content) -> bool:
    """D23: all five rewards are taken, or the gauge is full."""
    return state.gauge == content.last_space or rewards_taken(state) == SITES


@rule
def begin_battle(state: State, content: Content, log: Log) -> None:
    """D23: without all five rewards, two rampages come first. D33: the Gladiator heals before."""
    state.battle = True
    caught = rewards_taken(state) < SITES
    emit(log, Happened.BATTLE_BEGAN, state.turn, 1 if caught else 0)
    for seat in range(state.players):
        hero = state.heroes[seat]
        hero.trapped_at = NO_SITE
        if hero.treasure == Treasure.HEAL:
            hero.treasure = Treasure.NONE
            heal(state, content, log, seat, MAX_LIFE)
    if caught:
        push(state, Step.RAMPAGE)
        push(state, Step.RAMPAGE)


@rule
def attack_result(easy: bool, total: int) -> tuple[int, int, int]:
    """D24, D35: a final total's blow to the dragon, damage to the hero, and damage to everyone."""
    if total <= 0 and easy:
        return 0, 3, 0
    if total <= 0:
        return 0, SLAIN if total < 0 else 4, 0
    if total <= 2:
        return 0, 0, 1
    if total == 3:
        return 1, 2, 0
    return 1 if total == 4 else 2, 0, 0


@rule
def roll_attack(state: State, content: Content, log: Log, seat: int) -> None:
    """Put a hero's first dice on the table."""
    state.check.roller = seat
    roll_first_dice(state, log, seat, check_dice(state, content, seat), state.check.roll)


@rule
def attack(state: State, content: Content, log: Log) -> None:
    """D24: one combat check. D31: the Ninja's treasure comes before the extra dice."""
    roll_attack(state, content, log, state.turn)
    push(state, Step.EXTRA_DICE)
    if state.heroes[state.turn].treasure == Treasure.REROLL:
        ask(state, state.turn, Question.REROLL)


@rule
def reroll(state: State, content: Content, log: Log) -> None:
    emit(log, Happened.REROLLED, state.turn)
    roll_attack(state, content, log, state.turn)


@rule
def add_extra_dice(state: State, content: Content, log: Log) -> None:
    """D5. D32: the Hunter's treasure is offered after the extra dice, or with the errata before."""
    seat, dice = state.check.roller, state.check.roll
    holds = state.heroes[seat].treasure == Treasure.SET_SIX
    if not (holds and content.errata):
        roll_extra_dice(state, log, seat, dice)
    push(state, Step.TALLY)
    if holds and dice.minuses + dice.blanks + dice.pluses > 0:
        ask(state, seat, Question.SET_SIX)


@rule
def set_six(state: State, log: Log, worth: int) -> None:
    """D32: turn a die that is worth -1, 0 or +1 into a 6, which forces its extra die."""
    dice = state.check.roll
    dice.minuses -= worth == -1
    dice.blanks -= worth == 0
    dice.pluses -= worth == 1
    dice.sixes += 1
    dice.owed += 1
    state.heroes[state.seat].treasure = Treasure.NONE
    emit(log, Happened.SET_SIX, state.seat, worth)


@rule
def resolve_attack(state: State, content: Content, log: Log, total: int) -> None:
    """The hero's own damage lands before any rampage, and not at all if the dragon dies."""
    emit(log, Happened.ATTACKED, state.turn, total)
    blow, to_hero, to_all = attack_result(content.easy, total)
    if blow > 0:
        damage_dragon(state, content, log, blow, True)
    if to_hero == SLAIN:
        state.heroes[state.turn].life = 0
        emit(log, Happened.DIED, state.turn)
        push(state, Step.WOUNDS)
    elif not state.done:
        hurt(state, living(state) if to_all else 1 << state.turn, to_hero + to_all)


@rule
def tally(state: State, content: Content, log: Log) -> None:
    """D25: on a total of 2, each other living hero adds one check die."""
    check = state.check
    roll_extra_dice(state, log, check.roller, check.roll)  # Any that waited for the Hunter.
    check.total += total_of(check.roll)
    state.heroes[check.roller].boost = 0
    if check.purpose == Purpose.ATTACK and check.total == COMBINED_TOTAL:
        emit(log, Happened.COMBINED_ATTACK, state.turn)
        check.purpose = Purpose.COMBINED_ATTACK
        check.party = living(state)
        check.waiting = check.party & ~(1 << state.turn)
    if check.waiting:
        # A hero who can change a die rolls last, and so decides with all the dice in view.
        plain = check.waiting & ~holders(state, Treasure.SET_SIX)
        seat = first_of(state, plain if plain else check.waiting)
        check.waiting &= ~(1 << seat)
        roll_attack(state, content, log, seat)
        push(state, Step.EXTRA_DICE)
    else:
        total = check.total
        end_check(state)
        resolve_attack(state, content, log, total)
