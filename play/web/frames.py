"""One moment of a game as the page receives it."""

from typing import Any

from turncoat.adapters.rendering import scene_of
from turncoat.adapters.text import moves
from turncoat.core.engine import Role
from turncoat.core.state import State
from turncoat.drawing.scene import HEIGHT, WIDTH, Box, Label, Panel, Path
from turncoat.evaluation.summaries import summary_of

Json = dict[str, Any]


def frame(state: State, seat: int | None) -> Json:
    """What a seat may know, or with no seat the whole truth. The end shows roles and results."""
    view = state.view(seat)
    scene = scene_of(state.game, state.record if seat is None else view.record, seat)
    legal = moves(view)
    return {
        "seat": seat,
        "deciding": None if state.done else state.seat,
        "caption": scene.caption,
        "size": [WIDTH, HEIGHT],
        "panels": [_panel(panel, legal) for panel in scene.panels],
        "text": state.game.narrator.text(state.record, None) if seat is None else view.text,
        "moves": [{"action": action, "text": text} for action, text in legal.items()],
        "ending": _ending(state) if state.done else None,
    }


def _ending(state: State) -> Json:
    return {
        "outcome": state.game.engine.outcomes[summary_of(state)[0]],
        "rewards": state.rewards(),
        "traitors": [role == Role.TRAITOR for role in state.roles()],
    }


def _panel(panel: Panel, legal: dict[int, str]) -> Json:
    return {
        "name": panel.name,
        "place": [panel.x, panel.y, panel.width, panel.height],
        "shapes": [_shape(shape) for shape in panel.shapes],
        "spots": [
            {
                "outline": _shape(spot.outline),
                "tip": spot.tip,
                "actions": [action for action in spot.actions if action in legal],
            }
            for spot in panel.spots
        ],
    }


def _shape(shape: Box | Path | Label) -> list[Any]:
    rounded = (round(value, 1) if isinstance(value, float) else value for value in shape)
    return [type(shape).__name__.lower(), *rounded]
