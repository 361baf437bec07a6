"""Pictures of a game, for `render_mode="rgb_array"`."""

from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageDraw

from turncoat.core.scene import BACKDROP, HEIGHT, WHITE, WIDTH, Box, Label, Panel, Path, Scene, font

if TYPE_CHECKING:
    from turncoat.core.game import Game
    from turncoat.core.state import View

# Pillow does not smooth the edges of shapes, so they are drawn larger and then reduced.
_ZOOM = 2
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_BASELINE = 0.35


def scene_of(game: "Game", record: Any, seat: int | None) -> Scene:
    """A state that is concealed for `seat`, or with no seat a whole one, as shapes."""
    if game.engine.painter:
        return game.engine.painter(game, record, seat)
    panel = Panel("Table", 0, 0, WIDTH, HEIGHT, WHITE)
    for number, line in enumerate(game.narrator.text(record, seat).splitlines()):
        panel.label(16, 24 + 20 * number, line, 15, room=WIDTH - 32)
    return Scene("", [panel])


def rgb_array(view: "View") -> np.ndarray:
    """What a seat sees, as `HEIGHT` by `WIDTH` by 3 bytes."""
    image = Image.new("RGB", (WIDTH * _ZOOM, HEIGHT * _ZOOM), BACKDROP)
    pen = ImageDraw.Draw(image)
    for panel in scene_of(view.game, view.record, view.seat).panels:
        for shape in panel.shapes:
            _draw(pen, panel, shape)
    return np.array(image.reduce(_ZOOM))


def _draw(pen: ImageDraw.ImageDraw, panel: Panel, shape: Box | Path | Label) -> None:
    def at(x: float, y: float) -> tuple[int, int]:
        return round((panel.x + x) * _ZOOM), round((panel.y + y) * _ZOOM)

    if isinstance(shape, Label):
        pen.text(
            at(shape.x, shape.y + _BASELINE * shape.size),
            shape.text,
            shape.fill,
            font(shape.size * _ZOOM),
            _ANCHORS[shape.align],
            stroke_width=shape.size / 22 if shape.bold else 0,
        )
        return
    weight = round(shape.weight * _ZOOM)
    if isinstance(shape, Box):
        corners = at(shape.x, shape.y), at(shape.x + shape.width, shape.y + shape.height)
        pen.rounded_rectangle(
            corners, round(shape.radius * _ZOOM), shape.fill, shape.stroke, weight
        )
        return
    points = [at(x, y) for x, y in shape.points]
    if shape.fill:
        pen.polygon(points, shape.fill)
        points += points[:2]
    if shape.stroke:
        pen.line(points, shape.stroke, weight, joint="curve")
