"""Times loops of random legal play against each other."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Loop:
    """Something to time.

    Attributes:
        group: The game that a measure of ours belongs to, or `peer`.
        advance: Plays for a moment, and returns the number of decisions made.
    """

    group: str
    name: str
    observation_size: int
    actions: int
    advance: Callable[[], int]
    close: Callable[[], Any] = lambda: None
    rates: list[float] = field(default_factory=list)

    def time(self, seconds: float) -> float:
        decisions, started = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - started) < seconds:
            decisions += self.advance()
        return decisions / elapsed

    def result(self) -> dict[str, Any]:
        return {
            "group": self.group,
            "name": self.name,
            "observation_size": self.observation_size,
            "actions": self.actions,
            "decisions_per_second": statistics.median(self.rates),
            "lowest": min(self.rates),
            "highest": max(self.rates),
        }


def race(loops: Sequence[Loop], seconds: float, repeats: int) -> None:
    """Warm each loop up, then time them in turn, so that a slow spell touches them all alike."""
    for loop in loops:
        loop.advance()
        loop.time(seconds / 2)
    for _ in range(repeats):
        for loop in loops:
            loop.rates.append(loop.time(seconds))
