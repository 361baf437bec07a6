"""The CSV file: a row for each game."""

import csv
import io
from collections.abc import Iterable
from typing import Any

import numpy as np

from turncoat.evaluation.entrants import Cast
from turncoat.evaluation.plan import Match, Plan
from turncoat.evaluation.played import Played
from turncoat.evaluation.seating import Part
from turncoat.evaluation.summaries import counted_fields
from turncoat.evaluation.tally import FORFEIT
from turncoat.evaluation.text import one_line

_COLUMNS = (
    *("match", "scenario", "players", "role", "agent", "partner", "others"),
    *("seed", "seats", "score", "outcome", "forfeit", "decisions"),
)
_USAGE = ("calls", "unread", "fallbacks", "prompt_tokens", "completion_tokens")


def _inert(cell: Any) -> Any:
    """A leading quote stops a spreadsheet from running the cell as a formula."""
    runs = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs else cell


def encoded(rows: Iterable[Iterable[Any]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return buffer.getvalue().encode()


def header(plan: Plan) -> bytes:
    more = [*_USAGE * plan.has_models, *["warning"] * bool(plan.warnings)]
    return encoded([[*_COLUMNS, *counted_fields(plan.game), *more]])


def _who(cast: Cast | None, played: Played, part: Part) -> list[str]:
    """For a mixed table, the agents in the order of their seats."""
    if cast is None or not cast.lineup.mixed:
        return [cast.name if cast else ""] * len(played.seeds)
    tables = zip(played.names, played.parts == part, strict=True)
    return [" | ".join(names[seats]) for names, seats in tables]


def rows(plan: Plan, match: Match, played: Played, agent: str) -> bytes:
    game = match.game
    same = [match.purpose, match.scenario.name, game.players, match.role, agent]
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

    def more(row: int) -> list[Any]:
        usage = [played.usage([row])[name] for name in _USAGE * plan.has_models]
        warned = (f"{who} {why}" for who, why in plan.warnings.items() if who in played.names[row])
        return [*usage, *[" ".join(warned)] * bool(plan.warnings)]

    seeds = enumerate(played.seeds.tolist())
    return encoded(cells(row, seed) + more(row) for row, seed in seeds)
