"""One moment of a game as the page receives it."""

from collections.abc import Sequence
from typing import Any

from turncoat.adapters.rendering import scene_of
from turncoat.adapters.text import moves
from turncoat.core.engine import Role
from turncoat.core.guide import Objective, guide_of
from turncoat.core.state import State, View
from turncoat.drawing.scene import HEIGHT, WIDTH, Box, Label, Panel, Path
from turncoat.evaluation.summaries import summary_of
from turncoat.play.debrief import losses, misdeeds, result, verdicts
from turncoat.play.session import stages

Json = dict[str, Any]


def frame(state: State, seat: int | None, narrow: bool = False) -> Json:
    """What a seat may know, or with no seat the whole truth. The end shows roles and results."""
    game, view = state.game, state.view(seat)
    record, guide = state.record if seat is None else view.record, guide_of(game.narrator)
    scene, legal = scene_of(game, record, seat), moves(view)
    shortcuts = [] if seat is None else _shortcuts(state, legal)
    panels = scene.narrow() if narrow and scene.narrow else scene.panels
    return {
        "seat": seat,
        "deciding": None if state.done else state.seat,
        "caption": scene.caption or ("" if state.done else f"Player {state.seat} decides."),
        "size": [WIDTH, HEIGHT],
        "narrow": narrow,
        "panels": [_panel(panel, legal, shortcuts) for panel in panels],
        "text": game.narrator.text(state.record, None) if seat is None else view.text,
        "traitor": state.roles()[view.seat] == Role.TRAITOR,
        "objectives": [_objective(each) for each in guide.objectives(record, view.seat)],
        "to_do": [check._asdict() for check in guide.to_do(record, view.seat)],
        "status": guide.status(record, view.seat),
        "moves": _moves(view),
        "ending": _ending(state) if state.done else None,
    }


def misdeeds_of(states: Sequence[State]) -> list[Json]:
    return [moment._asdict() for moment in misdeeds(states)]


def _moves(view: View) -> list[Json]:
    label = guide_of(view.game.narrator).label
    return [
        {"action": action, "text": text, "label": label(view.record, action)._asdict()}
        for action, text in moves(view).items()
    ]


def _shortcuts(state: State, legal: dict[int, str]) -> list[Json]:
    """Moves of two actions: `action` asks which, and `then` answers."""
    return [
        move | {"action": action, "then": move["action"]}
        for action in guide_of(state.game.narrator).shortcuts
        if action in legal
        for move in _moves(stages(state, action, 1 << state.seat)[0].state.view())
    ]


def _ending(state: State) -> Json:
    """`shared` are the objectives that every seat has, and `objectives` each seat's others."""
    guide, seats = guide_of(state.game.narrator), range(state.game.players)
    objectives = [guide.objectives(state.record, seat) for seat in seats]
    shared = [each for each in objectives[0] if all(each in own for own in objectives)]
    return {
        "outcome": state.game.engine.outcomes[summary_of(state)[0]],
        "rewards": state.rewards(),
        "traitors": [role == Role.TRAITOR for role in state.roles()],
        "results": [result(reward) for reward in state.rewards()],
        "verdicts": verdicts(state),
        "losses": losses(state),
        "shared": [_objective(each) for each in shared],
        "objectives": [[_objective(o) for o in own if o not in shared] for own in objectives],
    }


def _objective(objective: Objective) -> Json:
    return objective._asdict() | {"checks": [check._asdict() for check in objective.checks]}


def _panel(panel: Panel, legal: dict[int, str], shortcuts: list[Json]) -> Json:
    return {
        "name": panel.name,
        "place": [panel.x, panel.y, panel.width, panel.height],
        "shapes": [_shape(shape) for shape in panel.shapes],
        "spots": [
            {
                "outline": _shape(spot.outline),
                "tip": spot.tip,
                "actions": [action for action in spot.actions if action in legal],
                "shortcuts": [move for move in shortcuts if move["then"] in spot.actions],
            }
            for spot in panel.spots
        ],
    }


def _shape(shape: Box | Path | Label) -> list[Any]:
    rounded = (round(value, 1) if isinstance(value, float) else value for value in shape)
    return [type(shape).__name__.lower(), *rounded]
