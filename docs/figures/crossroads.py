"""How often a turn meets a crossroads card: `python -m docs.figures.crossroads`."""

import itertools

import numpy as np

from turncoat import Game
from turncoat.agents.base import play_out
from turncoat.agents.baselines import baseline
from turncoat.core.batch import Batch


def firing_rate(game: Game, games: int) -> float:
    """The share of turns on which a card fires, at a table of `expert`s."""
    batch = Batch(game, games)
    batch.reset(np.arange(games))
    play_out(batch, baseline(game, "expert"))
    return float(batch.summaries()["crossroads"].sum() / batch.states["turns"].sum())


if __name__ == "__main__":
    for revision, rules in itertools.product((2, 0), ("wiki", "rulebook")):
        rate = firing_rate(Game("dead-of-winter", revision=revision, rules=rules), 2000)
        print(f"revision {revision}, {rules}: {rate:.1%}")
