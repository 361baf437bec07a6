"""A network of your own: attention over the seats of Dead of Winter.

    turncoat train dead-of-winter --role both --network examples/attention_network.py:SeatAttention
    turncoat eval dead-of-winter expert torch:runs/dead-of-winter-both

Every seat's record goes through the same layers, so what the network learns of one suspect holds
for all. The trainer adds the recipe's hidden layers and the heads.
"""

import torch
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

WIDTH, TABLE_WIDTH = 32, 128


class SeatAttention(BaseFeaturesExtractor):
    def __init__(self, observation_space, game):
        """A parameter called `game` gets the `Game`, which knows where each field is."""
        by_seat = {}
        for name, field in game.observation_fields.items():
            if name.startswith("seats["):
                columns = range(field.start, field.start + field.size)
                by_seat.setdefault(name.partition(".")[0], []).extend(columns)
        seat_columns = torch.tensor(list(by_seat.values()))
        seats, seat_size = seat_columns.shape

        super().__init__(observation_space, features_dim=TABLE_WIDTH + seats * WIDTH)
        self.register_buffer("seat_columns", seat_columns)
        self.table = nn.Sequential(nn.Linear(observation_space.shape[0], TABLE_WIDTH), nn.ReLU())
        self.seat = nn.Linear(seat_size, WIDTH)
        self.context = nn.Linear(TABLE_WIDTH, WIDTH)
        self.position = nn.Parameter(0.1 * torch.randn(seats, WIDTH))
        self.attention = nn.TransformerEncoderLayer(
            WIDTH, nhead=2, dim_feedforward=2 * WIDTH, dropout=0.0, batch_first=True
        )

    def forward(self, observations):
        table = self.table(observations)
        seats = self.seat(observations[:, self.seat_columns]) + self.position
        seats = self.attention(seats + self.context(table)[:, None])
        return torch.cat([table, seats.flatten(1)], dim=1)
