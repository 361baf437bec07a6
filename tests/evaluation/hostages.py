"""Killing a worker while it is certain to be in the middle of a chunk."""

import contextlib
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

from tests.evaluation import bots


def hostage_in(folder):
    return f"{shutil.copy(bots.__file__, folder)}:Hostage"


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


@contextlib.contextmanager
def when_caught(folder, act):
    """Set the trap, and call `act` with the id of the process that falls into it."""

    def watch():
        [marker] = wait_for(lambda: list(folder.glob("*.pid")))
        marker.unlink()
        act(int(marker.stem))

    (folder / "trap").touch()
    with ThreadPoolExecutor(1) as thread:
        watching = thread.submit(watch)
        yield
        watching.result()
