"""Running a user's network or opponent: repeatably, and with a failure that says whose it is."""

import contextlib
import random
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from turncoat.agents.user_code import contained, describe_failure
from turncoat.errors import InputError


@contextlib.contextmanager
def blaming(who: str | None) -> Iterator[None]:
    """Turn any failure into an `InputError` that names `who`, unless the code is ours (`None`)."""
    if who is None:
        yield
        return
    try:
        with contained():
            yield
    except (Exception, SystemExit) as error:
        raise failure_of(who, error) from error


def failure_of(who: str, error: BaseException) -> InputError:
    said = str(error) if isinstance(error, InputError) else describe_failure(error)
    return InputError(f"{who} failed: {said}")


@contextlib.contextmanager
def repeatable(seed: int, threads: int) -> Iterator[None]:
    """Fix torch's threads and the global random numbers for a while. This loads no torch."""
    torch: Any = sys.modules.get("torch")
    with contextlib.ExitStack() as afterwards:
        afterwards.callback(random.setstate, random.getstate())
        afterwards.callback(np.random.set_state, np.random.get_state())
        random.seed(seed)
        np.random.seed(seed % 2**32)
        if torch:
            afterwards.callback(torch.set_num_threads, torch.get_num_threads())
            afterwards.callback(torch.set_rng_state, torch.get_rng_state())
            torch.set_num_threads(threads)
            torch.manual_seed(seed)
        yield
