"""Users' networks and opponents, sound and faulty. The tests name them as `file.py:Class`."""

import os
import random

import torch
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

from turncoat.training import ActorCritic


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


class Lazy(BaseFeaturesExtractor):
    """It takes an argument, learns its inputs' number late, and has a sparse gradient."""

    def __init__(self, observation_space, width):
        super().__init__(observation_space, features_dim=width)
        self.layer, self.table = nn.LazyLinear(width), nn.Embedding(2, width, sparse=True)

    def forward(self, observations):
        return self.layer(observations) + self.table(observations[:, 0].long())


class Whole(ActorCritic):
    def __init__(self, game, width=32):
        super().__init__(game)
        self.trunk = nn.Linear(game.observation_size, width)
        self.policy, self.value = nn.Linear(width, len(game.action_names)), nn.Linear(width, 1)

    def forward(self, observations, action_masks):
        hidden = self.trunk(observations).tanh()
        logits = self.policy(hidden).masked_fill(~action_masks, -torch.inf)
        return logits, self.value(hidden)[:, 0], hidden


class Suspects(Whole):
    """A loss of its own teaches it whether its seat is a traitor's."""

    def __init__(self, game):
        super().__init__(game)
        self.guess = nn.Linear(32, 1)

    def loss(self, outputs, batch):
        return nn.functional.mse_loss(self.guess(outputs[2])[:, 0], batch.traitors[:, 1])


class Remembers(ActorCritic):
    memory_size = 48

    def __init__(self, game):
        super().__init__(game)
        self.tokens, self.gru = nn.Embedding(self.vocabulary, 32), nn.GRU(32, self.memory_size)
        self.head = nn.Linear(self.memory_size, len(game.action_names) + 1)
        self.gru.bias_hh_l0.data[48:96] += torch.linspace(0, 5, 48)

    def remember(self, events, memory):
        return self.gru(self.tokens(events).sum(dim=2) / 3, memory[None])[0]

    def forward(self, observations, action_masks, memory):
        outputs = self.head(memory)
        return outputs[:, :-1], outputs[:, -1]


class Foresees(Remembers):
    def remember(self, events, memory):
        return super().remember(events.flip(0), memory).flip(0)


class ValuesInAColumn(Whole):
    def forward(self, observations, action_masks):
        logits, values, _ = super().forward(observations, action_masks)
        return logits, values[:, None]


class TooFewLogits(Whole):
    def forward(self, observations, action_masks):
        logits, values, _ = super().forward(observations, action_masks)
        return logits[:, 1:], values


class OnlyLogits(Whole):
    def forward(self, observations, action_masks):
        return super().forward(observations, action_masks)[0]


class WholeMixesRows(Whole):
    def forward(self, observations, action_masks):
        return super().forward(observations - observations.mean(dim=0), action_masks)


class LossForEachRow(Whole):
    def loss(self, outputs, batch):
        return outputs[1]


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
