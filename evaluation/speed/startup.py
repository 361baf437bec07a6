"""How long a new process takes to reach its first step."""

import os
import pickle
import statistics
import subprocess
import sys
import tempfile
import time

from turncoat.core.game import Game

_FIRST_STEP = """
import pickle, sys, gymnasium, turncoat.adapters.environments
env = turncoat.adapters.environments.gymnasium_env(pickle.load(sys.stdin.buffer))
env.reset(seed=0)
env.step(env.action_space.sample())
"""


def _seconds(*words: str, given: bytes = b"", **variables: str) -> float:
    started = time.perf_counter()
    command = [sys.executable, *words]
    subprocess.run(
        command, input=given, env=os.environ | variables, check=True, capture_output=True
    )
    return time.perf_counter() - started


def help_seconds(repeats: int) -> float:
    return statistics.median(_seconds("-m", "turncoat.cli", "--help") for _ in range(repeats))


def start_seconds(game: Game, repeats: int) -> dict[str, float]:
    """The first start ever, on an empty cache, and the median of the starts after it."""
    with tempfile.TemporaryDirectory() as cache:
        first, *later = (
            _seconds("-c", _FIRST_STEP, given=pickle.dumps(game), NUMBA_CACHE_DIR=cache)
            for _ in range(repeats + 1)
        )
    return {"first_start_seconds": first, "cached_start_seconds": statistics.median(later)}
