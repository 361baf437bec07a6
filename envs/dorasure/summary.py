"""The result of a finished game."""

from turncoat.compiler.language import count_bits, entry
from turncoat.compiler.records import Record, i16
from turncoat.core.engine import Role
from turncoat.dorasure.content import Content
from turncoat.dorasure.rules.heroes import living, values
from turncoat.dorasure.state import Outcome, State, rewards_taken

OUTCOMES = ("dragon slain", "fell in the battle", "died before the battle")


class Summary(Record):
    """`turns` includes `battle_turns`, and `levels` is the whole party's."""

    outcome: i16
    turns: i16
    battle_turns: i16
    rewards_taken: i16
    dragon_damage: i16
    levels: i16
    revivals: i16
    survivors: i16


@entry
def reward(state: State, content: Content, seat: int) -> float:
    return 1.0 if state.outcome == Outcome.DRAGON_SLAIN else 0.0


@entry
def role(state: State, content: Content, seat: int) -> int:
    return Role.LOYAL


@entry
def summarise(state: State, content: Content, summary: Summary) -> None:
    summary.outcome = state.outcome
    summary.turns, summary.battle_turns = state.turns, state.battle_turns
    summary.rewards_taken = rewards_taken(state)
    summary.dragon_damage = state.dragon_damage
    summary.revivals = state.revivals
    summary.survivors = count_bits(living(state))
    levels = 0
    for seat in range(state.players):
        levels += values(content, state.heroes[seat]).level
    summary.levels = levels
