"""Scratch space and ready-bound calls for single games, one set for each thread."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from turncoat.compiler.native import bind
from turncoat.compiler.records import fields
from turncoat.compiler.sources import Function
from turncoat.core.engine import Engine
from turncoat.core.events import EVENT_SIZE, Log, keep_seen
from turncoat.core.kernels import ILLEGAL, steps


class Scratch(threading.local):
    """Each call is compiled when it is first used, and gives results that nothing overwrites.

    The calls are closures, since each look-up of a thread's own attribute is slow.
    """

    def __init__(
        self, engine: Engine[Any, Any], content: Any, players: int, scale: np.ndarray
    ) -> None:
        self._engine, self._steps = engine, steps(engine)
        self._content, self._players, self._scale = content, players, scale
        self._mask = np.zeros(len(engine.action_names), np.int8)
        self._values = np.zeros(len(scale), np.float32)
        self.log = Log()
        self.log.on = True
        self._events = np.frombuffer(self.log.events, np.uint8).data  # type: ignore[call-overload]
        self._logging: dict[Function, Callable[..., Any]] = {}

    def run(self, kernel: Function, *arguments: Any) -> bytes:
        """Call an entry that takes the content and the log first, and give its events."""
        if kernel not in self._logging:
            self._logging[kernel] = bind(kernel, self._content, self.log)
        self._logging[kernel](*arguments)
        return self._events[: self.log.count * EVENT_SIZE].tobytes()

    def start(self, record: Any, seed: int) -> bytes:
        """Deal a game, and give its events."""
        return self.run(self._steps.start, self._players, record, seed)

    @cached_property
    def step(self) -> Callable[[Any, int], bytes | None]:
        """From a state and an action to its events, or to `None` if it is illegal."""
        try_action, events = bind(self._steps.try_action, self._content, self.log), self._events

        def step(record: Any, action: int) -> bytes | None:
            count = try_action(record, action)
            return None if count == ILLEGAL else events[: count * EVENT_SIZE].tobytes()

        return step

    @cached_property
    def seen(self) -> Callable[[bytes, int], bytes]:
        """From packed events and a seat to those that it saw."""
        log, events, sift = self.log, self._events, bind(keep_seen)
        room = len(events)

        def seen(packed: bytes, seat: int) -> bytes:
            if len(packed) > room:
                parts = range(0, len(packed), room)
                return b"".join(seen(packed[at : at + room], seat) for at in parts)
            events[: len(packed)], log.count = packed, len(packed) // EVENT_SIZE
            return events[: sift(log, seat) * EVENT_SIZE].tobytes()

        return seen

    @cached_property
    def counts(self) -> Callable[[Any, int], np.ndarray]:
        """From a state and a seat to its observation, unscaled."""
        counts = np.zeros(len(self._scale), np.uint8)
        fill = bind(self._steps.count_one, self._content, counts)

        def unscaled(record: Any, seat: int) -> np.ndarray:
            fill(record, seat)
            return counts.astype(np.int64)

        return unscaled

    @cached_property
    def mask(self) -> Callable[[Any], np.ndarray]:
        fill, copy = bind(self._steps.fill_mask, self._content, self._mask), self._mask.copy

        def mask(record: Any) -> np.ndarray:
            fill(record)
            return copy()

        return mask

    @cached_property
    def values(self) -> Callable[[Any, int], np.ndarray]:
        """From a state and a seat to its observation."""
        fill = bind(self._steps.fill_values, self._content, self._scale, self._values)
        copy = self._values.copy

        def values(record: Any, seat: int) -> np.ndarray:
            fill(record, seat)
            return copy()

        return values

    @cached_property
    def both(self) -> Callable[[Any, int], tuple[np.ndarray, np.ndarray]]:
        """From a state and a seat to its observation and its mask."""
        fill = bind(self._steps.fill_both, self._content, self._scale, self._values, self._mask)
        copy_values, copy_mask = self._values.copy, self._mask.copy

        def both(record: Any, seat: int) -> tuple[np.ndarray, np.ndarray]:
            fill(record, seat)
            return copy_values(), copy_mask()

        return both

    @cached_property
    def reward(self) -> Callable[[Any, int], float]:
        return bind(self._steps.reward_of, self._content)

    @cached_property
    def role(self) -> Callable[[Any, int], int]:
        return bind(self._steps.role_of, self._content)

    @cached_property
    def summary(self) -> Callable[[Any], dict[str, Any]]:
        kind, content = self._engine.summary, self._content
        summarise, names = bind(self._engine.summarise), list(fields(kind))

        def summary(record: Any) -> dict[str, Any]:
            summarise(record, content, counts := kind())
            return {name: getattr(counts, name) for name in names}

        return summary

    @cached_property
    def look(self) -> Callable[[Any, Any, int], None]:
        return bind(self._steps.look, self._content)

    @cached_property
    def imagine(self) -> Callable[[Any, Any, int, int], None]:
        return bind(self._steps.imagine, self._content)
