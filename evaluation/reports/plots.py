"""The plots of the HTML page, as SVG."""

import contextlib
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from turncoat.evaluation.reports.tables import by_role, loss_reasons
from turncoat.evaluation.results import Matrix, Result, Results

# Okabe and Ito's colours for agents and Paul Tol's for endings: both suit colour-blind readers.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442", "#555555")
_ENDING_COLOURS = ("#882255", "#DDCC77", "#332288", "#BBBBBB", "#44AA99", "#CC6677")
_MARKERS, _HATCHES = "osD^v<>phP*Xd", ("", "//", "..", "xx")
_WIDTH, _LONGEST_LABEL = 8.0, 32
_STYLE: Any = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "font.size": 9.5,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "svg.hashsalt": "turncoat",
    "text.parse_math": False,
    "text.usetex": False,
}


@contextlib.contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def plots(results: Results) -> dict[str, bytes]:
    """Each plot, by the key of the table that holds its numbers."""
    names = [result.agent for result in (*results.results, *results.by_players)]
    names += [result.agent for result in results.by_scenario]
    names += [name for matrix in results.cross_play for name in (*matrix.rows, *matrix.columns)]
    labels = short_labels(list(dict.fromkeys(names)))
    breakdowns = {"players": results.by_players, "scenario": results.by_scenario}
    with styled():
        return {
            "win_rates": _svg(_win_rates(results.results, labels)),
            **{f"losses_{r}": _svg(_losses(results, r, labels)) for r in by_role(results.results)},
            **{key: _svg(_breakdown(each, labels)) for key, each in breakdowns.items() if each},
            **{matrix.name: _svg(_matrix(matrix, labels)) for matrix in results.cross_play},
        }


def _svg(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return buffer.getvalue()


def short_labels(names: Sequence[str]) -> dict[str, str]:
    """Labels that fit a plot and differ. A long name keeps its end, and where it is unlike others.

    If that is not enough to tell some apart, all are numbered in the tables' order.
    """
    half = _LONGEST_LABEL // 2

    def shortened(name: str) -> str:
        if len(name) <= _LONGEST_LABEL:
            return name
        end = name[1 - _LONGEST_LABEL :]
        alike = [other for other in names if other.endswith(end)]
        if len(alike) == 1:
            return f"…{end}"
        same = [len(set(letters)) == 1 for letters in zip(*alike, strict=False)]
        start = max([*same, False].index(False) - half // 2, 0)
        return f"{'…' if start else ''}{name[start : start + half - 1]}…{name[1 - half :]}"

    labels = {name: shortened(name) for name in names}
    if len(set(labels.values())) == len(labels):
        return labels
    return {name: f"{number}: {labels[name]}" for number, name in enumerate(labels, 1)}


def _panels(rows: dict[str, list[str]], row_height: float, legend: int = 0) -> tuple[Figure, Any]:
    """A panel for each role, with these rows from the top down and percentages across."""
    heights = [len(labels) * row_height + 0.1 for labels in rows.values()]
    height = sum(heights) + 0.35 * len(rows) + 0.3 + 0.25 * -(-legend // 3)
    figure = Figure((_WIDTH, height), layout="constrained")
    panels = figure.subplots(len(rows), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for panel, (role, labels) in zip(panels, rows.items(), strict=True):
        panel.set_title(role)
        panel.set_yticks(range(len(labels)), labels)
        panel.set(xlim=(-0.005, 1.005), ylim=(len(labels) - 0.5, -0.5))
        panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        panel.grid(axis="x")
    return figure, panels


def _point(panel: Any, result: Result, height: float, agent: int) -> Any:
    paint, mark = COLOURS[agent % len(COLOURS)], _MARKERS[agent // len(COLOURS) % len(_MARKERS)]
    panel.plot(result.interval, [height, height], color=paint, linewidth=2)
    return panel.plot(result.win_rate, height, mark, color=paint, markersize=5, clip_on=False)[0]


def _win_rates(results: Sequence[Result], labels: Mapping[str, str]) -> Figure:
    roles, agents = by_role(results), list(labels)
    rows = {role: [labels[result.agent] for result in group] for role, group in roles.items()}
    figure, panels = _panels(rows, 0.3)
    for panel, group in zip(panels, roles.values(), strict=True):
        for row, result in enumerate(group):
            _point(panel, result, row, agents.index(result.agent))
    return figure


def _breakdown(results: Sequence[Result], labels: Mapping[str, str]) -> Figure:
    def place(result: Result) -> str:
        return result.scenario or f"{result.players} players"

    roles, agents = by_role(results), list(labels)
    rows = {role: list(dict.fromkeys(map(place, group))) for role, group in roles.items()}
    figure, panels = _panels(rows, 0.2 + 0.06 * len(agents), len(agents))
    marks = {}
    for panel, (role, group) in zip(panels, roles.items(), strict=True):
        for result in group:
            number = agents.index(result.agent)
            offset = 0.6 * ((number + 0.5) / len(agents) - 0.5)
            marks[labels[result.agent]] = _point(
                panel, result, rows[role].index(place(result)) + offset, number
            )
    figure.legend(marks.values(), marks, loc="outside lower center", ncols=3)
    return figure


def _losses(results: Results, role: str, labels: Mapping[str, str]) -> Figure:
    """A reason has one colour in every role's plot."""
    known = list(dict.fromkeys(r for x in results.results for r in loss_reasons(results.game, x)))
    shares = {
        labels[r.agent]: loss_reasons(results.game, r) for r in by_role(results.results)[role]
    }
    reasons = list(dict.fromkeys(reason for each in shares.values() for reason in each))
    figure, [panel] = _panels({role: list(shares)}, 0.3, len(reasons))
    left, bars = np.zeros(len(shares)), []
    for reason in reasons:
        widths = [each.get(reason, 0) for each in shares.values()]
        hatch, colour = divmod(known.index(reason), len(_ENDING_COLOURS))
        look = {"facecolor": _ENDING_COLOURS[colour], "hatch": _HATCHES[hatch % len(_HATCHES)]}
        bars.append(panel.barh(range(len(shares)), widths, 0.65, left, **look))
        left = left + widths
    if bars:
        figure.legend(bars, reasons, loc="outside lower center", ncols=3)
    return figure


def _matrix(matrix: Matrix, labels: Mapping[str, str]) -> Figure:
    rates = np.array([[cell.win_rate for cell in row] for row in matrix.cells])
    (height, width), columns = rates.shape, [labels[agent] for agent in matrix.columns]
    figure = Figure((_WIDTH, 1 + 0.42 * height), layout="constrained")
    panel = figure.subplots()
    edges, top = (np.arange(count + 1) - 0.5 for count in (width, height)), max(rates.max(), 0.01)
    panel.pcolormesh(*edges, rates, cmap="Blues", vmin=0, vmax=top, edgecolor="white")
    slanted: dict[str, Any] = {"rotation": 20, "ha": "right"} if len("".join(columns)) > 70 else {}
    panel.set_xticks(range(width), columns, **slanted)
    panel.set_yticks(range(height), [labels[agent] for agent in matrix.rows])
    panel.invert_yaxis()
    panel.spines[:].set_visible(False)
    across = {"loyal": "traitor", "traitor": "loyal", "strangers": "teammates"}[matrix.name]
    panel.set(xlabel=across, ylabel="one seat" if matrix.name == "strangers" else matrix.name)
    for (row, column), rate in np.ndenumerate(rates):
        ink = "white" if rate > 0.6 * top else "black"
        panel.text(column, row, f"{rate:.0%}", ha="center", va="center", color=ink)
    return figure
