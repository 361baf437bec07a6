"""Recipes and policies that take no time."""

import numpy as np
import torch
from safetensors.numpy import load_file

from turncoat.core.engine import Role
from turncoat.training.league.seating import League
from turncoat.training.learner import Learner
from turncoat.training.recipe import Phase, Recipe
from turncoat.training.rollouts import Recording


def tiny(**changes):
    settings = {"steps": 2000, "games": 64, "batch_size": 128, "actor": [64], "critic": [64]}
    return Recipe(**(settings | changes))


def scrambled(game, role=Role.LOYAL, **changes):
    """A learner whose outputs are far from uniform."""
    torch.manual_seed(role)
    learner = Learner(game, role, tiny(actor=[128, 64], **changes))
    random = np.random.default_rng(role)
    for part in learner.parts.values():
        with torch.no_grad():
            part.module.weights[-1] *= 200
            mean, variance = random.random((2, len(part.module.mean)), np.float32) / 4
            part.module.mean[:] = torch.from_numpy(mean)
            part.module.gain[:] = torch.from_numpy((variance + 0.05) ** -0.5)
    return learner


def untrained(game, trust=None, **changes):
    phase = Phase(tiny(guided=trust is not None).model_copy(update={"trust": trust}), 0)
    return {role: scrambled(game, role, **changes).saved(phase) for role in Role}


def matches_of(game, role, recipe, learners, update=0, past=(), **guests):
    """The matches of a league, and the names of their players."""
    league, usual = League(game, role, recipe, **guests), np.zeros(game.observation_size, "u1")
    return league.matches(recipe, update, learners, Recording(usual, {}, {}), past), league.names


def weights(folder):
    return {k: v.tobytes() for k, v in load_file(folder / "checkpoint.safetensors").items()}


def stop_after(updates):
    return lambda scope, _: scope["self"].updates < updates
