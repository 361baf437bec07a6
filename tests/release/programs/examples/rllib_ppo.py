"""RLlib's PPO through its PettingZoo wrapper, with one masked policy for every seat."""

import torch
from ray import tune
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv

import turncoat


class Masked(TorchRLModule, ValueFunctionAPI):
    def setup(self) -> None:
        self.body = torch.nn.Linear(self.observation_space["observation"].shape[0], 128)
        self.head = torch.nn.Linear(128, self.action_space.n + 1)

    def outputs(self, batch: dict) -> torch.Tensor:
        return self.head(self.body(batch[Columns.OBS]["observation"]).relu())

    def _forward(self, batch: dict, **_: object) -> dict:
        illegal = batch[Columns.OBS]["action_mask"] == 0
        return {Columns.ACTION_DIST_INPUTS: self.outputs(batch)[:, 1:].masked_fill(illegal, -1e9)}

    def compute_values(self, batch: dict, embeddings: object = None) -> torch.Tensor:
        return self.outputs(batch)[:, 0]


def train(game: str) -> None:
    tune.register_env(game, lambda _: PettingZooEnv(turncoat.aec_env(game)))
    algorithm = (
        PPOConfig()
        .environment(game)
        .env_runners(num_env_runners=0)
        .multi_agent(policies={"all"}, policy_mapping_fn=lambda *_, **__: "all")
        .rl_module(rl_module_spec=RLModuleSpec(Masked))
        .training(gamma=1.0, train_batch_size_per_learner=1000, num_epochs=2)
        .build_algo()
    )
    for _ in range(3):
        print(game, algorithm.train()["learners"]["all"]["total_loss"])
    algorithm.stop()


if __name__ == "__main__":
    train("dorasure")
    train("dead-of-winter")
