"""Where the traitors sit, counted clockwise from one seat. A critic has a value for each *case*.

Case `k` below `NO_TRAITOR` is a lone traitor `k` seats on. The cases from `CASES` up are the sets
of several, which only the critics of games that deal several have.
"""

import numpy as np

from turncoat.agents.networks.mlp import NO_TRAITOR
from turncoat.core.engine import MAX_PLAYERS

ALL_CASES = 2**MAX_PLAYERS

_SETS = np.array(
    [1 << seat for seat in range(NO_TRAITOR)]
    + [0]
    + [bits for bits in range(ALL_CASES) if bits.bit_count() > 1]
)
TRAITORS = _SETS[:, None] >> np.arange(MAX_PLAYERS) & 1
"""By case and distance, 1 where a traitor sits."""


def cases_of(traitors: np.ndarray) -> np.ndarray:
    """The case of each seat of each game, from whether each is a traitor."""
    seats = np.arange(traitors.shape[1])
    return np.argsort(_SETS)[traitors @ (1 << (seats[:, None] - seats) % len(seats))]


def within(cases: np.ndarray, count: int) -> np.ndarray:
    """For a critic that has the first `count` cases: any other becomes its nearest traitor's."""
    return np.where(cases < count, cases, TRAITORS.argmax(axis=1)[cases])


def possible(players: int, count: int) -> np.ndarray:
    """Those of the first `count` cases that a table of this size has room for."""
    return np.flatnonzero(_SETS[:count] < 1 << players)
