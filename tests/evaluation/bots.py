"""Users' bots, good and bad. Tests name them as `bots.py:Class`."""

import contextlib
import os
import random
import signal
import time
from pathlib import Path

import numpy as np


def named(name):
    return f"{__file__}:{name}"


class First:
    def act(self, view):
        return view.legal_actions[0]


class Dicey:
    """Uses the global generators, unseeded."""

    def act(self, view):
        return random.choice([np.random.choice(view.legal_actions), view.legal_actions[0]])


class Fragile(Dicey):
    def act(self, view):
        if random.random() < 0.02:
            raise KeyError("[bold]<script>alert(1)</script>\x1b[2J")
        return super().act(view)


class Mute:
    def act(self, view):
        pass


class Sleeper(First):
    def act(self, view):
        time.sleep(3600)


class Stubborn(First):
    """Swallows every interruption."""

    def act(self, view):
        while True:
            with contextlib.suppress(BaseException):
                time.sleep(3600)


class Crasher(First):
    def act(self, view):
        os.kill(os.getpid(), signal.SIGKILL)


class Hostage(Dicey):
    """Once, it writes its process's id to a file beside this one's copy, and waits to be killed."""

    games = 0

    def __init__(self):
        Hostage.games += 1
        trap = Path(__file__).with_name("trap")
        if Hostage.games > 50:
            with contextlib.suppress(FileNotFoundError):
                trap.unlink()
                trap.with_name(f"{os.getpid()}.pid").touch()
                time.sleep(120)
