"""TorchRL's PPO through its PettingZoo wrapper, with one masked policy for every seat."""

import torch
from tensordict.nn import TensorDictModule
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss, ValueEstimators

import turncoat

SEEN = ("player", "observation", "observation")


def train(game: str) -> None:
    table = turncoat.aec_env(game)
    env = PettingZooWrapper(table, use_mask=True, group_map={"player": table.possible_agents})
    size, actions = table.game.observation_size, len(table.game.action_names)
    actor = ProbabilisticActor(
        TensorDictModule(MLP(size, actions, num_cells=[128]), [SEEN], [("player", "logits")]),
        in_keys={"logits": ("player", "logits"), "mask": ("player", "action_mask")},
        out_keys=[env.action_key],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(MLP(size, 1, num_cells=[128]), [SEEN], [("player", "state_value")])
    ppo = ClipPPOLoss(actor, critic)
    ppo.set_keys(
        **{name: ("player", name) for name in ("action", "reward", "done", "terminated")},
        value=("player", "state_value"),
    )
    ppo.make_value_estimator(ValueEstimators.GAE, gamma=1.0, lmbda=0.95)
    optimiser = torch.optim.Adam(ppo.parameters())
    for _ in range(3):
        with torch.no_grad():
            steps = env.rollout(300, actor, break_when_any_done=False)
        losses = ppo(steps)
        loss = losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        print(game, loss.item())


if __name__ == "__main__":
    train("dorasure")
    train("dead-of-winter")
