"""The table as shapes: the gauge, the map or the battle, the heroes' sheets and the dice."""

from typing import TYPE_CHECKING, cast

from turncoat.dorasure.picture import art
from turncoat.dorasure.picture.dragon import battle_panel, gauge_panel, rewards_panel
from turncoat.dorasure.picture.heroes import dice_panel, sheet_panel
from turncoat.dorasure.picture.map import map_panel
from turncoat.dorasure.state import State
from turncoat.dorasure.text.narrator import DorasureNarrator
from turncoat.drawing.scene import GAP, MARGIN, NARROW, Panel, Scene, stack

if TYPE_CHECKING:
    from turncoat.core.game import Game


def paint(game: "Game", view: State, seat: int | None) -> Scene:
    words = cast(DorasureNarrator, game.narrator)
    return Scene(words.question(view), _wide(words, view, seat), lambda: _narrow(words, view, seat))


def _wide(words: DorasureNarrator, view: State, seat: int | None) -> list[Panel]:
    board = [
        gauge_panel(words, view, art.BOARD_WIDTH),
        (battle_panel if view.battle else map_panel)(words, view, False),
        dice_panel(view, words.question(view), art.BOARD_WIDTH),
    ]
    height = min((art.FOOT_Y - MARGIN) / view.players - GAP, art.TALLEST_SHEET)
    sheets = [
        sheet_panel(words, view, other, other == seat, art.SIDE_WIDTH, height)
        for other in range(view.players)
    ]
    rewards = rewards_panel(words, view, art.SIDE_WIDTH)
    stack(board, MARGIN, MARGIN)
    stack(sheets, art.SIDE_X, MARGIN)
    stack([rewards], art.SIDE_X, art.FOOT_Y)
    return [*board, *sheets, rewards]


def _narrow(words: DorasureNarrator, view: State, seat: int | None) -> list[Panel]:
    dice = dice_panel(view, "", NARROW)
    sheets = [
        sheet_panel(words, view, other, other == seat, NARROW, art.NARROW_SHEET)
        for other in sorted(range(view.players), key=lambda other: other != seat)
    ]
    rest = [rewards_panel(words, view, NARROW), *[dice] * bool(dice.spots)]
    if view.battle:
        return [battle_panel(words, view, True), *sheets, *rest]
    return [map_panel(words, view, True), gauge_panel(words, view, NARROW), *sheets, *rest]
