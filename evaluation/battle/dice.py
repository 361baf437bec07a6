"""The dice of DORASURE's battle as matrices, for the exact solver.

Row `t`, column `u` of a matrix is the chance that a running total goes from `TOTALS[t]` to
`TOTALS[u]`. Totals beyond the ends count as the ends. The top is too high for a combined attack to
pull it back into the table, and what the bottom cuts off is below one part in 10**12.
"""

import functools
import itertools
import math

import numpy as np

from turncoat.dorasure import odds

LOWEST, HIGHEST = -12, 11
TOTALS = np.arange(LOWEST, HIGHEST + 1)
WORTHS = (-1, 0, 1)


def row(total: int) -> int:
    return min(max(total, LOWEST), HIGHEST) - LOWEST


def _matrix(distribution: np.ndarray) -> np.ndarray:
    matrix = np.zeros((len(TOTALS), len(TOTALS)))
    ends = np.clip(TOTALS[:, None] + odds.TOTALS, LOWEST, HIGHEST) - LOWEST
    np.add.at(matrix, (np.arange(len(TOTALS))[:, None], ends), distribution)
    return matrix


@functools.cache
def check(dice: int) -> np.ndarray:
    return _matrix(odds.CHECK[dice])


@functools.cache
def extra(dice: int) -> np.ndarray:
    return _matrix(odds.EXTRA[dice])


@functools.cache
def shifted(change: int, extra_dice: int) -> np.ndarray:
    """Adding to the total, and then rolling extra dice."""
    return _matrix(odds.added(odds.certain(change), odds.EXTRA[extra_dice]))


@functools.cache
def falls(dice: int) -> dict[tuple[int, int, tuple[int, ...]], float]:
    """The chance of each fall of a check's first dice: its total, sixes, and the others' worths."""
    chances: dict[tuple[int, int, tuple[int, ...]], float] = {}
    for ones, pluses, sixes in itertools.product(range(dice + 1), repeat=3):
        blanks = dice - ones - pluses - sixes
        if blanks >= 0:
            orders = math.factorial(dice) // math.prod(
                map(math.factorial, (ones, blanks, pluses, sixes))
            )
            worths = tuple(itertools.compress(WORTHS, (ones, blanks, pluses)))
            key = (pluses + sixes - ones, sixes, worths)
            chances[key] = chances.get(key, 0) + orders * 2 ** (blanks + pluses) / 6**dice
    return chances


@functools.cache
def first_dice(dice: int) -> tuple[np.ndarray, np.ndarray]:
    """The chance of each way that a check's first dice can fall, and its odds of each total."""
    chances: dict[tuple[int, int], float] = {}
    for (total, sixes, _), chance in falls(dice).items():
        chances[total, sixes] = chances.get((total, sixes), 0) + chance
    finals = [extra(sixes)[row(total)] for total, sixes in chances]
    return np.array(list(chances.values())), np.array(finals)


@functools.cache
def check_by_worths(dice: int) -> dict[tuple[int, ...], np.ndarray]:
    """`check(dice)`, split by which worths show among its dice that are not sixes."""
    # Each die is a run of sixes, perhaps of none, and then a die that is not a six.
    sixes = np.sum([odds.certain(run) / 6.0**run for run in range(1, odds.HIGHEST)], axis=0)
    ending = {
        -1: odds.added(odds.certain(0) + sixes, odds.certain(-1)) / 6,
        0: odds.certain(0) * 2 / 6,
        1: odds.added(2 * odds.certain(0) + 4 * sixes, odds.certain(1)) / 6,
    }
    shown: dict[tuple[int, ...], np.ndarray] = {(): odds.certain(0)}
    for _ in range(dice):
        before, shown = shown, {}
        for (worths, totals), worth in itertools.product(before.items(), WORTHS):
            key = tuple(sorted({*worths, worth}))
            shown[key] = shown.get(key, 0) + odds.added(totals, ending[worth])
    return {worths: _matrix(totals) for worths, totals in shown.items()}
