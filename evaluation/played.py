"""The record of some finished games, from which every figure is worked out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from turncoat.agents.language.transcripts import Consultation, usage_of
from turncoat.core.batch import share
from turncoat.evaluation.seating import Part


class Forfeiture(NamedTuple):
    """Who forfeited, and why."""

    seat: int
    reason: str


@dataclass
class Played:
    """Some games, a row for each.

    Attributes:
        parts: The `Part` of each seat.
        names: Who sat in each seat.
        rewards: By seat. After a forfeit, the offender's side has 0 and the other side 1.
        summaries: All 0 for a forfeited game.
        forfeitures: The forfeits, by row.
        actions: Kept only for a plan that keeps replays or conduct.
        consultations: By row, the questions that language models were asked.
    """

    seeds: np.ndarray
    parts: np.ndarray
    names: np.ndarray
    rewards: np.ndarray
    summaries: np.ndarray
    decisions: np.ndarray
    forfeitures: dict[int, Forfeiture]
    actions: list[list[int]]
    consultations: dict[int, list[Consultation]] = field(default_factory=dict)

    def scores(self, part: Part = Part.AGENT) -> np.ndarray:
        return share(self.rewards.astype(float), self.parts == part)

    def usage(self, rows: Iterable[int], own: bool = True) -> Counter[str]:
        """What models were asked in some games: in the agent's seats, or else in the rest."""
        return usage_of(
            each
            for row in rows
            for each in self.consultations.get(row, ())
            if (self.parts[row, each.moment.seat] == Part.AGENT) == own
        )

    def finished(self) -> np.ndarray:
        return ~np.isin(np.arange(len(self.seeds)), list(self.forfeitures))
