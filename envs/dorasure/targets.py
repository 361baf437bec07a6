"""The parts of the observation that describe what each action names."""

from turncoat.core.engine import MAX_PLAYERS
from turncoat.dorasure.actions import Action
from turncoat.dorasure.board import MAX_HEXES, SITES

TARGETS = {Action.MOVE_TO + place: ("hex", (f"place[{place}]",)) for place in range(MAX_HEXES)} | {
    first + site: (
        "site",
        (f"sites[{site}]", *(f"heroes[{seat}].steps[{site}]" for seat in range(MAX_PLAYERS))),
    )
    for first in (Action.INVESTIGATE, Action.CHALLENGE)
    for site in range(SITES)
}
