"""The order of play: turns, and running pending steps until someone must decide."""

from turncoat.compiler.language import entry, rule
from turncoat.core.events import NOBODY, Log, emit
from turncoat.dorasure.content import Ability, Content
from turncoat.dorasure.events import Happened
from turncoat.dorasure.rules.battle import (
    add_extra_dice,
    attack,
    battle_is_due,
    begin_battle,
    tally,
)
from turncoat.dorasure.rules.checks import begin_check, offer_boost
from turncoat.dorasure.rules.damage import settle_wounds
from turncoat.dorasure.rules.deeds import offer_deed, recover, roll_adventure
from turncoat.dorasure.rules.dragon import dragon_action, rampage
from turncoat.dorasure.rules.heroes import ability, living, regain, room
from turncoat.dorasure.rules.movement import offer_move, roll_move
from turncoat.dorasure.rules.quests import begin_challenge, invite, rally, roll_challenge
from turncoat.dorasure.rules.setup import place_heroes, place_quests
from turncoat.dorasure.state import (
    NO_SITE,
    Purpose,
    Question,
    State,
    Step,
    first_of,
    push,
    seat_after,
)


@rule
def begin_turn(state: State, content: Content, log: Log) -> None:
    """D28: the dead are skipped. D30: retainers refill. D19: a trapped hero only challenges.

    With the errata it first rolls its move dice, whose sixes raise the gauge.
    """
    state.turn = first_of(state, living(state))
    state.turns += 1
    emit(log, Happened.TURN_BEGAN, state.turn, state.turns)
    hero = state.heroes[state.turn]
    if ability(content, hero) == Ability.RETAINERS:
        regain(state, content, log, state.turn, room(content, hero))
    push(state, Step.END_TURN)
    if state.battle:
        state.battle_turns += 1
        begin_check(state, Purpose.ATTACK, Step.ATTACK)
    elif hero.trapped_at != NO_SITE and not content.errata:
        begin_challenge(state, content, log, hero.trapped_at)
    else:
        roll_move(state, content, log)


@rule
def end_turn(state: State, content: Content, log: Log) -> None:
    """D3: play goes round in seat order. D23: whoever triggers the battle goes first in it."""
    push(state, Step.BEGIN_TURN)
    if not state.battle and battle_is_due(state, content):
        begin_battle(state, content, log)
    else:
        state.turn = seat_after(state, state.turn, 1)


@rule
def take_step(state: State, content: Content, log: Log) -> None:
    state.step_count -= 1
    step = state.steps[state.step_count]
    state.steps[state.step_count] = 0
    if step == Step.BEGIN_TURN:
        begin_turn(state, content, log)
    elif step == Step.MOVE:
        offer_move(state, content, log)
    elif step == Step.ACT:
        offer_deed(state, content, log)
    elif step == Step.ADVENTURE:
        roll_adventure(state, content, log)
    elif step == Step.RECOVER:
        recover(state, content, log)
    elif step == Step.INVITE:
        invite(state, content)
    elif step == Step.RALLY:
        rally(state, content)
    elif step == Step.BOOST:
        offer_boost(state)
    elif step == Step.CHALLENGE:
        roll_challenge(state, content, log)
    elif step == Step.DRAGON_ACTION:
        dragon_action(state, content, log)
    elif step == Step.RAMPAGE:
        rampage(state, content, log)
    elif step == Step.WOUNDS:
        settle_wounds(state, content, log)
    elif step == Step.ATTACK:
        attack(state, content, log)
    elif step == Step.EXTRA_DICE:
        add_extra_dice(state, content, log)
    elif step == Step.TALLY:
        tally(state, content, log)
    else:
        end_turn(state, content, log)


@entry
def run(state: State, content: Content, log: Log) -> None:
    """Take pending steps until a seat is asked something or the game ends."""
    while state.question == Question.NONE and not state.done:
        take_step(state, content, log)
    if state.done:
        emit(log, Happened.GAME_ENDED, NOBODY, state.outcome)


@entry
def reset(state: State, content: Content, log: Log) -> None:
    place_heroes(state, content, log)
    place_quests(state, content, log)
    push(state, Step.BEGIN_TURN)
    run(state, content, log)
