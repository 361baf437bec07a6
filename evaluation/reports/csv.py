"""The CSV file: a row for each game."""

import csv
import io
from collections.abc import Iterable
from typing import Any

import numpy as np

from turncoat.core.game import Game
from turncoat.evaluation.entrants import Cast
from turncoat.evaluation.plan import Match
from turncoat.evaluation.played import Played
from turncoat.evaluation.seating import Part
from turncoat.evaluation.summaries import counted_fields
from turncoat.evaluation.tally import FORFEIT
from turncoat.evaluation.text import one_line

_COLUMNS = (
    *("match", "scenario", "players", "role", "agent", "partner", "others"),
    *("seed", "seats", "score", "outcome", "forfeit", "decisions"),
)


def _text(cell: str) -> str:
    """A leading quote stops a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _encoded(rows: Iterable[Iterable[Any]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(rows)
    return buffer.getvalue().encode()


def header(game: Game) -> bytes:
    return _encoded([[*_COLUMNS, *counted_fields(game)]])


def _who(cast: Cast | None, played: Played, part: Part) -> list[str]:
    """For a mixed table, the agents in the order of their seats."""
    if cast is None or not cast.lineup.mixed:
        return [_text(cast.name) if cast else ""] * len(played.seeds)
    tables = zip(played.names, played.parts == part, strict=True)
    return [_text(" | ".join(names[seats])) for names, seats in tables]


def rows(match: Match, played: Played, agent: str) -> bytes:
    game = match.game
    same = [match.purpose, match.scenario.name, game.players, match.role, _text(agent)]
    partners = _who(match.partners, played, Part.PARTNER)
    others = _who(match.others, played, Part.OTHERS)
    fields = counted_fields(game)
    amounts = np.array([played.summaries[name] for name in fields], int).T.tolist()
    seats = [
        " ".join(str(seat) for seat, ours in enumerate(table) if ours)
        for table in (played.parts == Part.AGENT).tolist()
    ]
    scores, decisions = played.scores().tolist(), played.decisions.tolist()
    outcomes = played.summaries["outcome"].tolist()

    def cells(row: int, seed: int) -> list[Any]:
        start = [*same, partners[row], others[row], seed, seats[row], scores[row]]
        if forfeiture := played.forfeitures.get(row):
            why = f"seat {forfeiture.seat}: {one_line(forfeiture.reason)}"
            return [*start, FORFEIT, why, decisions[row], *[""] * len(fields)]
        ending = game.engine.outcomes[outcomes[row]]
        return [*start, ending, "", decisions[row], *(amounts[row] if fields else ())]

    return _encoded(cells(row, seed) for row, seed in enumerate(played.seeds.tolist()))
