"""Recipes and policies that take no time."""

import numpy as np
import torch
from safetensors.numpy import load_file

from turncoat.core.engine import Role
from turncoat.training.learner import Learner
from turncoat.training.recipe import Recipe


def tiny(**changes):
    settings = {"steps": 2000, "games": 64, "batch_size": 128, "actor": [64], "critic": [64]}
    return Recipe(**(settings | changes))


def scrambled(game, seed=0, **changes):
    """A learner whose outputs are far from uniform."""
    torch.manual_seed(seed)
    learner = Learner(game, tiny(actor=[128, 64], **changes))
    random = np.random.default_rng(seed)
    for tower in (learner.actor, learner.critic):
        weights = tower.weights()
        weights[max(name for name in weights if name.startswith("weights."))] *= 200
        mean, variance = random.random((2, len(weights["mean"])), np.float32) / 4
        tower.restore(weights | {"mean": mean, "gain": (variance + 0.05) ** -0.5})
    return learner


def untrained(game, trust=None, **changes):
    return {role: scrambled(game, role, **changes).frozen(trust) for role in Role}


def weights(folder):
    return {k: v.tobytes() for k, v in load_file(folder / "checkpoint.safetensors").items()}


def stop_after(updates):
    return lambda scope, _: scope["self"].updates < updates
