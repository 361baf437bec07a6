"""Users' networks and opponents, sound and faulty. The tests name them as `file.py:Class`."""

import os
import random

import torch
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn


class Plain(BaseFeaturesExtractor):
    def __init__(self, observation_space):
        super().__init__(observation_space, features_dim=32)
        self.layer = nn.Linear(observation_space.shape[0], 32)

    def forward(self, observations):
        return self.layer(observations).relu()


class Busy(Plain):
    """It has dropout, running statistics, an infinity, and weights that get no gradient."""

    def __init__(self, observation_space):
        super().__init__(observation_space)
        self.rest = nn.Sequential(nn.BatchNorm1d(32), nn.Dropout(0.1), nn.Linear(32, 32))
        self.register_buffer("floor", torch.tensor(-torch.inf))
        self.unused = nn.Linear(2, 2)

    def forward(self, observations):
        return self.rest(super().forward(observations)).maximum(self.floor)


class TooWide(Plain):
    def forward(self, observations):
        return super().forward(observations).repeat(1, 2)


class Squeezes(Plain):
    def forward(self, observations):
        return super().forward(observations).squeeze()


class Raises(Plain):
    def forward(self, observations):
        raise KeyError("no such seat")


class WrongInputs(Plain):
    def __init__(self, observation_space):
        super().__init__(observation_space)
        self.layer = nn.Linear(1000, 32)


class NeedsMore(Plain):
    def __init__(self, observation_space, width):
        super().__init__(observation_space)


class NotANumber(Plain):
    def forward(self, observations):
        return super().forward(observations) * torch.nan


class MixesRows(Plain):
    def forward(self, observations):
        return super().forward(observations - observations.mean(dim=0))


class BreaksBackward(Plain):
    def forward(self, observations):
        return self.layer(observations).sigmoid().add_(1)


class Exits(Plain):
    def forward(self, observations):
        os._exit(0)


class Wanders(Plain):
    def forward(self, observations):
        os.chdir(os.sep)
        return super().forward(observations)


class NoExtractor(nn.Module):
    pass


class Dice:
    def act(self, view):
        return random.choice(view.legal_actions)


class Reader:
    """It bets, and checks that it is shown its events."""

    def act(self, view):
        assert view.history
        return view.legal_actions[-1]


class WanderingBot(Reader):
    def act(self, view):
        os.chdir(os.sep)
        return super().act(view)


class ExitingBot:
    def act(self, view):
        os._exit(0)


class IllegalBot:
    def act(self, view):
        return 99
