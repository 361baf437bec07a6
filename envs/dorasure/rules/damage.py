"""Damage, defence and death (D27 to D29)."""

from turncoat.compiler.language import rule
from turncoat.core.dice import roll
from turncoat.core.events import Log, emit
from turncoat.dorasure.content import Content
from turncoat.dorasure.events import Happened
from turncoat.dorasure.rules.heroes import living, spend, spendable
from turncoat.dorasure.state import (
    NO_SITE,
    Hero,
    Outcome,
    Question,
    State,
    Step,
    Stream,
    ask,
    finish,
    push,
    seat_after,
)


@rule
def hurt(state: State, seats: int, amount: int) -> None:
    """Deal damage to a set of living heroes at once. Their owners may defend before it lands."""
    if amount > 0:
        for seat in range(state.players):
            hero = state.heroes[seat]
            hero.harm = amount if seats >> seat & 1 else hero.harm
        push(state, Step.WOUNDS)


@rule
def wound(state: State, log: Log, seat: int) -> None:
    hero = state.heroes[seat]
    if hero.harm > 0:
        hero.life = max(0, hero.life - hero.harm)
        emit(log, Happened.DAMAGED, seat, hero.harm, hero.life)
        hero.harm = 0
        if hero.life == 0:
            emit(log, Happened.DIED, seat)


@rule
def most_defence(hero: Hero) -> int:
    return min(hero.harm, spendable(hero))


@rule
def defend(state: State, log: Log, amount: int) -> None:
    """D29: each resource cancels one damage."""
    hero = state.heroes[state.seat]
    spend(hero, amount)
    hero.harm -= amount
    if amount > 0:
        emit(log, Happened.DEFENDED, state.seat, amount)
    wound(state, log, state.seat)


@rule
def roll_for_revival(state: State, content: Content, log: Log) -> None:
    """D27: any 6 revives all the dead and costs everyone's resources. No 6 loses the game."""
    saved = False
    for seat in range(state.players):
        face = roll(state.dice, Stream.REVIVAL)
        emit(log, Happened.DIE_ROLLED, seat, face)
        saved = saved or face == 6
    if not saved:
        finish(state, Outcome.NOT_REVIVED)
        return
    state.revivals += 1
    for seat in range(state.players):
        hero = state.heroes[seat]
        hero.resource, hero.gold = 0, 0
        if hero.life == 0:
            hero.life = content.sheets[hero.sheet].at_xp[0].life
            hero.place, hero.trapped_at = content.map.town, NO_SITE
            emit(log, Happened.REVIVED, seat)


@rule
def settle_wounds(state: State, content: Content, log: Log) -> None:
    """Let damage land, hero by hero, and then see to all the dead together."""
    for places in range(state.players):
        seat = seat_after(state, state.turn, places)
        if most_defence(state.heroes[seat]) > 0:
            push(state, Step.WOUNDS)
            ask(state, seat, Question.DEFEND)
            return
        wound(state, log, seat)
    alive = living(state)
    if state.battle:
        if alive == 0:  # D28
            finish(state, Outcome.FELL_IN_BATTLE)
    elif alive != (1 << state.players) - 1:
        roll_for_revival(state, content, log)
