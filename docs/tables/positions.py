"""What `State.edited` takes in each game: `GAME-position`."""

from functools import partial

from pydantic import BaseModel

from docs.tables._markdown import markdown
from turncoat.dead_of_winter.position import Changes as WinterChanges
from turncoat.dorasure.position import Changes as DorasureChanges


def changes(schema: type[BaseModel]) -> str:
    rows = [(f"`{name}`", field.description) for name, field in schema.model_fields.items()]
    return markdown(("Key", "Sets"), rows)


TABLES = {
    "dead-of-winter-position": partial(changes, WinterChanges),
    "dorasure-position": partial(changes, DorasureChanges),
}
