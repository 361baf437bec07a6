"""A drawing of the table as plain shapes, which the browser and `image.py` both show.

A scene is a frame of fixed size, divided into panels. It may offer other panels, which a narrow
screen stacks in order.
"""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

WIDTH, HEIGHT = 1008, 688
NARROW = 352
"""The width of a panel that is made for a phone."""
MARGIN, GAP = 4, 6
BACKDROP = "#14181f"
SEAT_COLOURS = ("#cf4439", "#2a76c9", "#a86d00", "#8d57c9", "#0e8474")
WHITE = "#ffffff"

Point = tuple[float, float]
Align = Literal["start", "middle", "end"]

_PIPS = ("", "4", "26", "246", "0268", "02468", "023568")
"""For each face of a die, its pips' places in a grid of three by three."""


class Box(NamedTuple):
    """A rectangle with round corners. A square whose radius is half its side is a disc."""

    x: float
    y: float
    width: float
    height: float
    radius: float
    fill: str | None
    stroke: str | None
    weight: float


class Path(NamedTuple):
    """A polygon if it has a fill, and otherwise an open line."""

    points: Sequence[Point]
    fill: str | None
    stroke: str | None
    weight: float


class Label(NamedTuple):
    """One line of text, centred vertically on `y`. In any font it must keep within `width`."""

    x: float
    y: float
    text: str
    size: float
    fill: str
    align: Align
    bold: bool
    width: float


class Spot(NamedTuple):
    """An area that explains itself in `tip`, and offers those of its `actions` that are legal."""

    outline: Box | Path
    tip: str
    actions: tuple[int, ...]


class Glyph(NamedTuple):
    """A small picture in a square from -10 to 10, as polygons in two tones."""

    body: Sequence[Sequence[Point]]
    details: Sequence[Sequence[Point]] = ()


@dataclass
class Panel:
    """One part of the table. Its shapes are placed from its own top left corner.

    A shape with neither fill nor stroke is not drawn, and serves as the outline of a `Spot`.
    """

    name: str
    x: float
    y: float
    width: float
    height: float
    ink: str
    shapes: list[Box | Path | Label] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)

    def background(self, fill: str, stroke: str | None = None) -> Box:
        return self.box(1, 1, self.width - 2, self.height - 2, fill, stroke, 2, radius=10)

    def finish(self, height: float, fill: str, tip: str = "", actions: Iterable[int] = ()) -> Self:
        """Settle the height, and put a background behind all that has been drawn."""
        self.height = height
        sheet = self.background(fill)
        self.shapes.insert(0, self.shapes.pop())
        if tip:
            self.spot(sheet, tip, actions)
            self.spots.insert(0, self.spots.pop())
        return self

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str | None,
        stroke: str | None = None,
        weight: float = 1,
        radius: float = 4,
    ) -> Box:
        radius = min(radius, width / 2, height / 2)
        box = Box(x, y, width, height, radius, fill, stroke, weight)
        if fill or stroke:
            self.shapes.append(box)
        return box

    def disc(
        self,
        x: float,
        y: float,
        radius: float,
        fill: str | None,
        stroke: str | None = None,
        weight: float = 1,
    ) -> Box:
        side = 2 * radius
        return self.box(x - radius, y - radius, side, side, fill, stroke, weight, radius)

    def path(
        self,
        points: Iterable[Point],
        fill: str | None,
        stroke: str | None = None,
        weight: float = 1,
    ) -> Path:
        rounded = [(round(x, 1), round(y, 1)) for x, y in points]
        path = Path(rounded, fill, stroke, weight)
        if fill or stroke:
            self.shapes.append(path)
        return path

    def glyph(
        self, glyph: Glyph, x: float, y: float, size: float, fill: str, detail: str = WHITE
    ) -> None:
        for polygons, colour in ((glyph.body, fill), (glyph.details, detail)):
            for points in polygons:
                self.path(((x + a * size / 20, y + b * size / 20) for a, b in points), colour)

    def label(
        self,
        x: float,
        y: float,
        text: object,
        size: float = 12,
        fill: str | None = None,
        align: Align = "start",
        bold: bool = False,
        room: float | None = None,
    ) -> None:
        """Write one line, cut short if it is wider than `room`."""
        line = str(text) if room is None else shortened(str(text), size, room, bold)
        width = round(text_width(line, size, bold), 1)
        self.shapes.append(Label(x, y, line, size, fill or self.ink, align, bold, width))

    def paragraph(
        self,
        x: float,
        y: float,
        text: str,
        room: float,
        lines: int,
        size: float = 12,
        fill: str | None = None,
        align: Align = "start",
        bold: bool = False,
    ) -> float:
        """Write at most `lines` lines from `y` down, and return where the next would go."""
        wrapped = wrap(text, size, room, bold)
        if lines < 1:
            return y
        if len(wrapped) > lines:
            wrapped[lines - 1 :] = [" ".join(wrapped[lines - 1 :])]
        for line in wrapped:
            self.label(x, y, line, size, fill, align, bold, room)
            y += size * 1.22
        return y

    def die(
        self, x: float, y: float, side: float, face: int, fill: str = WHITE, pips: str = BACKDROP
    ) -> Box:
        box = self.box(x, y, side, side, fill, pips, 1, side / 5)
        for place in _PIPS[face]:
            row, column = divmod(int(place), 3)
            self.disc(x + side * (column + 1) / 4, y + side * (row + 1) / 4, side / 11, pips)
        return box

    def spot(self, outline: Box | Path, tip: str, actions: Iterable[int] = ()) -> None:
        self.spots.append(Spot(outline, tip, tuple(map(int, actions))))


class Scene(NamedTuple):
    """The table at one moment.

    Attributes:
        caption: What is being decided.
        narrow: Draws the table again in panels that are `NARROW` wide.
    """

    caption: str
    panels: Sequence[Panel]
    narrow: Callable[[], Sequence[Panel]] | None = None


def stack(panels: Iterable[Panel], x: float, y: float) -> float:
    """Place panels one below another, and return where the next would go."""
    for panel in panels:
        panel.x, panel.y = x, y
        y += panel.height + GAP
    return y


def outline(corners: str) -> list[Point]:
    """A polygon from text such as `0,-9 9,9 -9,9`."""
    return [(float(x), float(y)) for x, y in (pair.split(",") for pair in corners.split())]


def glyph(body: str, details: str = "") -> Glyph:
    """A glyph from `outline`s with `|` between them."""
    tones = ([outline(part) for part in tone.split("|") if part] for tone in (body, details))
    return Glyph(*tones)


HEART = glyph("0,-5 2,-8 6,-9 9,-6 10,-2 7,3 0,10 -7,3 -10,-2 -9,-6 -6,-9 -2,-8")


@functools.lru_cache(maxsize=128)
def font(size: float) -> Any:
    from PIL import ImageFont

    return ImageFont.load_default(size)


@functools.lru_cache(maxsize=1024)
def _letter_width(letter: str) -> float:
    return float(font(100).getlength(letter)) / 100 if letter.isascii() else 1.0


def text_width(text: str, size: float, bold: bool = False) -> float:
    """A little more than Pillow needs, since a browser sets the text in a font of its own."""
    return sum(map(_letter_width, text)) * size * (1.09 if bold else 1.02)


def shortened(text: str, size: float, room: float, bold: bool = False) -> str:
    if text_width(text, size, bold) <= room:
        return text
    room -= text_width("...", size, bold)
    for length, letter in enumerate(text):
        room -= text_width(letter, size, bold)
        if room < 0:
            return text[:length].rstrip() + "..."
    return text


def wrap(text: str, size: float, room: float, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
