"""Each game's observation and action tables: `GAME-observation` and `GAME-actions`."""

import functools
import itertools
import re

import turncoat
from docs.tables._markdown import markdown
from turncoat.core.registry import GAMES


def observation(name: str) -> str:
    game = turncoat.Game(name)
    groups: dict[str, list] = {}
    for field in game.observation_fields.values():
        groups.setdefault(re.sub(r"\[\d+\]", "[i]", field.name), []).append(field)
    rows = []
    for key, (first, *rest) in groups.items():
        size = f"{len(rest) + 1} of {first.size}" if rest else first.size
        rows.append((f"`{key}`", first.start, size, first.high, first.meaning))
    table = markdown(("Field", "First index", "Size", "High", "Meaning"), rows)
    return f"{game.observation_size} values. Each is a count divided by its high.\n\n{table}"


def actions(name: str) -> str:
    names = turncoat.Game(name).action_names
    rows = []
    for _, run in itertools.groupby(enumerate(names), lambda pair: re.split(r"[\W_]", pair[1])[0]):
        (start, first), *rest = run
        if rest:
            end, last = rest[-1]
            listed = (
                ", ".join(f"`{other}`" for _, other in rest) if len(rest) < 4 else f"... `{last}`"
            )
            rows.append((f"{start} to {end}", f"`{first}`, {listed}"))
        else:
            rows.append((start, f"`{first}`"))
    return f"{len(names)} actions.\n\n{markdown(('Numbers', 'Names'), rows)}"


TABLES = {
    f"{name}-{table.__name__}": functools.partial(table, name)
    for name in GAMES
    for table in (observation, actions)
}
