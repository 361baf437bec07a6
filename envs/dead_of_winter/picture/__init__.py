"""The table as shapes: the colony, the locations, the objective, the crisis, players and a hand."""

from typing import TYPE_CHECKING, cast

from turncoat.dead_of_winter.picture.cards import hand_panel, matters_panel
from turncoat.dead_of_winter.picture.places import colony_panel, location_panel
from turncoat.dead_of_winter.picture.players import player_panel
from turncoat.dead_of_winter.state import State
from turncoat.dead_of_winter.text.narrator import WinterNarrator
from turncoat.dead_of_winter.vocabulary import PLACES
from turncoat.drawing.scene import Scene

if TYPE_CHECKING:
    from turncoat.core.game import Game


def paint(game: "Game", view: State, seat: int | None) -> Scene:
    """With no seat, the hand on show is the deciding player's."""
    teller = cast(WinterNarrator, game.narrator)
    panels = [
        matters_panel(teller, view),
        hand_panel(teller, view, view.seat if seat is None else seat),
        colony_panel(teller, view),
        *(location_panel(teller, view, place) for place in range(1, PLACES)),
        *(player_panel(teller, view, other, seat) for other in range(view.players)),
    ]
    return Scene(teller.text(view, seat).splitlines()[-1], panels)
