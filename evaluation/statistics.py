"""Estimates with 95% intervals. A game is one observation, however many seats the agent held."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

CONFIDENCE = 0.95
RESAMPLES = 10_000
LEAST_RUNS = 3

Interval = tuple[float, float]
_UPPER = (1 + CONFIDENCE) / 2
Z_SCORE = NormalDist().inv_cdf(_UPPER)


def wilson(total: float, games: int) -> Interval:
    """Wilson's score interval for the mean of scores from 0 to 1.

    Shares of a win vary less than whole wins with the same mean, so for them it errs on the wide
    side.
    """
    spread = Z_SCORE * math.sqrt(max(total * (games - total), 0) / games + Z_SCORE**2 / 4)
    centre, weight = total + Z_SCORE**2 / 2, games + Z_SCORE**2
    low = 0.0 if total <= 0 else (centre - spread) / weight
    high = 1.0 if total >= games else (centre + spread) / weight
    return low, high


def paired(total: float, squares: float, games: int) -> Interval:
    """The interval for a mean difference, from the sums of the differences and their squares.

    As Agresti and Min do for matched pairs, it adds half a game to each way in which two agents can
    fare on a deal, so that it keeps its coverage when they seldom differ.
    """
    count = games + 2
    centre = total / count
    spread = Z_SCORE * math.sqrt(max((squares + 1) / count - centre**2, 0) / count)
    mean = total / games
    return max(min(centre - spread, mean), -1.0), min(max(centre + spread, mean), 1.0)


def clustered_mean(
    values: Sequence[float], games: Sequence[int], bounds: Interval
) -> tuple[float, Interval]:
    """The mean of values of which each game gave several, and its cluster-robust interval."""
    from scipy import stats

    mean = float(np.mean(values))
    residuals = np.bincount(np.unique(games, return_inverse=True)[1], np.subtract(values, mean))
    if (count := len(residuals)) < 2:
        return mean, bounds
    error = math.sqrt((residuals**2).sum() * count / (count - 1)) / len(values)
    spread = stats.t.ppf(_UPPER, count - 1) * error
    return mean, (max(mean - spread, bounds[0]), min(mean + spread, bounds[1]))


def interquartile_mean(
    rates: Sequence[float], shared_variance: float = 0
) -> tuple[float, Interval]:
    """The mean of the middle half of some training runs' win rates, and its interval.

    Percentiles of a bootstrap are far too narrow for a handful of runs, so the bootstrap gives the
    standard error and Student's t the width.

    Args:
        shared_variance: The noise that all the rates have in common because the runs met the same
            deals. Resampling runs cannot show it.
    """
    from scipy import stats

    runs = len(rates)
    resamples = np.random.default_rng(0).choice(np.sort(rates), (RESAMPLES, runs))
    variance = stats.trim_mean(resamples, 0.25, axis=1).var() * runs / (runs - 1)
    spread = math.sqrt(stats.t.ppf(_UPPER, runs - 1) ** 2 * variance + Z_SCORE**2 * shared_variance)
    middle = float(stats.trim_mean(rates, 0.25))
    return middle, (max(middle - spread, 0.0), min(middle + spread, 1.0))
