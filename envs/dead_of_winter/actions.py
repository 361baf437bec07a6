"""The action space. A compound action is a first action, then answers to short questions."""

from enum import IntEnum

from turncoat.compiler.language import rule
from turncoat.core.engine import MAX_PLAYERS
from turncoat.dead_of_winter.slots import ITEM_SLOTS, LOCATION_SLOTS
from turncoat.dead_of_winter.state import Do
from turncoat.dead_of_winter.vocabulary import (
    COLONY_ENTRANCES,
    ENTRANCES,
    MAX_ITEMS,
    MAX_PARTY,
    PLACES,
    SYMBOLS,
    Symbol,
    word,
)

TOP_CLAIM = 5


class Act(IntEnum):
    """Single actions, then the first of each family: `Act.MOVE + 2` moves the survivor in slot 2.

    A slot is a survivor's rank in its party by rising influence. Seats count clockwise from the
    deciding one, which is 0. `DIE` starts at the face 1.
    """

    PASS = 0
    NO = 1
    YES = 2
    CLEAN = 3
    ATTRACT = 4
    ASSAULT = 5
    FEED_DIE = 6
    EQUIP = 7
    HAND_OFF = 8
    CONTRIBUTE = 9
    DONATE = 10
    CALL_VOTE = 11
    NOISE = 12
    RUMMAGE = 13
    FLOODLIGHT = 14
    MOVE = 15
    ATTACK = MOVE + MAX_PARTY
    SEARCH = ATTACK + MAX_PARTY
    ABILITY = SEARCH + MAX_PARTY
    BARRICADE = ABILITY + MAX_PARTY
    REQUEST = BARRICADE + ENTRANCES
    CLAIM = REQUEST + SYMBOLS
    SUSPECT = CLAIM + TOP_CLAIM + 1
    DIE = SUSPECT + MAX_PLAYERS
    SURVIVOR = DIE + 6
    PLAYER = SURVIVOR + MAX_PARTY
    PLACE = PLAYER + MAX_PLAYERS
    ENTRANCE = PLACE + PLACES
    ITEM = ENTRANCE + ENTRANCES


_SLOTS = [str(slot) for slot in range(MAX_PARTY)]
_SEATS = [f"+{seat}" for seat in range(1, MAX_PLAYERS)]
_ENTRANCES = [*(f"colony-{number + 1}" for number in range(COLONY_ENTRANCES)), *LOCATION_SLOTS]
FAMILIES: dict[Act, list[str]] = {
    Act.MOVE: _SLOTS,
    Act.ATTACK: _SLOTS,
    Act.SEARCH: _SLOTS,
    Act.ABILITY: _SLOTS,
    Act.BARRICADE: _ENTRANCES,
    Act.REQUEST: [word(symbol) for symbol in Symbol],
    Act.CLAIM: [str(worth) for worth in range(TOP_CLAIM + 1)],
    Act.SUSPECT: ["nobody", *_SEATS],
    Act.DIE: [str(face) for face in range(1, 7)],
    Act.SURVIVOR: _SLOTS,
    Act.PLAYER: ["self", *_SEATS],
    Act.PLACE: ["colony", *LOCATION_SLOTS],
    Act.ENTRANCE: _ENTRANCES,
    Act.ITEM: list(ITEM_SLOTS),
}
ACTION_NAMES = tuple(
    f"{word(act)} {member}".strip() for act in Act for member in FAMILIES.get(act, [""])
)
ACTIONS = Act.ITEM + MAX_ITEMS


def split(action: int) -> tuple[Act, int]:
    """An action's family, and its number within it."""
    act = max(act for act in Act if act <= action)
    return act, action - act


@rule
def family(kind: int) -> int:
    """The first action of the family that answers a question other than `TURN`."""
    if kind == Do.DRAFT:
        return Act.SURVIVOR
    if kind < Do.USER or kind == Do.HAND_OVER:
        return Act.ITEM
    if kind < Do.DESTINATION:
        return Act.SURVIVOR
    if kind < Do.KILL:
        return Act.PLACE
    if kind < Do.RAISED_DIE:
        return Act.ENTRANCE
    if kind < Do.ASKED:
        return Act.DIE
    if kind < Do.RISK_BITE:
        return Act.PLAYER
    return Act.CLAIM if kind == Do.SPEAK else Act.NO
