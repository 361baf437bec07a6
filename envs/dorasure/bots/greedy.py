"""A few obvious rules: head for the nearest quest, boost what matters, defend against death."""

from turncoat.compiler.language import entry, rule
from turncoat.core.engine import Mask
from turncoat.dorasure.actions import Action
from turncoat.dorasure.board import MAX_HEXES, SITES
from turncoat.dorasure.content import Content
from turncoat.dorasure.rules.battle import COMBINED_TOTAL
from turncoat.dorasure.rules.checks import total_of
from turncoat.dorasure.rules.damage import most_defence
from turncoat.dorasure.rules.deeds import deed_bit, deeds_at
from turncoat.dorasure.rules.heroes import spendable
from turncoat.dorasure.state import Purpose, Question, State, Tile

LOW_LIFE = 2


@rule
def first_legal(mask: Mask, first: int, last: int, otherwise: int) -> int:
    for action in range(first, last + 1):
        if mask[action]:
            return action
    return otherwise


@rule
def nearest_quest(view: State, content: Content, mask: Mask) -> int:
    """The move that ends nearest to an unsolved quest, or for a badly hurt hero at a bed."""
    weak = view.heroes[view.seat].life <= LOW_LIFE
    choice, least = 0, MAX_HEXES + 1
    for place in range(MAX_HEXES):
        if mask[Action.MOVE_TO + place]:
            if weak and deeds_at(view, content, place) & deed_bit(Action.REST):
                return Action.MOVE_TO + place
            for site in range(SITES):
                steps = content.map.hexes[place].steps[site]
                if view.sites[site].tile != Tile.SOLVED and steps < least:
                    choice, least = place, steps
    return Action.MOVE_TO + choice


@entry
def greedy(view: State, content: Content, mask: Mask) -> int:
    hero = view.heroes[view.seat]
    if view.question == Question.MOVE:
        return nearest_quest(view, content, mask)
    if view.question == Question.ACT:
        look = first_legal(mask, Action.INVESTIGATE, Action.CHALLENGE - 1, Action.ADVENTURE)
        return first_legal(mask, Action.CHALLENGE, Action.CHALLENGE + SITES - 1, look)
    if view.question == Question.JOIN:
        return Action.JOIN if hero.life > LOW_LIFE else Action.STAY_OUT
    if view.question == Question.BOOST:
        return Action.BOOST + (0 if view.check.purpose == Purpose.ADVENTURE else spendable(hero))
    if view.question == Question.DEFEND:
        return Action.DEFEND + (most_defence(hero) if hero.harm >= hero.life else 0)
    if view.question == Question.CANCEL_RAMPAGE:
        return Action.CANCEL_RAMPAGE
    hoped = view.check.roll.owed if view.question == Question.SET_SIX else 0
    if view.check.total + total_of(view.check.roll) + hoped < COMBINED_TOTAL:
        return first_legal(mask, Action.REROLL, Action.SET_PLUS_TO_SIX, Action.KEEP_ROLL)
    return Action.KEEP_ROLL
