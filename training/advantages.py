"""Generalised advantage estimation for turn-based games.

A trajectory is one seat's decisions in one game. Its last step is paid that seat's result, whoever
moved last, and no estimate ever reads a value from another trajectory.
"""

import numpy as np

from turncoat.compiler.language import entry
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, f32, i64
from turncoat.core.engine import MAX_PLAYERS


def trajectories(decisions: np.ndarray, team_credit: bool = False) -> np.ndarray:
    """The number of each decision's trajectory. With `team_credit`, a game has only one."""
    numbers: np.ndarray = decisions["game"].astype(np.int64) * MAX_PLAYERS
    return numbers if team_credit else numbers + decisions["seat"]


@entry
def _look_ahead(
    trajectory: Array[i64],
    values: Array[f32],
    rewards: Array[f32],
    decay: float,
    following: Array[i64],
    out: Array[f32],
) -> None:
    for step in range(len(out) - 1, -1, -1):
        after, following[trajectory[step]] = following[trajectory[step]], step
        out[step] = (1 - decay) * values[after] + decay * out[after] if after else rewards[step]


def lambda_returns(
    trajectory: np.ndarray, values: np.ndarray, rewards: np.ndarray, decay: float
) -> np.ndarray:
    """Each step's return; less its value, that is its advantage. A trajectory's steps are in order.

    Games always end and pay only then, so nothing is discounted.
    """
    if not trajectory.shape == values.shape == rewards.shape or trajectory.min(initial=0) < 0:
        raise ValueError("each step needs a trajectory, a value and a reward")
    following = np.zeros(trajectory.max(initial=0) + 1, np.int64)
    out = np.empty(len(values), np.float32)
    call(_look_ahead, trajectory, values, np.ascontiguousarray(rewards), decay, following, out)
    return out
