"""The cores that this process may use. Compiled code and torch release the GIL, so threads do."""

import functools
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")

_pool = functools.cache(ThreadPoolExecutor)


@dataclass(frozen=True)
class Cores:
    count: int

    def map(self, job: Callable[[A], B], items: Iterable[A]) -> list[B]:
        """Jobs must share nothing that they write to. They may call this in turn, since a caller
        does those of its own jobs that no other thread has begun."""
        items = list(items)
        if min(self.count, len(items)) < 2:
            return list(map(job, items))
        futures = [_pool(self.count).submit(job, item) for item in items[1:]]
        try:
            done = {0: job(items[0])}
            for place in reversed(range(1, len(items))):
                if futures[place - 1].cancel():
                    done[place] = job(items[place])
            return [done[n] if n in done else futures[n - 1].result() for n in range(len(items))]
        finally:
            wait([future for future in futures if not future.cancel()])


ONE_CORE = Cores(1)


def usable_cores() -> int:
    """The cores that the process's affinity and its container's quota leave it."""
    import loky

    return int(loky.cpu_count())
