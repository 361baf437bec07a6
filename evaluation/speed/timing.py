"""Times loops of random legal play against each other."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

TURNS = 10
"""The parts of one run. Loops take turns between them, so a run sees the same machine for all."""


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

    def time(self, seconds: float) -> tuple[int, float]:
        """Play for at least this long. Gives the decisions made and the time taken."""
        decisions, started = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - started) < seconds or not decisions:
            decisions += self.advance()
        return decisions, elapsed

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
    """Warm each loop up, then give it `repeats` runs of `seconds`, each in short turns."""
    for loop in loops:
        loop.advance()
        loop.time(seconds / 2)
    for _ in range(repeats):
        decisions, spent = [0] * len(loops), [0.0] * len(loops)
        for turn in range(1, TURNS + 1):
            for place, loop in enumerate(loops):
                if (owed := seconds * turn / TURNS - spent[place]) > 0:
                    made, taken = loop.time(owed)
                    decisions[place] += made
                    spent[place] += taken
        for loop, made, taken in zip(loops, decisions, spent, strict=True):
            loop.rates.append(made / taken)
