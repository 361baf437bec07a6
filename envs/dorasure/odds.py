"""The exact odds of a check (D4, D5)."""

import numpy as np

from turncoat.core.rules import rule

MOST_DICE = 40
LOWEST, HIGHEST = -MOST_DICE, 2 * MOST_DICE
TOTALS = np.arange(LOWEST, HIGHEST + 1)


def certain(total: int) -> np.ndarray:
    """A distribution over `TOTALS` with all its weight on one of them."""
    return np.asarray(total == TOTALS, float)


def added(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The distribution of the sum of two independent totals."""
    return np.convolve(first, second)[-LOWEST : len(TOTALS) - LOWEST]


EXTRA_DIE = np.zeros(len(TOTALS))
"""What one extra die adds, with all the dice that it forces."""
for _sixes in range(HIGHEST):
    EXTRA_DIE += (certain(_sixes - 1) / 6 + certain(_sixes + 1) * 4 / 6) / 6.0**_sixes

CHECK = np.tile(certain(0), (MOST_DICE + 1, 1))
"""`CHECK[dice]` is the distribution of a check's total over `TOTALS`."""
CHECK[1] = (certain(-1) + 2 * certain(0) + 2 * certain(1) + added(certain(1), EXTRA_DIE)) / 6
for _dice in range(2, MOST_DICE + 1):
    CHECK[_dice] = added(CHECK[_dice - 1], CHECK[1])

_AT_LEAST = np.ascontiguousarray(CHECK[:, ::-1].cumsum(axis=1)[:, ::-1])


@rule
def at_least(dice: int, total: int) -> float:
    """The chance that a check reaches a total. Dice beyond `MOST_DICE` are not counted."""
    return float(_AT_LEAST[min(dice, MOST_DICE), total - LOWEST])


@rule
def exactly(dice: int, total: int) -> float:
    return at_least(dice, total) - at_least(dice, total + 1)
