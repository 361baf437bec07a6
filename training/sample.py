"""A few games among baselines, from which the trainer learns what a game's numbers are like."""

from collections.abc import Iterator, Sequence

import numpy as np

from turncoat.agents.baselines import baseline
from turncoat.agents.networks.cases import ALL_CASES
from turncoat.agents.networks.histories import Histories
from turncoat.agents.networks.mlp import CASES
from turncoat.agents.networks.sparse import Sparse, legend
from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.core.game import Game

FIRST_SEED = 2**62
"""Training deals no game below this seed, and evaluation's default seeds are far smaller."""

SAMPLED_GAMES = 16
SAMPLED_DEALS = 512
MOMENTS_DECISIONS = 40


def dealt(game: Game, seeds: np.ndarray) -> Batch:
    batch = Batch(game, len(seeds))
    batch.reset(seeds)
    return batch


def decisions(
    games: Sequence[Game], player: str, count: int = SAMPLED_GAMES
) -> Iterator[tuple[Batch, np.ndarray]]:
    """Each moment of about `count` games: a batch, and its rows that are in play."""
    for game in games:
        batch = dealt(game, FIRST_SEED + np.arange(-(-count // len(games))))
        bot = baseline(game, player)
        while len(rows := np.flatnonzero(~batch.done)):
            yield batch, rows
            batch.step(bot.choose(batch, rows), rows)


def moment(game: Game, count: int) -> tuple[Sparse, np.ndarray, Histories]:
    """What the deciding seats see, may do and have seen, a little way into some games."""
    batch, rows, bot = Batch(game, count, events=True), np.arange(count), baseline(game, "random")
    batch.reset(FIRST_SEED + rows)
    for _ in range(MOMENTS_DECISIONS):
        seen = batch.counts(rows), batch.masks != 0, Histories.of_batch(batch, rows)
        batch.step(bot.choose(batch, rows), rows)
        if batch.done.any():
            break
    return Sparse.of_counts(seen[0], game.scale, lossless([game], commonest(seen[0]))), *seen[1:]


def sampled_counts(games: Sequence[Game], player: str) -> np.ndarray:
    return np.concatenate([batch.counts(rows) for batch, rows in decisions(games, player)])


def commonest(counts: np.ndarray) -> np.ndarray:
    """The commonest count in each place of the observation."""
    return np.array([np.bincount(place).argmax() for place in counts.T], np.uint8)


def lossless(games: Sequence[Game], usual: np.ndarray) -> np.ndarray:
    """`usual`, with 0 wherever taking it from some value and adding it back would round that."""
    for game in games:
        base = legend(game.scale, usual)["base"]
        values = np.minimum(np.arange(256, dtype=np.uint8)[:, None] * game.scale, 1)
        usual = usual * (values - base + base == values).all(axis=0)
    return usual


def case_count(games: Sequence[Game]) -> int:
    """How many cases a critic needs: all of them if a game deals several traitors."""
    seeds = FIRST_SEED + np.arange(SAMPLED_DEALS)
    roles = (dealt(game, seeds).roles() for game in games if not game.cooperative)
    several = any((each == Role.TRAITOR).sum(axis=1).max() > 1 for each in roles)
    return ALL_CASES if several else CASES
