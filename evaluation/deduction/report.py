"""What `deduce` found, as tables."""

from collections.abc import Iterator, Sequence

from turncoat.evaluation.deduction.scores import Deduction, Score
from turncoat.evaluation.reports.tables import ReportTable, options_line, usage_table, with_range
from turncoat.evaluation.reports.terminal import print_tables
from turncoat.evaluation.text import one_line


def print_deduction(found: Deduction) -> None:
    headline = (
        f"{found.game}: {options_line(found.options)}, seed {found.seed}, {found.games:,} games, "
        f"loyal {found.loyal.name}, traitors {found.traitors.name}"
    )
    models = [([each.agent], each.usage) for each in found.results]
    tables = [
        _overall(found),
        usage_table(["agent"], models),
        *_split("round", found.by_round),
        *_split("traitor", found.by_traitor),
    ]
    print_tables(one_line(headline), [table for table in tables if table.rows])


def _interval(value: float, interval: tuple[float, float], sign: str = "") -> str:
    return f"{value:{sign}.3f} ({interval[0]:{sign}.3f} to {interval[1]:{sign}.3f})"


def _brier(score: Score) -> str:
    return _interval(score.brier, score.brier_interval)


def _accuracy(score: Score) -> str:
    return with_range(score.accuracy, score.accuracy_interval)


def _overall(found: Deduction) -> ReportTable:
    rows = [
        [s.agent, _brier(s), _interval(s.gain, s.gain_interval, "+"), _accuracy(s)]
        for s in found.results
    ]
    guess = found.uninformed
    rows.append([guess.agent, _brier(guess), "", _accuracy(guess)])
    notes = [
        f"The uninformed guess answered {s.usage.fallbacks:,} of {s.views:,} views for {s.agent}."
        for s in found.results
        if s.usage and s.usage.fallbacks
    ]
    notes.append(
        f"Over {guess.views:,} views. A lower Brier score is better. The uninformed guess gives "
        f"each other seat {found.prior:.1%}."
    )
    columns = ["agent", "Brier score", "gain on the uninformed guess", "accuracy in %"]
    return ReportTable("scores", "Suspicions (95% interval)", columns, rows, note=" ".join(notes))


def _split(field: str, scores: Sequence[Score]) -> Iterator[ReportTable]:
    groups: dict[object, list[Score]] = {}
    for score in scores:
        groups.setdefault(getattr(score, field), []).append(score)
    columns = [field, "views", *(score.agent for score in next(iter(groups.values())))]
    for title, cell in (("Brier score", _brier), ("Accuracy in %", _accuracy)):
        rows = [[str(key), f"{row[0].views:,}", *map(cell, row)] for key, row in groups.items()]
        yield ReportTable(field, f"{title}, by {field}", columns, rows)
