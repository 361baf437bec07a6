"""Using several cores. Compiled code releases the GIL, so threads will do."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def side_by_side(jobs: Sequence[Callable[[], T]], cores: int) -> list[T]:
    """The results of jobs that share nothing which they write to, in order."""
    if min(cores, len(jobs)) < 2:
        return [job() for job in jobs]
    with ThreadPoolExecutor(cores) as pool:
        return list(pool.map(lambda job: job(), jobs))
