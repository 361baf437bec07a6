import torch
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor


class Mine(BaseFeaturesExtractor):
    def __init__(self, observation_space):
        super().__init__(observation_space, features_dim=16)
        self.layer = torch.nn.Linear(observation_space.shape[0], 16)

    def forward(self, observations):
        return self.layer(observations).tanh()
