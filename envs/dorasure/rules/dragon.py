"""The dragon's gauge, actions, rampages and life (D7, D21, D22, D26, D34, D35)."""

from turncoat.compiler.language import rule
from turncoat.core.dice import roll
from turncoat.core.events import NOBODY, Log, emit
from turncoat.dorasure.content import Content, Treasure
from turncoat.dorasure.events import Happened
from turncoat.dorasure.rules.damage import hurt
from turncoat.dorasure.rules.heroes import living, send_to_town
from turncoat.dorasure.state import (
    Outcome,
    Question,
    State,
    Step,
    Stream,
    ask,
    finish,
    first_of,
    push,
)

HIGHEST, LOWEST = 1, -1


@rule
def raise_gauge(state: State, content: Content, log: Log, spaces: int) -> None:
    """D7: each flame that is reached or passed triggers a dragon action."""
    for _ in range(min(spaces, content.last_space - state.gauge)):
        state.gauge += 1
        emit(log, Happened.GAUGE_ROSE, NOBODY, state.gauge)
        if content.flames >> state.gauge & 1:
            push(state, Step.DRAGON_ACTION)


@rule
def roll_off(state: State, log: Log, stream: int, wanted: int) -> int:
    """All living heroes roll a die. Gives the set of all who tie for `HIGHEST` or `LOWEST`."""
    seats, best = 0, -7
    for seat in range(state.players):
        if state.heroes[seat].life > 0:
            face = roll(state.dice, stream)
            emit(log, Happened.DIE_ROLLED, seat, face)
            if face * wanted > best:
                seats, best = 0, face * wanted
            if face * wanted == best:
                seats |= 1 << seat
    return seats


@rule
def dragon_action(state: State, content: Content, log: Log) -> None:
    """D21. D35: easy mode cancels the second and the fourth."""
    state.dragon_actions += 1
    if content.easy and (state.dragon_actions == 2 or state.dragon_actions == 4):
        emit(log, Happened.DRAGON_ACTED)
        return
    face = roll(state.dice, Stream.DRAGON)
    emit(log, Happened.DRAGON_ACTED, NOBODY, face)
    if face == 1:
        state.belk_burns = True
        for seat in range(state.players):
            if state.heroes[seat].place == content.map.belk:
                hurt(state, 1 << seat, 2)
    elif face == 3:
        hurt(state, living(state), 1)
    else:
        chosen = roll_off(state, log, Stream.DRAGON, HIGHEST if face == 2 or face == 5 else LOWEST)
        if face == 4 or face == 5:
            hurt(state, chosen, 2)
        for seat in range(state.players):
            if chosen >> seat & 1 and face == 2:
                send_to_town(state, content, log, seat)
            elif chosen >> seat & 1 and face == 6:
                state.heroes[seat].resource = 0
                emit(log, Happened.RESOURCES_LOST, seat)


@rule
def spared(content: Content, number: int) -> bool:
    """D35: easy mode cancels the first and the third rampage."""
    return content.easy and (number == 1 or number == 3)


@rule
def holders(state: State, treasure: int) -> int:
    """The set of living heroes who hold a treasure."""
    seats = 0
    for seat in range(state.players):
        if state.heroes[seat].life > 0 and state.heroes[seat].treasure == treasure:
            seats |= 1 << seat
    return seats


@rule
def rampage_result(face: int) -> tuple[int, int]:
    """D22: the damage to everyone, and to whoever rolls lowest."""
    return 1 if face == 2 or face == 3 else 0, 2 if face >= 4 else 0


@rule
def rampage(state: State, content: Content, log: Log) -> None:
    """D22. D34: the Paladin's treasure is offered once the victims are known."""
    state.rampages += 1
    if spared(content, state.rampages):
        emit(log, Happened.RAMPAGED)
        return
    face = roll(state.dice, Stream.RAMPAGE)
    emit(log, Happened.RAMPAGED, NOBODY, face)
    to_all, to_lowest = rampage_result(face)
    if to_all:
        hurt(state, living(state), to_all)
    elif to_lowest:
        hurt(state, roll_off(state, log, Stream.RAMPAGE, LOWEST), to_lowest)
    else:
        return
    guardians = holders(state, Treasure.CANCEL_RAMPAGE)
    if guardians:
        ask(state, first_of(state, guardians), Question.CANCEL_RAMPAGE)


@rule
def cancel_rampage(state: State, log: Log) -> None:
    state.heroes[state.seat].treasure = Treasure.NONE
    for hero in state.heroes:
        hero.harm = 0
    emit(log, Happened.RAMPAGE_CANCELLED, state.seat)


@rule
def blow_dealt(content: Content, damage: int, blow: int) -> int:
    """D26: with 2 life left and a rampage still to come, a blow of 2 deals only 1."""
    left = content.dragon_life - damage
    if left == 2 and content.marks >> (damage + 1) & 1:
        return min(blow, 1)
    return min(blow, left)


@rule
def damage_dragon(state: State, content: Content, log: Log, blow: int, provokes: bool) -> None:
    """D26: each marked space that is filled triggers a rampage. D28: the last space wins."""
    dealt = blow_dealt(content, state.dragon_damage, blow)
    for _ in range(dealt):
        state.dragon_damage += 1
        if provokes and content.marks >> state.dragon_damage & 1:
            push(state, Step.RAMPAGE)
    emit(log, Happened.DRAGON_DAMAGED, state.turn, dealt, state.dragon_damage)
    if state.dragon_damage == content.dragon_life:
        finish(state, Outcome.DRAGON_SLAIN)
