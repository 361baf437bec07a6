"""The files to which an evaluation adds rows as it plays: games, conduct and transcripts."""

from collections.abc import Iterator

from turncoat.evaluation.deeds import COLUMNS, conduct_of_game
from turncoat.evaluation.plan import Match, Plan
from turncoat.evaluation.played import Played
from turncoat.evaluation.reports import csv as sheet
from turncoat.evaluation.reports.transcripts import transcript_lines
from turncoat.evaluation.running.replays import label_of
from turncoat.evaluation.seating import Part


def headers(plan: Plan) -> dict[str, bytes]:
    """What opens each of the plan's sheets, by the name of its flag."""
    found = {
        "csv": sheet.header(plan),
        "conduct": sheet.encoded([[*COLUMNS, "scenario", "evaluated", "own_seat"]]),
        "transcripts": b"",
    }
    return {flag: found[flag] for flag in plan.sheets}


def rows(flag: str, plan: Plan, match: Match, agent: int, played: Played) -> bytes:
    """One sheet's rows on some games of a measured agent."""
    name = plan.entrants[agent].name
    if flag == "csv":
        return sheet.rows(plan, match, played, name)
    label = label_of(plan, match, agent)
    if flag == "conduct":
        return sheet.encoded(_conduct(label, match, name, played))
    return b"".join(_transcripts(label, played))


def _conduct(label: str, match: Match, name: str, played: Played) -> Iterator[list[object]]:
    for row, seed in enumerate(played.seeds.tolist()):
        moves, names = played.actions[row], played.names[row].tolist()
        for deed in conduct_of_game(f"{label}-{seed}", match.game, seed, moves, names):
            own = played.parts[row, deed["seat"]] == Part.AGENT
            yield [*deed.values(), match.scenario.name, name, int(own)]


def _transcripts(label: str, played: Played) -> Iterator[bytes]:
    for row, consultations in sorted(played.consultations.items()):
        seed = int(played.seeds[row])
        for each in consultations:
            yield transcript_lines(
                f"{label}-{seed}", seed, played.names[row, each.moment.seat], each
            )
