"""The parts of the observation that describe what each action names."""

from turncoat.core.engine import MAX_PLAYERS
from turncoat.dead_of_winter.actions import ACTIONS, Act, split
from turncoat.dead_of_winter.rules.board import place_of
from turncoat.dead_of_winter.vocabulary import COLONY_ENTRANCES

_OWN = "survivor", ("survivors[{n}]", "players[0].party[{n}]")
_SEAT = "seat", ("seats[{n}]", "players[{n}]")
_PIECES = "zombies", "barricades", "overruns"
_BY_SYMBOL = "crisis.symbols", "objective.wants", "me.wants", "me.keeps", "me.symbols"
_FAMILIES = {
    Act.MOVE: _OWN,
    Act.ATTACK: _OWN,
    Act.SEARCH: _OWN,
    Act.ABILITY: _OWN,
    Act.REQUEST: ("symbol", tuple(row + "[{n}]" for row in _BY_SYMBOL)),
    Act.SUSPECT: _SEAT,
    Act.DIE: ("die", ("me.dice[{n}]", *(f"players[{s}].dice[{{n}}]" for s in range(MAX_PLAYERS)))),
    Act.SURVIVOR: ("answer", ("answers[{n}]",)),
    Act.PLAYER: _SEAT,
    Act.PLACE: ("place", ("places[{n}]",)),
    Act.ITEM: ("item", ("me.hand[{n}]",)),
}


def _target(action: int) -> tuple[str, tuple[str, ...]] | None:
    act, number = split(action)
    if act in (Act.BARRICADE, Act.ENTRANCE):
        if number < COLONY_ENTRANCES:
            return "entrance", tuple(f"colony.{pieces}[{number}]" for pieces in _PIECES)
        return "entrance", tuple(f"places[{place_of(number)}].{pieces}" for pieces in _PIECES)
    if act not in _FAMILIES or action == Act.SUSPECT:
        return None
    kind, parts = _FAMILIES[act]
    return kind, tuple(part.format(n=number) for part in parts)


TARGETS = {action: found for action in range(ACTIONS) if (found := _target(action))}
