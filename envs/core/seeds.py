"""Seeds as users give them, and the series of games that follows from one."""

import numbers
import secrets

from turncoat.compiler.language import rule, splitmix
from turncoat.core.dice import STREAMS
from turncoat.errors import InputError

SEED_BITS = 63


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
    return splitmix(seed, STREAMS + 2)
