"""A game's options as the fields of the page's form."""

from typing import Any

from turncoat.core.game import Game
from turncoat.play.web.frames import Json

TITLES = {"dorasure": "DORASURE", "dead-of-winter": "Dead of Winter"}


def option_fields(game: Game) -> list[Json]:
    """Each option's choices, from its own declaration or else from the pack's entries."""
    fields = []
    choices: list[Any]
    for name, schema in game.engine.options.model_json_schema()["properties"].items():
        if "minimum" in schema:
            choices = list(range(schema["minimum"], schema["maximum"] + 1))
        elif schema.get("type") == "boolean":
            choices = [True, False]
        elif name == "objective":
            choices = [*game.pack.model_dump()["objectives"], "random"]
        else:
            choices = schema.get("enum") or list(getattr(game.pack, name))
        fields.append(
            {
                "name": name,
                "help": schema.get("description", ""),
                "default": schema["default"],
                "choices": choices,
                "per_seat": name == "heroes",
            }
        )
    return fields
