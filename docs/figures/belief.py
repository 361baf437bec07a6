"""How well a policy's belief head picks out an `expert` betrayer.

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


def main(name: str) -> None:
    game = turncoat.Game("dead-of-winter", betrayer="always")
    policy, expert, batch = resolve(name, game), resolve("expert", game), Batch(game, GAMES)
    batch.reset(np.arange(GAMES))
    traitors = batch.roles() == Role.TRAITOR
    opening, closing = batch.states.copy(), batch.states.copy()
    while len(rows := np.flatnonzero(~batch.done)):
        fresh = rows[batch.states["round"][rows] > opening["round"][rows]]
        opening[fresh], before = batch.states[fresh], batch.states.copy()
        treacherous = traitors[rows, batch.seats[rows]]
        for agent, some in ((expert, rows[treacherous]), (policy, rows[~treacherous])):
            batch.step(agent.choose(batch, some), some)
        counts = [states["history"]["resolved"].sum(axis=1) for states in (before, batch.states)]
        closing[counts[1] > counts[0]] = before[counts[1] > counts[0]]

    for moment, states in (("is revealed", opening), ("is about to be resolved", closing)):
        batch.states[:] = states
        guilty, innocent, hidden = [], [], []
        for row in range(GAMES):
            state, unmasked = batch.state(row), states["seats"]["exiled"][row, :4] @ traitors[row]
            for seat in np.flatnonzero(~traitors[row]):
                suspicion = policy.inspect(state.view(seat)).suspicion
                guilty += suspicion[traitors[row]].tolist()
                innocent.append(suspicion[~traitors[row] & (np.arange(4) != seat)])
                hidden.append(not unmasked)
        for games, kept in (("all games", slice(None)), ("betrayer not exiled", np.array(hidden))):
            first, second = np.array(guilty)[kept], np.array(innocent)[kept].ravel()
            auc = mannwhitneyu(first, second).statistic / (len(first) * len(second))
            print(f"As the last crisis {moment}, {games} ({len(first) // 3}): AUC {auc:.3f}")


if __name__ == "__main__":
    main(sys.argv[1])
