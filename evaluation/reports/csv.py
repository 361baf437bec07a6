"""The CSV file: a row for each game."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from turncoat.core.game import Game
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


def rows(match: Match, played: Played, names: Mapping[Part, str]) -> bytes:
    game = match.game
    who = [_text(names.get(part, "")) for part in Part]
    same = [match.purpose, match.scenario.name, game.players, match.role, *who]
    fields = counted_fields(game)
    amounts = np.array([played.summaries[name] for name in fields], int).T.tolist()
    seats = [
        " ".join(str(seat) for seat, ours in enumerate(table) if ours)
        for table in (played.parts == Part.AGENT).tolist()
    ]
    scores, decisions = played.scores().tolist(), played.decisions.tolist()
    outcomes = played.summaries["outcome"].tolist()

    def cells(row: int, seed: int) -> list[Any]:
        start = [*same, seed, seats[row], scores[row]]
        if forfeiture := played.forfeitures.get(row):
            why = f"seat {forfeiture.seat}: {one_line(forfeiture.reason)}"
            return [*start, FORFEIT, why, decisions[row], *[""] * len(fields)]
        ending = game.engine.outcomes[outcomes[row]]
        return [*start, ending, "", decisions[row], *(amounts[row] if fields else ())]

    return _encoded(cells(row, seed) for row, seed in enumerate(played.seeds.tolist()))
