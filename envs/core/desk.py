"""Scratch space and ready-bound calls for single games, one set for each thread."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from turncoat.core.compiler.native import bind
from turncoat.core.compiler.sources import Function
from turncoat.core.events import EVENT_SIZE, Log
from turncoat.core.kernels import steps

if TYPE_CHECKING:
    from turncoat.core.game import Game


class Desk(threading.local):
    """Each call is compiled when it is first used. `mask`, `values` and `log` are overwritten.

    Attributes:
        logged: Gives the events of the last call that took the log.
        shown: Gives copies of `values` and `mask`. Both are closures, since each look-up of a
            thread's own attribute is slow.
    """

    def __init__(self, game: "Game") -> None:
        self._steps = steps(game.engine)
        self._content, self._players, self._scale = game.content, game.players, game.scale
        self.mask = mask = np.zeros(len(game.action_names), np.int8)
        self.values = values = np.zeros(game.observation_size, np.float32)
        self.log = Log()
        self.log.on = True
        log, events = self.log, np.frombuffer(self.log.events, np.uint8).data  # type: ignore[call-overload]
        self.logged: Callable[[], bytes]
        self.logged = lambda: events[: log.count * EVENT_SIZE].tobytes()
        self.shown: Callable[[], tuple[np.ndarray, np.ndarray]]
        self.shown = lambda: (values.copy(), mask.copy())
        self._logging: dict[Function, Callable[..., Any]] = {}

    def logging(self, kernel: Function) -> Callable[..., Any]:
        """An entry with the content and the log bound."""
        if kernel not in self._logging:
            self._logging[kernel] = bind(kernel, self._content, self.log)
        return self._logging[kernel]

    def __getattr__(self, name: str) -> Callable[..., Any]:
        leading = {
            "start": (self.log, self._players),
            "try_action": (self.log,),
            "fill_mask": (self.mask,),
            "fill_values": (self._scale, self.values),
            "fill_both": (self._scale, self.values, self.mask),
            "look": (),
            "imagine": (),
        }
        if name not in leading:
            raise AttributeError(name)
        bound = bind(getattr(self._steps, name), self._content, *leading[name])
        setattr(self, name, bound)
        return bound
