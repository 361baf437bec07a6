"""The colours, glyphs and measures of the drawing."""

from turncoat.drawing.scene import SEAT_COLOURS, WHITE, Box, Panel, glyph

INK, FAINT = "#33291c", "#6b5b42"
PAPER, SHADE, EDGE = "#f4ead2", "#e5d7b5", "#c9b68b"
BLOOD, FIRE, EMBER, GOLD, STEEL = "#b8322a", "#e8622a", "#ffd257", "#d6a019", "#3b7bb5"
NIGHT, ASH = "#2c1d22", "#8a8580"

BOARD_WIDTH, SIDE_X, SIDE_WIDTH = 620, 630, 374
BOARD_HEIGHT, FOOT_Y, FOOT_HEIGHT = 526, 612, 72
TALLEST_SHEET, NARROW_SHEET = 146, 108
SMALLEST_TEXT = 11

FLAME = glyph(
    "0,-10 3,-5 4,-2 6,-5 8,1 7,6 3,10 -3,10 -7,6 -8,1 -5,-4 -4,-1 -2,-5",
    "0,0 3,4 3,7 0,9.5 -3,7 -3,4",
)
GEM = glyph("0,-10 8,0 0,10 -8,0")
TREE = glyph("0,-10 5,-3 3,-3 8,5 -8,5 -3,-3 -5,-3", "-1.3,5 1.3,5 1.3,9 -1.3,9")
PEAKS = glyph("-10,7 -2,-8 3,1 5,-3 10,7", "-2,-8 1,-2.6 -0.8,-3.6 -2.2,-1.8 -3.2,-3.8 -4.8,-2.8")
HOUSE = glyph("-7,0 7,0 7,8 1.8,8 1.8,3 -1.8,3 -1.8,8 -7,8", "-10,0.5 0,-8 10,0.5")
CASTLE = glyph(
    "-10,9 -10,-3 -8,-3 -8,-1 -6.5,-1 -6.5,-3 -4.5,-3 -4.5,1 -3,1 -3,-4 3,-4 3,1 4.5,1 4.5,-3 "
    "6.5,-3 6.5,-1 8,-1 8,-3 10,-3 10,9 2,9 2,5 0,3.5 -2,5 -2,9",
    "-4.2,-4 0,-10 4.2,-4",
)
SWORD = glyph(
    "9.5,-9.5 8.5,-5 -1.5,4.5 -4.5,1.5 5,-8.5|-7,-1 -5.5,-2.5 2.5,5.5 1,7"
    "|-4.6,3 -3,4.6 -7.5,9.5 -9.5,7.5"
)
BOOK = glyph("-10,-7 -4,-8 -0.6,-6 -0.6,8 -4,6 -10,7|10,-7 4,-8 0.6,-6 0.6,8 4,6 10,7")
CHEST = glyph("-9,-1.5 -9,-4 -6,-8 6,-8 9,-4 9,-1.5|-9,0 9,0 9,8 -9,8", "-2,-3 2,-3 2,3 -2,3")
CAVE = glyph("-10,8 -8,-2 -3,-8 3,-9 8,-2 10,8 4.5,8 4,2 0,-2 -4,2 -4.5,8")
DRAGON = glyph(
    "-10,-3.4 -8.2,-4.6 -7,-5.6 -5.6,-7.8 -5.8,-5.7 -4,-6.8 -4.8,-4.9 -3.9,-3.4 -3.8,-1.4 "
    "-2.6,0.2 0.5,0.6 3,2 4.8,4 6.8,4.6 8.2,3.6 8.4,2 7.4,2.1 9,-0.6 10,2.3 9.2,2.1 9,4.4 7.2,6.1 "
    "4.6,6.1 3,5.4 3.2,6.8 2.4,8.2 0,8.2 1.2,7.2 0.6,5.6 -2,5.2 -2.4,6.8 -3,8.2 -5.2,8.2 -4,7.1 "
    "-4.2,4.6 -5.8,2.4 -6.3,0 -6,-2.2 -7,-2.4 -9,-1.4 -7.8,-3 -9.6,-2.7"
    "|-2.2,1 -2.4,-3 0,-7.4 0,-9 1,-7.8 5,-8 9.6,-6.2 6.8,-5.6 7.6,-2.8 4.8,-3.4 4.8,-0.4 2.6,-1.2 "
    "1.6,2",
    "-7.6,-4.2 -6.4,-4.7 -6.7,-3.9|0.3,-6.9 6.8,-5.6 0.5,-6.6|0.3,-6.8 4.8,-3.4 0.2,-6.4"
    "|0.2,-6.6 2.6,-1.2 -0.1,-6.4",
)
REWARD_GLYPHS = (CAVE, BOOK, SWORD, CHEST)


def blank(name: str, width: float, height: float) -> Panel:
    """A panel whose place is still to be settled."""
    return Panel(name, 0, 0, width, height, INK)


def token(panel: Panel, x: float, y: float, radius: float, seat: int, name: str) -> Box:
    """A hero's piece, in the seat's colour."""
    disc = panel.disc(x, y, radius, SEAT_COLOURS[seat], WHITE, radius / 7)
    if (size := round(radius * 0.95)) >= SMALLEST_TEXT:
        panel.label(x, y, name[:2], size, WHITE, "middle", bold=True)
    return disc
