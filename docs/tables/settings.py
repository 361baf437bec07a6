"""Options, recipe settings and pack keys, from their schemas."""

import json
from functools import partial

from pydantic import BaseModel

from docs.tables._markdown import markdown
from turncoat.dead_of_winter.options import WinterOptions
from turncoat.dorasure.options import DorasureOptions
from turncoat.dorasure.pack import HeroEntry, QuestEntry
from turncoat.training.recipe import Recipe


def keys(schema: type[BaseModel]) -> str:
    rows = []
    for name, field in schema.model_json_schema()["properties"].items():
        if "description" in field:
            default = f"`{json.dumps(field['default'])}`" if "default" in field else "required"
            words = ", ".join(f"`{word}`" for word in field.get("enum", ()))
            meaning = f"{field['description']}: {words}" if words else field["description"]
            rows.append((f"`{name}`", default.replace("`null`", "none"), meaning))
    return markdown(("Key", "Default", "Meaning"), rows)


TABLES = {
    "dorasure-options": partial(keys, DorasureOptions),
    "dead-of-winter-options": partial(keys, WinterOptions),
    "hero-keys": partial(keys, HeroEntry),
    "quest-keys": partial(keys, QuestEntry),
    "recipe": partial(keys, Recipe),
}
