"""Results as tables of plain text, which every form of the report shows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from turncoat.evaluation.results import (
    Exploitability,
    Matrix,
    Regret,
    Result,
    Results,
    Setting,
    Usage,
)
from turncoat.evaluation.summaries import averaged_among
from turncoat.evaluation.text import one_line

_SHOWN_FORFEITS = 5
_SHARES = ("traitor_present", "traitor_win_rate", "traitor_exiled")
_OVER = {
    None: "finished games",
    "traitor_present": "those with a traitor",
    "sabotage": "those with sabotage",
}
_MATRICES = {
    "loyal": ("Cross-play with a traitor in every deal: loyal win rate", "loyal \\ traitor"),
    "traitor": ("Cross-play with a traitor in every deal: traitor win rate", "traitor \\ loyal"),
    "strangers": ("Cross-play: win rate of one seat beside each agent", "agent \\ teammates"),
}
_LEADERBOARD_NOTES = {
    "with strangers": "With strangers: only the scenarios that seat agents held out from training.",
    "exploiter wins": "Exploiter: a policy for the other role, trained against that agent alone.",
}
_OWN_OBJECTIVE = "missed own objective"
_LOSS_REASONS = {
    # Each player has a secret objective, and so can lose a game that ends as their side wished.
    ("dead-of-winter", "loyal", "objective met"): _OWN_OBJECTIVE,
    ("dead-of-winter", "traitor", "objective met"): "colony met its objective",
    ("dead-of-winter", "traitor", "morale lost"): _OWN_OBJECTIVE,
    ("dead-of-winter", "traitor", "two exiles"): _OWN_OBJECTIVE,
}
"""By game, role and ending, where the ending's own name is not why the seat lost."""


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


def with_range(rate: float, interval: tuple[float, float]) -> str:
    return f"{100 * rate:.1f} ({_range(interval)})"


def words(key: str) -> str:
    return key.replace("_", " ")


def headline(results: Results) -> str:
    """What was played, in one line."""
    facts = [f"suite {results.suite}" if results.suite else options_line(results.options)]
    if results.blind or not results.suite:
        facts.append(f"{'blind, ' if results.blind else ''}seed {results.scenarios[0].seed}")
    if results.partners:
        facts.append(f"partners {results.partners.name}")
    if results.others:
        facts.append(f"others {results.others.name}")
    return one_line(f"{results.game}: {', '.join(facts)}")


def options_line(options: Mapping[str, Any]) -> str:
    def shown(value: object) -> str:
        return " ".join(map(str, value)) if isinstance(value, list) else str(value).lower()

    given = (f"{key} {shown(value)}" for key, value in options.items() if value is not None)
    return one_line(", ".join(given))


def loss_reasons(game: str, result: Result) -> dict[str, float]:
    """`result.losses`, by why the seats lost."""
    shares: dict[str, float] = {}
    for ending, share in result.losses.items():
        reason = _LOSS_REASONS.get((game, result.role, ending), words(ending))
        shares[reason] = shares.get(reason, 0) + share
    return shares


def tables(results: Results) -> list[ReportTable]:
    found = [
        _qualified(_leaderboard(results), results),
        _qualified(_win_rates(results.results, _how_roles_were_dealt(results)), results),
        _usage(results.results),
        _differences(results),
        _exploitability(results.exploitability or []),
        _methods(results),
        _breakdown("players", "By number of players", results.by_players),
        _breakdown("scenario", "By scenario", results.by_scenario),
        _scenarios(results),
        *_losses(results),
        *_averages(results.results),
        *(_matrix(matrix, results) for matrix in results.cross_play),
        _regrets(results.battle_regret),
        _forfeits(results),
    ]
    return [table for table in found if table.rows]


def by_role(results: Sequence[Result]) -> dict[str, list[Result]]:
    roles = dict.fromkeys(result.role for result in results)
    return {role: [result for result in results if result.role == role] for role in roles}


def _how_roles_were_dealt(results: Results) -> str:
    """What the headline's options leave unsaid."""
    if not any(setting.role == "traitor" for setting in results.scenarios) or results.suite:
        return ""
    options = results.scenarios[-1].options
    forced = {key: value for key, value in options.items() if results.options.get(key) != value}
    return f"The traitor's games are dealt with {options_line(forced)}." if forced else ""


def caveats(results: Results) -> list[str]:
    """Whatever makes a score other than the agent's own."""
    found = [f"Warning: {warning}." for warning in results.warnings or ()]
    for r in results.results:
        for whose, usage in ((r.agent, r.usage), (f"the others beside {r.agent}", r.others_usage)):
            if usage and usage.fallbacks:
                share = f"{usage.fallbacks:,} of {usage.questions:,} questions"
                found.append(f"A fallback answered {share} for {whose} ({r.role}).")
    return found


def _qualified(table: ReportTable, results: Results) -> ReportTable:
    return table._replace(note=" ".join([*caveats(results), table.note]).strip())


def _usage(results: Sequence[Result]) -> ReportTable:
    labelled = [
        ([r.agent, r.role, seats], usage)
        for r in results
        for seats, usage in (("its own", r.usage), ("the others", r.others_usage))
    ]
    return usage_table(["agent", "role", "seats"], labelled)


def usage_table(labels: list[str], found: Sequence[tuple[list[str], Usage | None]]) -> ReportTable:
    rows = [[*cells, *(f"{count:,}" for _, count in usage)] for cells, usage in found if usage]
    columns = [*labels, *map(words, Usage.model_fields)]
    return ReportTable("usage", "Language models", columns, rows, len(labels))


def _leaderboard(results: Results) -> ReportTable:
    """Each agent's win rate beside its harder tests, if it had any."""
    strangers, exploited = results.with_strangers or [], results.exploitability or []
    figures = {
        "win rate": {(r.role, r.agent): (r.win_rate, r.interval) for r in results.results},
        "with strangers": {(r.role, r.agent): (r.win_rate, r.interval) for r in strangers},
        "exploiter wins": {
            (e.role, e.agent): (e.exploiter_win_rate, e.interval) for e in exploited
        },
    }
    shown = {name: column for name, column in figures.items() if column}
    ranked = [
        (role, result.agent)
        for role, group in by_role(results.results).items()
        for result in sorted(group, key=lambda result: -result.win_rate)
    ]
    rows = [
        [*key, *(with_range(*column[key]) if key in column else "" for column in shown.values())]
        for key in (ranked if len(shown) > 1 else ())
    ]
    notes = [_LEADERBOARD_NOTES[name] for name in shown if name in _LEADERBOARD_NOTES]
    title, columns = "Leaderboard, in % (95% interval)", ["role", "agent", *shown]
    return ReportTable("leaderboard", title, columns, rows, 2, " ".join(notes))


def _exploitability(found: Sequence[Exploitability]) -> ReportTable:
    def figures(e: Exploitability) -> list[str]:
        counts = [f"{count:,}" for count in (e.runs, e.steps, e.games)]
        return [*counts, percent(e.exploiter_win_rate), _range(e.interval)]

    rows = [[e.agent, e.role, *figures(e)] for e in found]
    columns = ["agent", "role", "runs", "steps", "games", "exploiter wins", "95% interval"]
    played = dict.fromkeys(f"Played with {options_line(e.options)}." for e in found)
    note = " ".join(["Of several training runs, the one that won most.", *played])
    return ReportTable("exploitability", "Exploitability", columns, rows, 2, note)


def _win_rates(results: Sequence[Result], note: str) -> ReportTable:
    if any(result.role != "cooperative" for result in results):
        note = f"A win rate is the share of the agent's seats that won. {note}".strip()
    columns = ["agent", "role", "games", "win rate", "95% interval"]
    rows = [
        [r.agent, r.role, f"{r.games:,}", percent(r.win_rate), _range(r.interval)] for r in results
    ]
    if any(result.colony_rate is not None for result in results):
        columns.append("main objective met")
        rows = [[*row, percent(r.colony_rate or 0)] for row, r in zip(rows, results, strict=True)]
    if any(result.forfeits for result in results):
        columns.append("forfeits")
        rows = [[*row, f"{r.forfeits:,}"] for row, r in zip(rows, results, strict=True)]
    if any(result.usage for result in results):
        columns += ["calls", "unread replies", "fallback moves"]
        for row, usage in zip(rows, (result.usage for result in results), strict=True):
            counts = (usage.calls, usage.unread, usage.fallbacks) if usage else ()
            row += [f"{count:,}" for count in counts] or [""] * 3
    return ReportTable("win_rates", "Win rates", columns, rows, 2, note)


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
            row[result.agent] = with_range(result.win_rate, result.interval)
    rows = [[*key, *(row.get(agent, "") for agent in agents)] for key, row in cells.items()]
    title = f"{title}: win rate in % (95% interval)"
    return ReportTable(field, title, [field, "role", *agents], rows, 2)


def _losses(results: Results) -> Iterator[ReportTable]:
    for role, group in by_role(results.results).items():
        shares = {result.agent: loss_reasons(results.game, result) for result in group}
        reasons = list(dict.fromkeys(reason for each in shares.values() for reason in each))
        rows = [[who, *(percent(each.get(r, 0)) for r in reasons)] for who, each in shares.items()]
        whole = "games" if role == "cooperative" else "its seats"
        title = f"Why it lost, as a share of all {whole}: {role}"
        yield ReportTable(f"losses_{role}", title, ["agent", *reasons], rows if reasons else [])


def _scenarios(results: Results) -> ReportTable:
    """What each scenario of a suite is, from the results alone, so that old ones explain theirs."""

    def row(settings: list[Setting]) -> list[str]:
        first = settings[0]
        changed = {k: v for k, v in first.options.items() if v != results.options.get(k)}
        options = options_line({"players": first.options.get("players")} | changed)
        others = None if first.role == "cooperative" else first.others or results.others
        seated = [entry.name if entry else "" for entry in (others, first.partners)]
        return [first.name, " and ".join(each.role for each in settings), options, *seated]

    named: dict[str, list[Setting]] = {}
    for setting in results.scenarios if results.suite else ():
        named.setdefault(setting.name, []).append(setting)
    note = (
        f"Other options: {options_line(results.options)}. Beside partners the agent has one seat, "
        "and otherwise every seat of its role. Of several agents, each seat draws one."
    )
    if any(setting.role == "traitor" for setting in results.scenarios):
        note += " The traitor role is played with a traitor in every deal."
    columns = ["scenario", "roles", "options", "other role", "partners"]
    rows = list(map(row, named.values()))
    return ReportTable("scenarios", "Scenarios", columns, rows, len(columns), note)


def _averages(results: Sequence[Result]) -> Iterator[ReportTable]:
    for role, group in by_role(results).items():
        means = [_means(result.averages) for result in group]
        keys = dict.fromkeys(key for each in means for key, mean in each.items() if mean)
        rows = [
            [words(name), over, *(_mean(name, each.get((name, over))) for each in means)]
            for name, over in sorted(keys, key=lambda key: list(_OVER.values()).index(key[1]))
        ]
        columns = ["", "averaged over", *(result.agent for result in group)]
        yield ReportTable("averages", f"An average game: {role}", columns, rows, 2)


def _means(averages: Mapping[str, float]) -> dict[tuple[str, str], float]:
    """By name, and by the games counted. Right exiles count those that wrong exiles do."""
    means = {}
    for name, mean in averages.items():
        among = averaged_among(name)
        if name == "right_exiles" and among and among in averages:
            means[name, _OVER[None]] = mean * averages[among]
            name = "traitor_exiled"
        if name != "colony":
            means[name, _OVER[among if among in averages else None]] = mean
    return means


def _mean(name: str, mean: float | None) -> str:
    if mean is None:
        return ""
    return percent(mean) if name in _SHARES else f"{mean:.2f}"


def _matrix(matrix: Matrix, results: Results) -> ReportTable:
    title, corner = _MATRICES[matrix.name]
    rows = [
        [agent, *(with_range(cell.win_rate, cell.interval) for cell in cells)]
        for agent, cells in zip(matrix.rows, matrix.cells, strict=True)
    ]
    title, columns = f"{title} in % (95% interval)", [corner, *matrix.columns]
    note = f"Games to a cell: {matrix.games:,}."
    if matrix.forced:
        note += f" They are dealt with {options_line(matrix.forced)}."
        if matrix.name == "loyal" and "loyal" in by_role(results.results):
            note += " The table of win rates differs, since some of its loyal games had no traitor."
    return ReportTable(matrix.name, title, columns, rows, note=note)


def _regrets(regrets: Sequence[Regret]) -> ReportTable:
    def figures(found: Regret) -> list[str]:
        if found.regret is None or found.interval is None or found.best_win_rate is None:
            return ["", "", ""]
        return [percent(found.best_win_rate), f"{100 * found.regret:.1f}", _range(found.interval)]

    rows = [[r.agent, str(r.players), f"{r.battles:,}", *figures(r)] for r in regrets]
    columns = ["agent", "heroes", "battles", "best play wins", "points lost", "95% interval"]
    failed = [r for r in regrets if r.failure]
    note = " ".join(f"Left out, since {r.agent} failed to move: {r.failure}." for r in failed)
    return ReportTable("regret", "Regret in the battle", columns, rows, note=note)


def _forfeits(results: Results) -> ReportTable:
    shown: dict[str, list[list[str]]] = {}
    for f in results.forfeits:
        where = [f.role, *([f.scenario] if results.suite else [])]
        where += [f.match] if f.match != "benchmark" else []
        where += [f"with {f.agent}"] if f.by != f.agent else []
        shown.setdefault(f.by, []).append([f.by, ", ".join(where), str(f.seed), f.reason[:200]])
    rows = [row for group in shown.values() for row in group[:_SHOWN_FORFEITS]]
    note = "To save these games, repeat the command with --replays DIR --keep forfeited."
    title = f"Forfeits: {results.forfeited_games:,} in all"
    return ReportTable("forfeits", title, ["by", "playing", "seed", "reason"], rows, 4, note)
