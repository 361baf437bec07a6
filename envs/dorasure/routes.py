"""How long journeys take, for a hero who makes the best of every move roll."""

import math

import numpy as np

from turncoat.dorasure.board import FOREST_DIE, PLAINS_DIE, ROAD_DIE, ROLLS, Board

LONGEST = 16
"""Journeys are followed for this many turns, so none counts as longer."""

_FACES = (ROAD_DIE - 1, PLAINS_DIE - ROAD_DIE, FOREST_DIE - PLAINS_DIE, 7 - FOREST_DIE)


def _chance(useful: tuple[int, ...], move: int) -> float:
    """The chance of one of `ROLLS` on `move` dice."""
    counts = (move - sum(useful), *useful)
    if counts[0] < 0:
        return 0.0
    ways = math.prod(f**n / math.factorial(n) for f, n in zip(_FACES, counts, strict=True))
    return float(ways * math.factorial(move) / 6**move)


def expected_turns(board: Board, goals: np.ndarray, move: int) -> np.ndarray:
    """The mean number of turns from each hex to one of the goals, with nobody in the way."""
    chances = np.array([_chance(dice, move) for dice in ROLLS])
    reach = board.reach[0][chances > 0]
    rolls, size, _ = reach.shape
    pairs, destinations = np.nonzero(reach.reshape(rolls * size, size))
    firsts = np.searchsorted(pairs, np.arange(rolls * size))
    turns = np.zeros(size)
    for _ in range(LONGEST):
        best = np.minimum.reduceat(turns[destinations], firsts).reshape(rolls, size)
        turns = np.where(goals, 0, 1 + chances[chances > 0] @ best)
    return turns
