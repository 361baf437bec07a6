"""Clone an agent from its recorded games, then test the clone on games that it has never seen.

    turncoat record dorasure expert --players 2 --difficulty easy --games 1000 --out datasets/expert
    python examples/behaviour_cloning.py datasets/expert

It needs the `data` and `train` extras, and takes a dataset of any game.
"""

import argparse

import minari
import numpy as np
import torch
from torch import nn

import turncoat
from turncoat.evaluation import evaluate, print_results
from turncoat.evaluation.datasets import read_dataset


class Clone(nn.Module):
    """A network from observations to the logits of the legal actions. It is also a bot."""

    def __init__(self, game: turncoat.Game, width: int = 256) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(game.observation_size, width),
            nn.ReLU(),
            nn.Linear(width, len(game.action_names)),
        )

    def forward(self, observations: torch.Tensor, masks: torch.Tensor) -> torch.Tensor:
        return self.layers(observations).masked_fill(masks == 0, -torch.inf)

    @torch.no_grad()
    def act_batch(self, views) -> torch.Tensor:
        return self(torch.tensor(views.observations), torch.tensor(views.action_masks)).argmax(1)


def decisions(dataset: minari.MinariDataset, episodes: list[int]) -> list[torch.Tensor]:
    """The observations, masks and actions where the recorded agent had a choice."""
    parts = []
    for episode in dataset.iterate_episodes(episodes):
        # An episode has one more observation and mask than actions: those of the game's end.
        observations, masks = episode.observations[:-1], episode.infos["action_mask"][:-1]
        kept = episode.infos["by_agent"][:-1] & (masks.sum(axis=1) > 1)
        parts.append((observations[kept], masks[kept], episode.actions[kept]))
    return [torch.from_numpy(np.concatenate(column)) for column in zip(*parts, strict=True)]


def fit(clone: Clone, observations, masks, actions, epochs: int, batch_size: int = 256) -> None:
    optimiser = torch.optim.AdamW(clone.parameters(), weight_decay=0.1)
    steps = epochs * -(-len(actions) // batch_size)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)
    for _ in range(epochs):
        for rows in torch.randperm(len(actions)).split(batch_size):
            loss = nn.functional.cross_entropy(
                clone(observations[rows], masks[rows]), actions[rows]
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()


def main(folder: str, epochs: int = 10, games: int = 1000):
    """Gives the clone's agreement with its teacher, that of random play, and the evaluation."""
    metadata = read_dataset(folder).storage.metadata
    while "combined_datasets" in metadata:
        metadata = minari.load_dataset(metadata["combined_datasets"][0]).storage.metadata
    about = metadata["turncoat"]
    engine = turncoat.Game(about["game"]).engine
    game = turncoat.Game.stored(engine, about["content"], about["options"], about["content_hash"])
    dataset = read_dataset(folder, game)

    # Whole deals are held out, since the seats of one game see much the same table.
    seeds = [each["seed"] for each in dataset.storage.get_episode_metadata(dataset.episode_indices)]
    held_out = np.isin(seeds, np.unique(seeds)[::10])
    if held_out.all():
        raise SystemExit(f"{folder} holds a single deal; record more games")
    torch.manual_seed(0)
    clone = Clone(game)
    fit(clone, *decisions(dataset, np.flatnonzero(~held_out).tolist()), epochs)

    observations, masks, actions = decisions(dataset, np.flatnonzero(held_out).tolist())
    agreement = (clone(observations, masks).argmax(1) == actions).float().mean().item()
    chance = (1 / masks.sum(1)).mean().item()
    print(
        f"In held-out games it makes {agreement:.0%} of its teacher's moves; chance {chance:.0%}."
    )

    # Runs that start from neighbouring seeds share no deal, whichever seed the recording had.
    results = evaluate(game, [clone, "random"], games=games, seed=min(seeds) + 1)
    print_results(results)
    return agreement, chance, results


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Clone an agent from its recorded games.")
    parser.add_argument("dataset", help="a folder that `turncoat record` wrote")
    parser.add_argument("--epochs", type=int, default=10)
    arguments = parser.parse_args()
    main(arguments.dataset, arguments.epochs)
