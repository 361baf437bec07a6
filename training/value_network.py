"""Fits the value network with which `search` ends its rollouts.

    python -m turncoat.training.value_network GAME [STEPS]

It learns by TD(lambda) from `expert`'s games, with a few random actions mixed in, and replaces the
file `value-GAME.safetensors` beside the game's pack. Fit it again whenever the observation changes.
"""

import argparse
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import nn

from turncoat.agents.baselines import baseline
from turncoat.agents.networks.mlp import Tower
from turncoat.agents.networks.stack import Layer
from turncoat.agents.value_network import write_value_network
from turncoat.core.batch import Batch
from turncoat.core.game import Game
from turncoat.errors import InputError

GAMES_AT_ONCE = 512
MINIBATCH = 512
WIDTH = 64
SAMPLES_A_GAME = 40
LAMBDA = 0.8
BLUNDERS_A_GAME = 1.0
LEARNING_RATE = 2e-3

_SCENARIOS: dict[str, list[dict[str, Any]]] = {
    "dorasure": [*({"players": count} for count in (4, 2, 4, 3, 4, 5)), {"difficulty": "easy"}],
    "dead-of-winter": [
        {"betrayer": "always"},
        {"mode": "cooperative"},
        {"rules": "rulebook"},
        {"objective": "random", "players": 3},
        {},
        {"objective": "random", "players": 5, "rules": "rulebook", "betrayer": "always"},
        {"objective": "random", "players": 2},
        {"objective": "random"},
    ],
}


def _games(game: Game, random: np.random.Generator) -> Iterator[tuple[np.ndarray, ...]]:
    """Batches of whole games: one seat's counts at even gaps, which are in play, and the reward."""
    expert, careless = baseline(game, "expert"), baseline(game, "random")
    batch, length = Batch(game, GAMES_AT_ONCE), 100.0
    while True:
        batch.reset(random.integers(2**53, 2**63, batch.size))
        seats = random.integers(game.players, size=batch.size)
        gap = max(round(length / SAMPLES_A_GAME), 1)
        counts, playing = [], []
        for step in itertools.count(int(random.integers(gap))):
            if not len(rows := np.flatnonzero(~batch.done)):
                break
            if step % gap == 0:
                counts.append(batch.counts(rows, seats[rows]))
                playing.append(~batch.done)
            actions = expert.choose(batch, rows)
            blunders = random.random(len(rows)) < BLUNDERS_A_GAME / length
            actions[blunders] = careless.choose(batch, rows[blunders])
            batch.step(actions, rows)
        length = batch.states["decisions"].mean()
        yield np.concatenate(counts), np.array(playing), batch.rewards()[range(batch.size), seats]


def _targets(estimates: np.ndarray, playing: np.ndarray, rewards: np.ndarray) -> np.ndarray:
    values = np.where(playing, 0, rewards).astype(np.float32)
    values[playing] = estimates
    targets, ahead = np.empty_like(values), rewards
    for moment in reversed(range(len(values))):
        targets[moment] = ahead
        ahead = LAMBDA * ahead + (1 - LAMBDA) * values[moment]
    return targets[playing]


def fit(game: Game, steps: int, seed: int = 0) -> Tower:
    """A value network, after `steps` minibatches."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    layers = nn.Linear(game.observation_size, WIDTH), nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 1)
    network = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2], nn.Flatten(0))
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    tables = [
        _games(game.with_options(**table), random) for table in _SCENARIOS.get(game.name, [{}])
    ]
    scale, taken = torch.tensor(game.scale), 0

    while taken < steps:
        observations, returns = [], []
        for counts, playing, rewards in map(next, tables):
            observations.append(torch.from_numpy(counts))
            with torch.no_grad():
                pieces = torch.split(observations[-1], MINIBATCH)
                parts = [network((piece * scale).clamp(max=1)).sigmoid() for piece in pieces]
            returns.append(torch.from_numpy(_targets(torch.cat(parts).numpy(), playing, rewards)))
        inputs, targets = torch.cat(observations), torch.cat(returns)
        for rows in torch.split(torch.randperm(len(inputs)), MINIBATCH)[: steps - taken]:
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - taken / steps)
            odds = network((inputs[rows] * scale).clamp(max=1))
            optimiser.zero_grad()
            loss = nn.functional.binary_cross_entropy_with_logits(odds, targets[rows])
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            taken += 1

    saved = [(layer.weight.detach().numpy().T, layer.bias.detach().numpy()) for layer in layers]
    return Tower([Layer(*arrays) for arrays in saved])


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the value network that search uses.")
    parser.add_argument("game")
    parser.add_argument("steps", type=int, nargs="?", default=20_000)
    arguments = parser.parse_args()
    if arguments.steps < 1:
        parser.error("steps should be 1 or more")
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        game = Game(arguments.game)
    except InputError as error:
        parser.error(str(error))
    write_value_network(game, fit(game, arguments.steps))


if __name__ == "__main__":
    main()
