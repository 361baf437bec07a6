"""The table as shapes: the gauge, the map or the battle, the heroes' sheets and the dice."""

from typing import TYPE_CHECKING, cast

from turncoat.dorasure.picture.dragon import battle_panel, gauge_panel, rewards_panel
from turncoat.dorasure.picture.heroes import dice_panel, sheet_panel
from turncoat.dorasure.picture.map import map_panel
from turncoat.dorasure.state import State
from turncoat.dorasure.text.narrator import DorasureNarrator
from turncoat.drawing.scene import Scene

if TYPE_CHECKING:
    from turncoat.core.game import Game


def paint(game: "Game", view: State, seat: int | None) -> Scene:
    words = cast(DorasureNarrator, game.narrator)
    caption = words.text(view, seat).splitlines()[-1]
    panels = [
        gauge_panel(words, view),
        (battle_panel if view.battle else map_panel)(words, view),
        dice_panel(words, view, caption),
        *(sheet_panel(words, view, other, other == seat) for other in range(view.players)),
        rewards_panel(words, view),
    ]
    return Scene(caption, panels)
