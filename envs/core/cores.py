"""The cores that this process may use. Compiled code and torch release the GIL, so threads do."""

import functools
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")

_WORKER = "turncoat-core"


@functools.cache
def _pool(count: int, process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads, and so needs its own."""
    return ThreadPoolExecutor(count, _WORKER)


@dataclass(frozen=True)
class Cores:
    count: int

    def map(self, job: Callable[[A], B], items: Iterable[A]) -> list[B]:
        """Jobs must share nothing that they write to. One may call this in turn: its thread then
        does those of the new jobs that no other has begun."""
        items = list(items)
        if min(self.count, len(items)) < 2:
            return list(map(job, items))
        helps, done = threading.current_thread().name.startswith(_WORKER), {}
        futures = [_pool(self.count, os.getpid()).submit(job, item) for item in items]
        try:
            for place in reversed(range(len(items))) if helps else ():
                if futures[place].cancel():
                    done[place] = job(items[place])
            return [done[n] if n in done else each.result() for n, each in enumerate(futures)]
        finally:
            wait([future for future in futures if not future.cancel()])


ONE_CORE = Cores(1)


def usable_cores() -> int:
    """The cores that the process's affinity and its container's quota leave it."""
    import loky

    return int(loky.cpu_count())
