"""A whole network of your own, whose head shares its weights among survivors.

    turncoat train dead-of-winter --role traitor --network examples/survivor_head.py:SurvivorHead
    turncoat eval dead-of-winter veteran torch:runs/dead-of-winter-traitor --role traitor

`move 0` and `move 3` are the same deed for different survivors. A plain last layer learns each by
itself. Here every survivor goes through the same layers, which give a score for each deed.
"""

import torch
from torch import nn

from turncoat.training import ActorCritic


class SurvivorHead(ActorCritic):
    def __init__(self, game, width=128):
        super().__init__(game)
        targets = {
            action: target
            for action, target in enumerate(game.action_targets)
            if target and target.kind == "survivor"
        }
        deed_of = {action: game.action_names[action].split()[0] for action in targets}
        survivors = list(dict.fromkeys(target.indices for target in targets.values()))
        deeds = list(dict.fromkeys(deed_of.values()))
        scores = [
            survivors.index(target.indices) * len(deeds) + deeds.index(deed_of[action])
            for action, target in targets.items()
        ]
        self.register_buffer("columns", torch.tensor(survivors))
        self.register_buffer("actions", torch.tensor(list(targets)))
        self.register_buffer("scores", torch.tensor(scores))

        self.table = nn.Sequential(
            nn.Linear(game.observation_size, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.survivor, self.context = nn.Linear(len(survivors[0]), 32), nn.Linear(width, 32)
        self.deeds = nn.Linear(32, len(deeds))
        self.logits, self.value = nn.Linear(width, len(game.action_names)), nn.Linear(width, 1)

    def forward(self, observations, action_masks):
        table = self.table(observations)
        each = self.survivor(observations[:, self.columns]) + self.context(table)[:, None]
        scores = self.deeds(each.relu()).flatten(1)[:, self.scores]
        logits = self.logits(table).index_copy(1, self.actions, scores)
        return logits, self.value(table)[:, 0]
