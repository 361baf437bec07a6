"""Forced exploration: actions that are taken now and then, however unlikely the actor finds them.

A policy that never calls a groundless vote never learns how to answer one, and an opponent finds
that hole at once.
"""

import math
from collections.abc import Mapping

import numpy as np

from turncoat.core.game import Game
from turncoat.errors import InputError, suggestion

LEAST_LOG_PROB = math.log(1e-3)


def forced_chances(game: Game, explore: Mapping[str, float]) -> np.ndarray:
    """For each action. A key is its name, or the first word of a family that shares the chance."""
    families: dict[str, list[int]] = {}
    for action, name in enumerate(game.action_names):
        for key in {name.lower(), name.lower().partition(" ")[0]}:
            families.setdefault(key, []).append(action)
    chances = np.zeros(len(game.action_names), np.float32)
    for key, chance in explore.items():
        if key not in families:
            hint = suggestion(key, families)
            raise InputError(f"explore: {game.name} has no action {key!r}; {hint}")
        chances[families[key]] += chance / len(families[key])
    return chances


def needless(decisions: np.ndarray, advantages: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The decisions that would make a forced and very unlikely action less likely still.

    A forced action is learned from as if it had been drawn, so that a good one is found quickly.
    Without this floor, a bad one's logit would fall for ever. Other actions have none, since
    it would keep every blunder in play.
    """
    unlikely = (decisions["log_prob"] < LEAST_LOG_PROB) & (chances[decisions["action"]] > 0)
    return unlikely & (advantages < 0)
