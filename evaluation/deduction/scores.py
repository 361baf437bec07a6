"""Scoring suspicions, and the file of results."""

import json
import os
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from turncoat.evaluation.deduction.cases import Case
from turncoat.evaluation.results import Count, Entry, Gap, Rate, Usage
from turncoat.evaluation.statistics import clustered_mean, wilson
from turncoat.evaluation.text import Line, Word
from turncoat.files.schema import Schema
from turncoat.files.writing import write_file

UNINFORMED = "uninformed"
_TIE = 1e-9


class Mark(NamedTuple):
    """How one case was answered. `gain` is the uninformed guess's Brier score less this one."""

    seed: int
    round: int
    traitor: str
    brier: float
    accuracy: float
    gain: float


def marked(case: Case, chances: np.ndarray | None, prior: float) -> Mark:
    """Only the other seats count. With no `chances`, it is the uninformed guess that is marked."""
    guilty = np.delete(case.guilty, case.view.seat)
    given = np.full(len(guilty), prior) if chances is None else np.delete(chances, case.view.seat)
    brier, uninformed = (float(np.mean((each - guilty) ** 2)) for each in (given, prior))
    verdicts, right = np.append(given, 1 - given.sum()), np.append(guilty, not guilty.any())
    accuracy = float(right[verdicts >= verdicts.max() - _TIE].mean())
    return Mark(case.seed, case.round, case.traitor, brier, accuracy, uninformed - brier)


class Score(Schema):
    """One agent's suspicions, over all views or those of one `round` or `traitor`.

    Attributes:
        brier: The mean squared error of its chances for the other seats. Lower is better.
        accuracy: How often its likeliest verdict, a seat or nobody, was right. Ties share it.
        gain: How far its Brier score is below the uninformed guess's on the same views.
        usage: Of a language model. Where no reply was read, the uninformed guess is its fallback.
    """

    agent: Line
    round: Count | None = None
    traitor: Line | None = None
    games: Count
    views: Count
    brier: Rate
    brier_interval: tuple[Rate, Rate]
    accuracy: Rate
    accuracy_interval: tuple[Rate, Rate]
    gain: Gap
    gain_interval: tuple[Gap, Gap]
    usage: Usage | None = None


def score(agent: str, marks: Sequence[Mark], **more: Any) -> Score:
    """Each view weighs the same, and the intervals take a game's views as one observation."""
    seeds, _, _, briers, hits, gains = zip(*marks, strict=True)
    games, accuracy = len(set(seeds)), float(np.mean(hits))
    brier, brier_interval = clustered_mean(briers, seeds, (0, 1))
    gain, gain_interval = clustered_mean(gains, seeds, (-1, 1))
    return Score(
        agent=agent,
        games=games,
        views=len(marks),
        brier=brier,
        brier_interval=brier_interval,
        accuracy=accuracy,
        accuracy_interval=wilson(accuracy * games, games),
        gain=gain,
        gain_interval=gain_interval,
        **more,
    )


class Deduction(Schema):
    """What `deduce` found.

    Attributes:
        loyal: Who played the loyal seats of the recorded games, and `traitors` who played theirs.
        prior: The uninformed guess: the chance that the deal gives each other seat.
        results: One for each agent.
        by_round: The same for each round, the uninformed guess first; `by_traitor` likewise.
    """

    format: Literal["turncoat-deduction"]
    version: Literal[1]
    game: Word
    options: dict[str, Any]
    content_hash: Word
    versions: dict[Word, Line]
    seed: Count
    games: Count
    agents: list[Entry]
    loyal: Entry
    traitors: Entry
    prior: Rate
    results: list[Score]
    uninformed: Score
    by_round: list[Score]
    by_traitor: list[Score]

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(
            path, json.dumps(self.model_dump(mode="json", exclude_none=True), indent=1) + "\n"
        )
