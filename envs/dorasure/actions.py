"""The action space. A run of actions is named by its first, and the rest count on from it."""

from enum import IntEnum

from turncoat.dorasure.board import MAX_HEXES, SITES
from turncoat.dorasure.pack import MAX_DAMAGE, MAX_SPEND


class Action(IntEnum):
    MOVE_TO = 0
    PRAY = MOVE_TO + MAX_HEXES
    ADVENTURE = PRAY + 1
    REST = ADVENTURE + 1
    INVESTIGATE = REST + 1
    CHALLENGE = INVESTIGATE + SITES
    JOIN = CHALLENGE + SITES
    STAY_OUT = JOIN + 1
    BOOST = STAY_OUT + 1
    DEFEND = BOOST + MAX_SPEND + 1
    KEEP_ROLL = DEFEND + MAX_DAMAGE + 1
    REROLL = KEEP_ROLL + 1
    SET_MINUS_TO_SIX = REROLL + 1
    SET_BLANK_TO_SIX = SET_MINUS_TO_SIX + 1
    SET_PLUS_TO_SIX = SET_BLANK_TO_SIX + 1
    CANCEL_RAMPAGE = SET_PLUS_TO_SIX + 1
    ENDURE_RAMPAGE = CANCEL_RAMPAGE + 1


RUNS = {
    Action.MOVE_TO: range(MAX_HEXES),
    Action.INVESTIGATE: range(1, SITES + 1),
    Action.CHALLENGE: range(1, SITES + 1),
    Action.BOOST: range(MAX_SPEND + 1),
    Action.DEFEND: range(MAX_DAMAGE + 1),
}
"""The numbers in the names of each run: hexes, sites as the map labels them, and amounts."""

ACTION_NAMES = tuple(
    action.name.lower() + suffix
    for action in Action
    for suffix in ([f"_{number}" for number in RUNS[action]] if action in RUNS else [""])
)


def split(action: int) -> tuple[Action, int]:
    """An action's run, and its place in the run from 0."""
    first = max(first for first in Action if first <= action)
    return first, action - first
