"""The exact odds of a check (D4, D5)."""

import itertools

import numpy as np

from turncoat.compiler.language import rule

MOST_DICE = 40
LOWEST, HIGHEST = -MOST_DICE, 2 * MOST_DICE
TOTALS = np.arange(LOWEST, HIGHEST + 1)


def certain(total: int) -> np.ndarray:
    """A distribution over `TOTALS` with all its weight on one of them."""
    return np.asarray(total == TOTALS, float)


def added(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The distribution of the sum of two independent totals."""
    return np.convolve(first, second)[-LOWEST : len(TOTALS) - LOWEST]


def _sums(die: np.ndarray) -> np.ndarray:
    """The distribution of the sum of each number of such dice, from none to `MOST_DICE`."""
    return np.array(list(itertools.accumulate([die] * MOST_DICE, added, initial=certain(0))))


def _tails(distributions: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(distributions[:, ::-1].cumsum(axis=1)[:, ::-1])


# An extra die starts a run of sixes, which ends with a 1 or with one of four other faces.
EXTRA = _sums(
    np.sum([(certain(n - 1) + 4 * certain(n + 1)) / 6.0 ** (n + 1) for n in range(HIGHEST)], axis=0)
)
"""`EXTRA[dice]` is the distribution of what extra dice add, with all that they force in turn."""

CHECK = _sums((certain(-1) + 2 * certain(0) + 2 * certain(1) + added(certain(1), EXTRA[1])) / 6)
"""`CHECK[dice]` is the distribution of a check's total."""

_CHECK_TAILS, _EXTRA_TAILS = _tails(CHECK), _tails(EXTRA)


@rule
def at_least(dice: int, total: int) -> float:
    """The chance that a check reaches a total. Dice beyond `MOST_DICE` are not counted."""
    return float(_CHECK_TAILS[min(dice, MOST_DICE), min(max(total, LOWEST), HIGHEST) - LOWEST])


@rule
def extra_at_least(dice: int, total: int) -> float:
    """The chance that extra dice add at least this much."""
    return float(_EXTRA_TAILS[min(dice, MOST_DICE), min(max(total, LOWEST), HIGHEST) - LOWEST])
