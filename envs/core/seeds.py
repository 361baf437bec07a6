"""Seeds as users give them, and the series of games that follows from one."""

import numbers
import secrets
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from turncoat.compiler.language import entry, rule, splitmix
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, i64
from turncoat.core.dice import STREAMS
from turncoat.errors import InputError

SEED_BITS = 63


class SeedUse(IntEnum):
    """What a game's seed decides beside its dice, each from a stream of its own."""

    BOTS = STREAMS
    CALLER = STREAMS + 1
    NEXT_GAME = STREAMS + 2
    POOL = STREAMS + 3


def checked_seed(seed: object) -> int:
    """A seed that fits a state, or a fresh one for `None`. Only the low 63 bits count."""
    if seed is None:
        return secrets.randbits(SEED_BITS)
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral) or int(seed) < 0:
        raise InputError(f"a seed is a whole number, 0 or more (found {seed!r})")
    return int(seed) % 2**SEED_BITS


@rule
def next_seed(seed: int) -> int:
    """The seed of the game that an environment deals after this one."""
    return splitmix(seed, SeedUse.NEXT_GAME)


@entry
def _fill_bits(seeds: Array[i64], use: int, count: int, out: Array[i64]) -> None:
    for row, seed in enumerate(seeds):
        for index in range(count):
            out[row * count + index] = splitmix(splitmix(seed, use), index)


def seed_bits(seeds: ArrayLike, use: SeedUse, count: int) -> np.ndarray:
    """For each seed, `count` numbers of 63 random bits."""
    seeds = np.array(seeds, np.int64)
    out = np.empty((len(seeds), count), np.int64)
    call(_fill_bits, seeds, use, count, out.reshape(-1))
    return out
