"""How well round one's public events tell a betrayer from the loyal players at its table."""

from collections import Counter

import numpy as np
from scipy import optimize, sparse, special, stats

from turncoat.core.batch import Batch
from turncoat.core.engine import Role
from turncoat.core.events import EVERYONE
from turncoat.dead_of_winter.events import Saw
from turncoat.evaluation import resolve

PENALTIES = (3.0, 30.0, 300.0)


def first_rounds(game, betrayer: str, loyal: str, games: int) -> Batch:
    batch, agents = Batch(game, games, events=True), [resolve(n, game) for n in (loyal, betrayer)]
    batch.reset(np.arange(games))
    roles = batch.roles()
    while len(rows := np.flatnonzero(~batch.done & (batch.states["round"] < 2))):
        deciding = roles[rows, batch.seats[rows]]
        for role, agent in enumerate(agents):
            batch.step(agent.choose(batch, rows[deciding == role]), rows[deciding == role])
    return batch


def deeds(batch: Batch) -> sparse.csr_array:
    """For each seat of each game, its count of each kind of event, alone and with each detail."""
    columns, counts, players = {}, Counter(), batch.game.players
    for row in range(batch.size):
        for event in batch.state(row).events():
            if event.kind == Saw.ROUND and event.a == 2:
                break
            if event.seen_by == EVERYONE and event.seat >= 0 and event.kind != Saw.RESULT:
                for key in ((event.kind,), (event.kind, "a", event.a), (event.kind, "b", event.b)):
                    counts[row * players + event.seat, columns.setdefault(key, len(columns))] += 1
    places = tuple(np.array(list(counts)).T)
    return sparse.csr_array(
        (list(counts.values()), places), (batch.size * players, len(columns)), float
    )


def logistic_regression(features, labels: np.ndarray, penalty: float) -> np.ndarray:
    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = features @ weights[1:] + weights[0]
        error, shrink = special.expit(odds) - labels, penalty * weights[1:]
        value = (np.logaddexp(0, odds) - labels * odds).sum() + shrink @ weights[1:] / 2
        return value, np.concatenate([[error.sum()], features.T @ error + shrink])

    return optimize.minimize(loss, np.zeros(features.shape[1] + 1), jac=True, method="L-BFGS-B").x[
        1:
    ]


def first_round_auc(game, betrayer: str, loyal: str, games: int) -> float:
    """Fitted on half of the games and scored on the rest, with whichever penalty scores best."""
    batch = first_rounds(game, betrayer, loyal, games)
    features, guilty = deeds(batch), (batch.roles() == Role.TRAITOR).ravel()
    half, best = len(guilty) // 2, 0.0
    for penalty in PENALTIES:
        scores = features[half:] @ logistic_regression(features[:half], guilty[:half], penalty)
        theirs, others = scores[guilty[half:]], scores[~guilty[half:]]
        best = max(best, stats.mannwhitneyu(theirs, others).statistic / theirs.size / others.size)
    return best
