"""Self-play PPO with a central critic, in one file, in the manner of CleanRL.

    python examples/cleanrl_ppo.py --env-id turncoat/Kuhn-v0 --register tests/kuhn.py
    python examples/cleanrl_ppo.py --env-id turncoat/DeadOfWinter-v2 --num-steps 32

One actor plays every seat from that seat's observation. The critic sees the true state and gives
every seat's value, so advantages follow a game through all the seats' turns.
"""

import argparse
import copy
import importlib
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import gymnasium
import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical, kl_divergence

import turncoat
from turncoat.evaluation import evaluate, print_results


@dataclass
class Args:
    env_id: str = "turncoat/DeadOfWinter-v2"
    seed: int = 0
    total_steps: int = 600_000
    num_envs: int = 512
    num_steps: int = 4
    hidden: int = 64
    learning_rate: float = 4e-3
    gae_lambda: float = 0.95
    update_epochs: int = 1
    num_minibatches: int = 4
    clip_coef: float = 0.2
    # Plain self-play circles around a mixed equilibrium. An entropy bonus that fades, and a KL
    # penalty towards a recent copy of the policy (the magnet), damp the circling.
    ent_coef: float = 0.04
    final_ent_coef: float = 0.005
    magnet_coef: float = 0.04
    magnet_every: int = 16
    max_grad_norm: float = 0.5
    eval_games: int = 1000


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    layers = nn.Linear(inputs, hidden), nn.Linear(hidden, hidden), nn.Linear(hidden, outputs)
    for layer, gain in zip(layers, (2**0.5, 2**0.5, 0.01), strict=True):
        nn.init.orthogonal_(layer.weight, gain)
        nn.init.zeros_(layer.bias)
    return nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])


class Agent(nn.Module):
    def __init__(self, game: turncoat.Game, hidden: int) -> None:
        super().__init__()
        self.game, self.players = game, game.players
        self.actor = mlp(game.observation_size, hidden, len(game.action_names))
        self.critic = mlp(game.state_size, hidden, game.players)

    def policy(self, observations, masks) -> Categorical:
        logits = self.actor(torch.as_tensor(observations))
        return Categorical(logits=logits.masked_fill(torch.as_tensor(masks) == 0, -1e9))

    def values(self, states, seats) -> torch.Tensor:
        """By game and seat. The critic counts seats clockwise from the deciding one."""
        clockwise = (torch.arange(self.players) - torch.as_tensor(seats)[:, None]) % self.players
        return self.critic(torch.as_tensor(states)).gather(1, clockwise)

    @torch.no_grad()
    def act_batch(self, views) -> torch.Tensor:
        """This method makes the agent a bot, for `evaluate` or for an environment's `others`."""
        return self.policy(views.observations, views.action_masks).sample()


def train(args: Args) -> Agent:
    torch.manual_seed(args.seed)
    # With a same-step reset, every row of every step is a decision with a legal action.
    envs = gymnasium.make_vec(
        args.env_id, args.num_envs, seat="all", autoreset_mode="SameStep", extras=["state"]
    )
    game = envs.unwrapped.game
    agent = Agent(game, args.hidden)
    # Momentum would feed the circling.
    optimizer = torch.optim.Adam(agent.parameters(), args.learning_rate, (0.0, 0.999), eps=1e-5)
    iterations = max(args.total_steps // (args.num_envs * args.num_steps), 1)
    observation, info = envs.reset(seed=args.seed)
    results = []

    for iteration in range(iterations):
        left = 1 - iteration / iterations
        optimizer.param_groups[0]["lr"] = left * args.learning_rate
        ent_coef = args.final_ent_coef + left * (args.ent_coef - args.final_ent_coef)
        if iteration % args.magnet_every == 0:
            magnet = copy.deepcopy(agent).requires_grad_(False)

        # Play. `rewards` and `values` have a column for each seat.
        steps = []
        for _ in range(args.num_steps):
            seen = observation, info["action_mask"], info["state"], info["seat"]
            with torch.no_grad():
                policy, value = agent.policy(*seen[:2]), agent.values(*seen[2:])
                action = policy.sample()
            observation, _, done, _, info = envs.step(action.numpy())
            reward = np.zeros((args.num_envs, game.players), np.float32)
            if done.any():
                reward[done] = info["final_info"]["rewards"][done]
                results.append(reward[done])
            steps.append((*seen, action, policy.log_prob(action), value, reward, done))
        *rollout, values, rewards, dones = (
            torch.stack([torch.as_tensor(part) for part in column])
            for column in zip(*steps, strict=True)
        )

        # Generalised advantage estimation. Games are finite, so nothing is discounted.
        advantages, ahead = torch.zeros_like(values), 0
        with torch.no_grad():
            next_value = agent.values(info["state"], info["seat"])
        for t in reversed(range(args.num_steps)):
            going = ~dones[t, :, None]
            delta = rewards[t] + going * next_value - values[t]
            advantages[t] = ahead = delta + going * args.gae_lambda * ahead
            next_value = values[t]
        batch = [part.flatten(0, 1) for part in (*rollout, advantages, advantages + values)]

        # Learn. The actor learns from the deciding seat's advantage, the critic from every seat's.
        for _ in range(args.update_epochs):
            for rows in torch.randperm(len(batch[0])).chunk(args.num_minibatches):
                observations, masks, states, seats, actions, log_probs, gains, returns = (
                    part[rows] for part in batch
                )
                policy, gain = agent.policy(observations, masks), gains.gather(1, seats[:, None])
                ratio = (policy.log_prob(actions) - log_probs).exp()[:, None]
                clipped = ratio.clamp(1 - args.clip_coef, 1 + args.clip_coef)
                policy_loss = -torch.min(ratio * gain, clipped * gain).mean()
                value_loss = 0.5 * (agent.values(states, seats) - returns).square().mean()
                entropy = policy.entropy().mean()
                drift = kl_divergence(policy, magnet.policy(observations, masks)).mean()
                loss = policy_loss + value_loss - ent_coef * entropy + args.magnet_coef * drift
                optimizer.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(agent.parameters(), args.max_grad_norm)
                optimizer.step()

        if results and (iteration + 1) % max(iterations // 10, 1) == 0:
            mean, results = np.concatenate(results).mean(axis=0, dtype=float).round(3), []
            print(f"{1 - left:4.0%}  entropy {entropy.item():.2f}  reward by seat {mean}")
    envs.close()
    return agent


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Self-play PPO with a central critic.")
    parser.add_argument("--register", type=Path, help="a file that defines a game's ENGINE")
    for name, default in asdict(Args()).items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    given = vars(parser.parse_args())
    if file := given.pop("register"):
        sys.path.append(str(file.parent))
        turncoat.register(importlib.import_module(file.stem).ENGINE)
    agent = train(Args(**given))
    print_results(evaluate(agent.game, [agent, "random"], games=given["eval_games"]))
