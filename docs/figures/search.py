"""Rollouts in a `Batch` beside the same ones in a Python loop: `python -m docs.figures.search`."""

import time

import numpy as np

import turncoat
from docs.tables._markdown import markdown
from turncoat.agents.base import Agent, play_out
from turncoat.core.batch import Batch
from turncoat.evaluation import resolve

ROLLOUTS = 64
GAMES = {"dorasure": "DORASURE", "dead-of-winter": "Dead of Winter"}


def looped(game: turncoat.Game, agent: Agent) -> list[list[float]]:
    view = game.new(0).view()
    states = [view.sample_state(seed) for seed in range(ROLLOUTS)]
    for state in states:
        while not state.done:
            state.step(agent.act(state.view()))
    return [state.rewards() for state in states]


def batched(game: turncoat.Game, agent: Agent) -> list[list[float]]:
    batch = Batch(game, ROLLOUTS)
    batch.sample(game.new(0).view(), np.arange(ROLLOUTS))
    play_out(batch, agent)
    return batch.rewards().tolist()


def gain(name: str, player: str) -> str:
    game = turncoat.Game(name)
    agent, seconds = resolve(player, game), []
    assert looped(game, agent) == batched(game, agent)
    for play in (looped, batched):
        start = time.process_time()
        play(game, agent)
        seconds.append(time.process_time() - start)
    return f"{seconds[0] / seconds[1]:.0f}"


if __name__ == "__main__":
    rows = [[f"`{each}`", *(gain(name, each) for name in GAMES)] for each in ("expert", "trained")]
    print(markdown(("Rollouts by", *GAMES.values()), rows))
