"""Lock files, which keep two processes from writing the same thing."""

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path

from turncoat.errors import InputError

QUIET_SECONDS = 60.0
MOST_SECONDS = 180.0


@contextlib.contextmanager
def held(path: Path, refusal: str) -> Iterator[None]:
    """Hold a lock, making its folder, or raise `refusal` at once if another process holds it."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path).acquire(timeout=0)
    except Timeout:
        raise InputError(f"{refusal}; if none is, delete {path}") from None
    with lock:
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                path.unlink()


@contextlib.contextmanager
def awaited(path: Path) -> Iterator[None]:
    """Hold a lock that only saves repeated work, or go on without it after a while.

    On a disk with no `flock`, a process that was killed on another host leaves its lock for ever.
    """
    from filelock import FileLock, Timeout

    lock, warn = FileLock(path), logging.getLogger("turncoat").warning
    try:
        with contextlib.suppress(Timeout):
            lock.acquire(timeout=QUIET_SECONDS)
        if not lock.is_locked:
            warn("Waiting for the lock %s. Delete it if no other process is compiling.", path)
            with contextlib.suppress(Timeout):
                lock.acquire(timeout=MOST_SECONDS - QUIET_SECONDS)
        if not lock.is_locked:
            warn("Going on without the lock %s.", path)
        yield
    finally:
        lock.release()
