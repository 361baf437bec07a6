"""Loops that need a process of their own: to hold JAX to one core, or to turn compilation off."""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from turncoat.evaluation.speed.timing import Loop


class RemoteLoop(Loop):
    """The loop that `make(*arguments)` returns, timed in a child process on one core."""

    def __init__(self, make: Callable[..., Loop], *arguments: Any, **variables: str) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | variables,
        )
        description = self._ask((make, arguments))
        super().__init__(*description, lambda: 0, self._child.communicate)  # type: ignore[call-arg]

    def time(self, seconds: float) -> tuple[int, float]:
        return tuple(self._ask(seconds))

    def _ask(self, request: Any) -> Any:
        assert self._child.stdin and self._child.stdout
        self._child.stdin.write(pickle.dumps(request))
        self._child.stdin.flush()
        reply = self._child.stdout.readline()
        if not reply:
            raise OSError("a benchmark process failed; its error is above")
        return json.loads(reply)


def _serve() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    replies, sys.stdout = sys.stdout, sys.stderr
    make, arguments = pickle.load(sys.stdin.buffer)
    loop = make(*arguments)
    reply: Any = [loop.group, loop.name, loop.observation_size, loop.actions]
    while True:
        print(json.dumps(reply), file=replies, flush=True)
        try:
            reply = loop.time(pickle.load(sys.stdin.buffer))
        except (EOFError, KeyboardInterrupt):
            return


if __name__ == "__main__":
    _serve()
