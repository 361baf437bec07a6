"""Which answers each question allows, and which rule each answer sets off."""

from turncoat.compiler.language import entry, rule, spread_bits
from turncoat.core.engine import Mask
from turncoat.core.events import Log
from turncoat.dorasure.actions import Action
from turncoat.dorasure.board import MAX_HEXES
from turncoat.dorasure.content import Content
from turncoat.dorasure.rules.battle import reroll, set_six
from turncoat.dorasure.rules.checks import boost
from turncoat.dorasure.rules.damage import defend, most_defence
from turncoat.dorasure.rules.deeds import FIRST_DEED, deeds_at, do_deed
from turncoat.dorasure.rules.dragon import cancel_rampage
from turncoat.dorasure.rules.flow import run
from turncoat.dorasure.rules.heroes import spendable
from turncoat.dorasure.rules.movement import destinations, may_pray, move_to, pray
from turncoat.dorasure.rules.quests import answer_invitation
from turncoat.dorasure.state import Question, State

DEEDS = Action.JOIN - FIRST_DEED
BOOSTS = Action.DEFEND - Action.BOOST
DEFENCES = Action.KEEP_ROLL - Action.DEFEND


@entry
def write_mask(state: State, content: Content, mask: Mask) -> None:
    hero = state.heroes[state.seat]
    if state.question == Question.MOVE:
        spread_bits(mask, Action.MOVE_TO, MAX_HEXES, destinations(state, content))
        mask[Action.PRAY] = may_pray(state, content)
    elif state.question == Question.ACT:
        spread_bits(mask, FIRST_DEED, DEEDS, deeds_at(state, content, hero.place))
    elif state.question == Question.JOIN:
        mask[Action.JOIN] = 1
        mask[Action.STAY_OUT] = 1
    elif state.question == Question.BOOST:
        spread_bits(mask, Action.BOOST, BOOSTS, (2 << spendable(hero)) - 1)
    elif state.question == Question.DEFEND:
        spread_bits(mask, Action.DEFEND, DEFENCES, (2 << most_defence(hero)) - 1)
    elif state.question == Question.REROLL:
        mask[Action.KEEP_ROLL] = 1
        mask[Action.REROLL] = 1
    elif state.question == Question.SET_SIX:
        mask[Action.KEEP_ROLL] = 1
        mask[Action.SET_MINUS_TO_SIX] = state.check.roll.minuses > 0
        mask[Action.SET_BLANK_TO_SIX] = state.check.roll.blanks > 0
        mask[Action.SET_PLUS_TO_SIX] = state.check.roll.pluses > 0
    else:
        mask[Action.CANCEL_RAMPAGE] = 1
        mask[Action.ENDURE_RAMPAGE] = 1


@rule
def decide(state: State, content: Content, log: Log, action: int) -> None:
    question = state.question
    state.question = Question.NONE
    if action == Action.PRAY:
        pray(state, content, log)
    elif question == Question.MOVE:
        move_to(state, content, log, action - Action.MOVE_TO)
    elif question == Question.ACT:
        do_deed(state, content, log, action)
    elif question == Question.JOIN:
        answer_invitation(state, log, action == Action.JOIN)
    elif question == Question.BOOST:
        boost(state, log, action - Action.BOOST)
    elif question == Question.DEFEND:
        defend(state, log, action - Action.DEFEND)
    elif action == Action.REROLL:
        reroll(state, content, log)
    elif question == Question.SET_SIX and action != Action.KEEP_ROLL:
        set_six(state, log, action - Action.SET_BLANK_TO_SIX)
    elif action == Action.CANCEL_RAMPAGE:
        cancel_rampage(state, log)


@entry
def apply(state: State, content: Content, log: Log, action: int) -> None:
    decide(state, content, log, action)
    run(state, content, log)
