"""Results as tables of plain text, which the terminal and the HTML page both show."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from turncoat.evaluation.results import Matrix, Regret, Result, Results
from turncoat.evaluation.text import one_line

_SHOWN_FORFEITS = 5
_SHARES = ("traitor_present", "traitor_win_rate")
_MATRICES = {
    "loyal": ("Cross-play: loyal win rate", "loyal \\ traitor"),
    "traitor": ("Cross-play: traitor win rate", "traitor \\ loyal"),
    "strangers": ("Cross-play: win rate of one seat among strangers", "agent \\ teammates"),
}


class ReportTable(NamedTuple):
    """The first `labels` columns hold words, and the rest numbers. `key` tells tables apart."""

    key: str
    title: str
    columns: list[str]
    rows: list[list[str]]
    labels: int = 1
    note: str = ""


def percent(rate: float) -> str:
    return f"{100 * rate:.1f}%"


def _range(interval: tuple[float, float], sign: str = "") -> str:
    return f"{100 * interval[0]:{sign}.1f} to {100 * interval[1]:{sign}.1f}"


def _give_or_take(rate: float, interval: tuple[float, float]) -> str:
    return f"{100 * rate:.1f} ±{100 * max(rate - interval[0], interval[1] - rate):.1f}"


def words(key: str) -> str:
    return key.replace("_", " ")


def headline(results: Results) -> str:
    """What was played, in one line."""
    if results.suite:
        facts = [f"suite {results.suite}"]
    else:
        facts = [
            f"{key} {_option(value)}" for key, value in results.options.items() if value is not None
        ]
        facts.append(f"seed {results.scenarios[0].seed}")
    if results.others:
        facts.append(f"others {results.others.name}")
    return one_line(f"{results.game}: {', '.join(facts)}")


def _option(value: object) -> str:
    return " ".join(map(str, value)) if isinstance(value, list) else str(value).lower()


def tables(results: Results) -> list[ReportTable]:
    found = [
        _win_rates(results.results),
        _differences(results),
        _methods(results),
        _breakdown("players", "By number of players", results.by_players),
        _breakdown("scenario", "By scenario", results.by_scenario),
        _losses(results.results),
        *_averages(results.results),
        *map(_matrix, results.cross_play),
        _regrets(results.battle_regret),
        _forfeits(results),
    ]
    return [table for table in found if table.rows]


def by_role(results: Sequence[Result]) -> dict[str, list[Result]]:
    roles = dict.fromkeys(result.role for result in results)
    return {role: [result for result in results if result.role == role] for role in roles}


def _win_rates(results: Sequence[Result]) -> ReportTable:
    columns = ["agent", "role", "games", "win rate", "95% interval"]
    rows = [
        [r.agent, r.role, f"{r.games:,}", percent(r.win_rate), _range(r.interval)] for r in results
    ]
    if any(result.colony_rate is not None for result in results):
        columns.append("colony")
        rows = [[*row, percent(r.colony_rate or 0)] for row, r in zip(rows, results, strict=True)]
    if any(result.forfeits for result in results):
        columns.append("forfeits")
        rows = [[*row, f"{r.forfeits:,}"] for row, r in zip(rows, results, strict=True)]
    return ReportTable("win_rates", "Win rates", columns, rows, 2)


def _differences(results: Results) -> ReportTable:
    rows = []
    compared = {(d.role, *sorted((d.agent, d.against))) for d in results.differences}
    for role, group in by_role(results.results).items():
        best = max(group, key=lambda result: result.win_rate).agent
        for result in group:
            if (role, *sorted((result.agent, best))) in compared:
                gap = results.difference(result.agent, best, role)
                points = f"{100 * gap.difference:+.1f}"
                rows.append([result.agent, role, best, points, _range(gap.interval, "+")])
    columns = ["agent", "role", "against", "points", "95% interval"]
    return ReportTable("differences", "Paired differences from the best", columns, rows, 3)


def _methods(results: Results) -> ReportTable:
    rows = [
        [m.name, m.role, str(len(m.agents)), percent(m.iqm), _range(m.interval)]
        for m in results.methods
    ]
    columns = ["method", "role", "runs", "interquartile mean", "95% interval"]
    return ReportTable("methods", "Across training seeds", columns, rows, 2)


def _breakdown(field: str, title: str, results: Sequence[Result]) -> ReportTable:
    agents = list(dict.fromkeys(result.agent for result in results))
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for role, group in by_role(results).items():
        for result in group:
            row = cells.setdefault((str(getattr(result, field)), role), {})
            row[result.agent] = _give_or_take(result.win_rate, result.interval)
    rows = [[*key, *(row.get(agent, "") for agent in agents)] for key, row in cells.items()]
    return ReportTable(field, f"{title}: win rate in %", [field, "role", *agents], rows, 2)


def _losses(results: Sequence[Result]) -> ReportTable:
    endings = list(dict.fromkeys(ending for result in results for ending in result.losses))
    rows = [[r.agent, r.role, *(percent(r.losses.get(e, 0)) for e in endings)] for r in results]
    title = "Why games were lost: share of all games, by how they ended"
    return ReportTable(
        "losses", title, ["agent", "role", *map(words, endings)], rows if endings else [], 2
    )


def _averages(results: Sequence[Result]) -> Iterator[ReportTable]:
    def cell(result: Result, name: str) -> str:
        if name not in result.averages:
            return ""
        return percent(result.averages[name]) if name in _SHARES else f"{result.averages[name]:.2f}"

    for role, group in by_role(results).items():
        names = dict.fromkeys(name for r in group for name, mean in r.averages.items() if mean)
        rows = [[words(n), *(cell(r, n) for r in group)] for n in names if n != "colony"]
        yield ReportTable(
            "averages", f"An average game: {role}", ["", *(r.agent for r in group)], rows
        )


def _matrix(matrix: Matrix) -> ReportTable:
    title, corner = _MATRICES[matrix.name]
    rows = [
        [agent, *(_give_or_take(cell.win_rate, cell.interval) for cell in cells)]
        for agent, cells in zip(matrix.rows, matrix.cells, strict=True)
    ]
    return ReportTable(matrix.name, f"{title} in %", [corner, *matrix.columns], rows)


def _regrets(regrets: Sequence[Regret]) -> ReportTable:
    def figures(found: Regret) -> list[str]:
        if found.regret is None or found.interval is None or found.best_win_rate is None:
            return ["", "", ""]
        return [percent(found.best_win_rate), f"{100 * found.regret:.1f}", _range(found.interval)]

    rows = [[r.agent, str(r.players), f"{r.battles:,}", *figures(r)] for r in regrets]
    columns = ["agent", "heroes", "battles", "best play wins", "points lost", "95% interval"]
    note = " ".join(f"{r.agent} failed to move: {r.failure}." for r in regrets if r.failure)
    return ReportTable("regret", "Regret in the battle", columns, rows, note=note)


def _forfeits(results: Results) -> ReportTable:
    shown: dict[str, list[list[str]]] = {}
    for f in results.forfeits:
        where = [f.role, *([f.scenario] if results.suite else [])]
        where += [f.match] if f.match != "benchmark" else []
        where += [f"with {f.agent}"] if f.by != f.agent else []
        shown.setdefault(f.by, []).append([f.by, ", ".join(where), str(f.seed), f.reason[:200]])
    rows = [row for group in shown.values() for row in group[:_SHOWN_FORFEITS]]
    note = "To play one again, give its role and options with --seed SEED --games 1 --replays DIR."
    title = f"Forfeits: {results.forfeited_games:,} in all"
    return ReportTable("forfeits", title, ["by", "playing", "seed", "reason"], rows, 4, note)
