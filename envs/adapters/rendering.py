"""The render modes that all environments share. Each shows one seat's view."""

from typing import Any

from turncoat.core.errors import InputError, suggestion
from turncoat.core.state import View

MODES = ["ansi", "human", "rgb_array"]
METADATA: dict[str, Any] = {"render_modes": MODES, "render_fps": 4}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in MODES:
        raise InputError(f"there is no render mode {mode!r}; {suggestion(mode, MODES)}")
    return mode


def render(view: View, mode: str | None) -> Any:
    if mode == "rgb_array":
        from turncoat.core.picture import rgb_array

        return rgb_array(view)
    if mode == "human":
        print(view.text)
    return view.text if mode == "ansi" else None
