"""The colours, glyphs and measures of the drawing."""

import math
from collections.abc import Iterator

from turncoat.drawing.scene import GAP, Panel, glyph

INK, FAINT = "#1f2a35", "#516170"
SNOW, SHADE, EDGE = "#eef3f7", "#dae3eb", "#b4c2ce"
BLOOD, ROT, TIMBER, ICE, AMBER = "#b8322a", "#4f7a43", "#96652f", "#9fe0ff", "#c98a12"

BOARD_WIDTH, SIDE_X, SIDE_WIDTH = 620, 630, 374
LOCATION_WIDTH = (BOARD_WIDTH - 2 * GAP) / 3
HAND_HEIGHT, TALLEST_PLAYER = 181, 118

ZOMBIE = glyph(
    "-8,-4 -6,-8 0,-10 6,-8 8,-4 8,2 5,4 5,9 -5,9 -5,4 -8,2",
    "-5.5,-4 -1.5,-3 -2,0.5 -5.5,0|5.5,-4 1.5,-3 2,0.5 5.5,0|-3,5 3,5 3,6.5 -3,6.5",
)
BARRICADE = glyph("-10,-6 -7,-9 10,6 7,9|10,-6 7,-9 -10,6 -7,9|-10,-1.8 10,-1.8 10,1.8 -10,1.8")
NOISE = glyph("-9,-3 -5,-3 1,-8 1,8 -5,3 -9,3|4,-4 6,-5 8,0 6,5 4,4 5.5,0")
PERSON = glyph("-3,-10 3,-10 4,-6 2,-3 -2,-3 -4,-6|-4,-2 4,-2 7,10 -7,10")

# By `Symbol`.
SYMBOL_COLOURS = ("#5c6672", "#c2571a", "#7a55b3", "#3f8f47", "#c4384f", "#8a6a2a", "#2277a8")
SYMBOL_GLYPHS = (
    glyph("-10,-6 10,-6 10,-1 0,-1 -1,2 -4,2 -5,8 -10,8 -8,-1 -10,-2"),
    glyph("0,-10 6,0 7,4 4,9 -4,9 -7,4 -6,0"),
    glyph("-10,-7 -1,-6 -1,8 -10,7|10,-7 1,-6 1,8 10,7"),
    glyph("-7,-9 7,-9 7,-6 -7,-6|-7,-4.5 7,-4.5 7,4.5 -7,4.5|-7,6 7,6 7,9 -7,9"),
    glyph("-3,-9 3,-9 3,-3 9,-3 9,3 3,3 3,9 -3,9 -3,3 -9,3 -9,-3 -3,-3"),
    glyph("-9,-9 6,-9 10,-4 6,-5 2,-3 -9,-3|-4,-3 0,-3 0,10 -4,10"),
    PERSON,
)


def blank(name: str, width: float) -> Panel:
    """A panel whose height and place are still to be settled."""
    return Panel(name, 0, 0, width, 0, INK)


def grid(
    count: int, left: float, top: float, width: float, height: float, cell: tuple[float, float]
) -> Iterator[tuple[float, float, float]]:
    """The corners of `count` cells in rows, and how far they have to shrink to fit."""
    zoom = 1.0
    while (width // (cell[0] * zoom)) * (height // (cell[1] * zoom)) < count:
        zoom *= 0.95
    across = math.floor(width / (cell[0] * zoom))
    for number in range(count):
        row, column = divmod(number, across)
        yield left + column * cell[0] * zoom, top + row * cell[1] * zoom, zoom
