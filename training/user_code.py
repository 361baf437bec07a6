"""Running a user's network or opponent: repeatably, and with a failure that says whose it is."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

from turncoat.agents.generators import generators_kept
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
    with generators_kept(seed), contextlib.ExitStack() as afterwards:
        if torch:
            afterwards.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(threads)
        yield
