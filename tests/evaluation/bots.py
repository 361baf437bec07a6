"""Users' bots, good and bad. Tests name them as `bots.py:Class`."""

import contextlib
import io
import os
import random
import signal
import sys
import time
import zlib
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


class FirstOfEach:
    """`First`, for many games at once."""

    def act_batch(self, views):
        return views.action_masks.argmax(axis=1)


class Sampler:
    """A network that is made at random, and draws its actions from the global generator."""

    batch_size = 8

    def __init__(self):
        self.liking = np.random.random(4096)

    def act_batch(self, views):
        masks = views.action_masks
        return (masks * (self.liking[: masks.shape[1]] + np.random.random(masks.shape))).argmax(1)


def recall(memory, events, history):
    """A number that any lost, repeated or stray event would change."""
    return zlib.crc32(f"{memory} {events} {len(history)} {history[-1:]}".encode())


class Remembers:
    memory = 0

    def act(self, view):
        self.memory = recall(self.memory, [list(event) for event in view.events], view.history)
        return view.legal_actions[self.memory % len(view.legal_actions)]


class RemembersEach:
    """`Remembers`, for many games at once."""

    def __init__(self):
        self.memories = {}

    def act_batch(self, views):
        actions = []
        for row, key in enumerate(zip(views.games, views.seats, strict=True)):
            memory = 0 if views.first[row] else self.memories[key]
            events = views.events[row, : views.event_counts[row]].tolist()
            memory = self.memories[key] = recall(memory, events, views[row].history)
            legal = views.action_masks[row].nonzero()[0]
            actions.append(legal[memory % len(legal)])
        return actions


class SleepsForEach:
    def act_batch(self, views):
        time.sleep(3600)


class CrashesForEach:
    def act_batch(self, views):
        os.kill(os.getpid(), signal.SIGKILL)


class Quitter:
    def act(self, view):
        os._exit(0)


class QuitsForEach:
    def act_batch(self, views):
        os._exit(0)


class Silencer(First):
    def act(self, view):
        sys.stdout = io.StringIO()
        return super().act(view)


class Wanderer(First):
    def act(self, view):
        os.chdir(os.path.dirname(os.getcwd()))
        return super().act(view)
