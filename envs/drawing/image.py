"""Scenes as pictures, for `render_mode="rgb_array"`."""

import numpy as np
from PIL import Image, ImageDraw

from turncoat.drawing.scene import (
    BACKDROP,
    HEIGHT,
    WIDTH,
    Box,
    Label,
    Panel,
    Path,
    Scene,
    font,
)

# Pillow does not smooth the edges of shapes, so they are drawn larger and then reduced.
_ZOOM = 2
_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_BASELINE = 0.35


def rasterise(scene: Scene) -> np.ndarray:
    """A scene as `HEIGHT` by `WIDTH` by 3 bytes."""
    image = Image.new("RGB", (WIDTH * _ZOOM, HEIGHT * _ZOOM), BACKDROP)
    pen = ImageDraw.Draw(image)
    for panel in scene.panels:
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
