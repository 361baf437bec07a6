"""A game's options as the fields of the page's form."""

import random
from collections.abc import Mapping
from typing import Any

from turncoat.core.game import Game
from turncoat.core.guide import guide_of
from turncoat.errors import InputError
from turncoat.files.schema import validate
from turncoat.play.web.frames import Json

MOST_CHOICES = 30


def configured(base: Game, options: Mapping[str, Any]) -> Game:
    # `Game` takes a path as `content`, which is not among the engine's own options.
    validate(base.engine.options, options, f"{base.name} options")
    return base.with_options(**options) if options else base


def settled(base: Game, options: Mapping[str, Any]) -> tuple[Game, Json, list[str]]:
    """The game that the latest choices make, the choices kept, and why the others were dropped.

    `options` are in the order in which they were chosen.
    """
    game, notes = base, []
    kept: Json = {}
    for name, value in reversed(list(options.items())):
        try:
            game = configured(base, {name: value, **kept})
            kept = {name: value, **kept}
        except InputError as error:
            reason = str(error).removeprefix(f"{base.name} options: ").partition(";")[0]
            notes.append(f"{name.capitalize()} went back to its default: {reason}.")
    if idle := guide_of(game.narrator).idle_options().keys() & kept.keys():
        kept = {name: value for name, value in kept.items() if name not in idle}
        game = configured(base, kept)
    return game, kept, notes


def option_fields(game: Game) -> list[Json]:
    """Each option, with its value in this game. One with no `choices` is typed."""
    guide, fields = guide_of(game.narrator), []
    for name, schema in _schemas(game).items():
        meanings = guide.choices(name)
        choices = _choices(schema) or list(meanings)
        fields.append(
            {
                "name": name,
                "help": schema.get("description", ""),
                "default": schema.get("default"),
                "value": game.options[name],
                "choices": choices,
                "meanings": [meanings.get(choice, "") for choice in choices],
                "idle": guide.idle_options().get(name, ""),
                "per_seat": schema.get("type") == "array" and bool(choices),
            }
        )
    return fields


def filled(base: Game, options: Mapping[str, Any], seed: int) -> Json:
    """The options, with each seat that was left blank in a per-seat one drawn by the seed."""
    whole = dict(options)
    for name, named in options.items():
        if isinstance(named, list) and None in named:
            free = [
                choice for choice in guide_of(base.narrator).choices(name) if choice not in named
            ]
            random.Random(seed).shuffle(free)
            whole[name] = [free.pop() if free and choice is None else choice for choice in named]
    return whole


def _schemas(game: Game) -> dict[str, Json]:
    """Each option's JSON schema, with references followed and `None` set aside."""
    whole = game.engine.options.model_json_schema()
    schemas = {}
    for name, schema in whole["properties"].items():
        kind = schema.get("anyOf", [schema])[0]
        if "$ref" in kind:
            kind = whole["$defs"][kind["$ref"].rpartition("/")[2]]
        schemas[name] = kind | schema
    return schemas


def _choices(schema: Json) -> list[Any]:
    if "enum" in schema or "const" in schema:
        return list(schema.get("enum") or [schema["const"]])
    if schema.get("type") == "boolean":
        return [True, False]
    if schema.get("type") == "integer" and {"minimum", "maximum"} <= schema.keys():
        least, most = schema["minimum"], schema["maximum"]
        return list(range(least, most + 1)) if most - least < MOST_CHOICES else []
    return []
