import torch
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from turncoat.training import Recipe, train


class Gated(BaseFeaturesExtractor):
    def __init__(self, observation_space):
        super().__init__(observation_space, features_dim=32)
        self.layer = torch.nn.Linear(observation_space.shape[0], 64)

    def forward(self, observations):
        return torch.nn.functional.glu(self.layer(observations))


recipe = Recipe(steps=300, games=8, actor=[], critic=[])
train("dorasure", "runs/gated", recipe=recipe, network=Gated, quiet=True)
