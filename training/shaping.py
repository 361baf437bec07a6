"""Potential-based shaping: a weighted sum of observation fields, whose rise is paid as reward."""

import re
from collections.abc import Mapping

import numpy as np

from turncoat.core.engine import Role
from turncoat.core.game import Game
from turncoat.errors import InputError, suggestion


def potential_weights(
    game: Game, shaping: Mapping[str, float], setting: str = "shaping"
) -> np.ndarray:
    """By role, the weight of each number of the observation.

    A key is a field's name. With no index it covers them all, as `seats.hand` does, and after
    `loyal.` or `traitor.` it holds for that role alone.
    """
    fields: dict[str, list[slice]] = {}
    for name, field in game.observation_fields.items():
        for key in {name.lower(), re.sub(r"\[\d+\]", "", name.lower())}:
            fields.setdefault(key, []).append(field.slice)
    weights = np.zeros((len(Role), game.observation_size), np.float32)
    for key, weight in shaping.items():
        first, _, rest = key.partition(".")
        for_one = key not in fields and first.upper() in Role.__members__
        name, roles = (rest, [Role[first.upper()]]) if for_one else (key, list(Role))
        if name not in fields:
            hint = suggestion(name, fields)
            raise InputError(f"{setting}: {game.name} has no field {name!r}; {hint}")
        for part in fields[name]:
            weights[roles, part] += weight
    return weights
