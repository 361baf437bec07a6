"""How well a policy's belief head picks out an `expert` betrayer, as the last crisis is revealed.

python -m docs.figures.belief trained
"""

import sys

import numpy as np
from scipy.stats import mannwhitneyu

import turncoat
from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.evaluation import resolve

GAMES = 5000


def last_rounds(game: turncoat.Game, loyal: str) -> Batch:
    """Each game as its last round began."""
    agents, batch = (resolve(loyal, game), resolve("expert", game)), Batch(game, GAMES)
    batch.reset(np.arange(GAMES))
    roles, opening = batch.roles(), batch.states.copy()
    while len(rows := np.flatnonzero(~batch.done)):
        fresh = rows[batch.states["round"][rows] > opening["round"][rows]]
        opening[fresh], deciding = batch.states[fresh], roles[rows, batch.seats[rows]]
        for role, agent in zip(Role, agents, strict=True):
            batch.step(agent.choose(batch, rows[deciding == role]), rows[deciding == role])
    batch.states[:] = opening
    return batch


def main(name: str) -> None:
    game = turncoat.Game("dead-of-winter", betrayer="always")
    policy = resolve(name, game)
    for loyal in (name, "expert"):
        batch = last_rounds(game, loyal)
        guilty, innocent, hidden = [], [], []
        for row, traitor in enumerate(batch.roles() == Role.TRAITOR):
            state = batch.state(row)
            for seat in np.flatnonzero(~traitor):
                suspicion = policy.inspect(state.view(seat)).suspicion
                guilty += suspicion[traitor].tolist()
                innocent.append(suspicion[~traitor & (np.arange(game.players) != seat)])
                hidden.append(not state.record.seats[traitor.argmax()].exiled)
        for games, kept in (("all games", slice(None)), ("betrayer not exiled", np.array(hidden))):
            first, second = np.array(guilty)[kept], np.array(innocent)[kept].ravel()
            auc = mannwhitneyu(first, second).statistic / (len(first) * len(second))
            print(f"{loyal} in the loyal seats, {games} ({len(first) // 3}): AUC {auc:.3f}")


if __name__ == "__main__":
    main(sys.argv[1])
