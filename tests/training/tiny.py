"""Recipes and policies that take no time."""

import numpy as np
import torch

from turncoat.core.engine import Role
from turncoat.training.learner import Learner
from turncoat.training.networks.weights import Weights
from turncoat.training.recipe import Recipe


def tiny(**changes):
    settings = {"steps": 2000, "games": 64, "batch_size": 128, "actor": [64], "critic": [64]}
    return Recipe(**(settings | changes))


def scrambled(game, seed=0):
    """A learner whose outputs are far from uniform."""
    torch.manual_seed(seed)
    learner = Learner(game, tiny(actor=[128, 64]))
    random = np.random.default_rng(seed)
    for tower in (learner.actor, learner.critic):
        layers = tower.weights.layers()
        layers[-1].weights[:] *= 200
        tower.weights.numbers[:] = Weights.of(layers).numbers
        tower.standardise(*random.random((2, game.observation_size), np.float32) / 4)
    return learner


def dense(observations):
    matrix = np.tile(observations.base, (len(observations.starts), 1))
    for row, start, end in zip(matrix, observations.starts, observations.ends, strict=True):
        row[observations.terms["column"][start:end]] += observations.terms["value"][start:end]
    return matrix


def untrained(game, trust=None):
    return {role: scrambled(game, role).frozen(trust) for role in Role}
