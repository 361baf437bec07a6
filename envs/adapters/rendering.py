"""The render modes that all environments share. Each shows one seat's view."""

from typing import Any

import numpy as np

from turncoat.core.spec import GameSpec
from turncoat.core.state import View
from turncoat.drawing.scene import HEIGHT, WHITE, WIDTH, Panel, Scene
from turncoat.errors import InputError, suggestion

MODES = ["ansi", "human", "rgb_array"]
METADATA: dict[str, Any] = {"render_modes": MODES, "render_fps": 4}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in MODES:
        raise InputError(f"there is no render mode {mode!r}; {suggestion(mode, MODES)}")
    return mode


def scene_of(game: GameSpec, record: Any, seat: int | None) -> Scene:
    """A state that is concealed for `seat`, or with no seat a whole one, as shapes."""
    if game.engine.painter:
        return game.engine.painter(game, record, seat)
    panel = Panel("Table", 0, 0, WIDTH, HEIGHT, WHITE)
    for number, line in enumerate(game.narrator.text(record, seat).splitlines()):
        panel.label(16, 24 + 20 * number, line, 15, room=WIDTH - 32)
    return Scene("", [panel])


def rgb_array(view: View) -> np.ndarray:
    """What a seat sees, as `HEIGHT` by `WIDTH` by 3 bytes."""
    from turncoat.drawing.image import rasterise

    return rasterise(scene_of(view.game, view.drawn_record(), view.seat))


def render(view: View, mode: str | None) -> Any:
    if mode == "rgb_array":
        return rgb_array(view)
    if mode == "human":
        print(view.text)
    return view.text if mode == "ansi" else None
