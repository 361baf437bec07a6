"""The plots of the HTML page, as SVG."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
import matplotlib.rcsetup
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from turncoat.evaluation.reports.tables import by_role, words
from turncoat.evaluation.results import Matrix, Result, Results

# Okabe and Ito's colours for agents and Paul Tol's for endings: both suit colour-blind readers.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#F0E442", "#555555")
_ENDING_COLOURS = ("#882255", "#DDCC77", "#332288", "#BBBBBB", "#44AA99", "#CC6677")
_WIDTH, _LONGEST_LABEL = 8.0, 32
_STYLE: Any = {
    "axes.prop_cycle": matplotlib.rcsetup.cycler(color=_ENDING_COLOURS),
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


def plots(results: Results) -> dict[str, bytes]:
    """Each plot, by the key of the table that holds its numbers."""
    drawings: dict[str, tuple[Callable[[Any], Figure], Any]] = {
        "win_rates": (_win_rates, results.results),
        "losses": (_losses, results.results),
        "players": (_breakdown, results.by_players),
        "scenario": (_breakdown, results.by_scenario),
        **{matrix.name: (_matrix, matrix) for matrix in results.cross_play},
    }
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        return {key: _svg(draw(data)) for key, (draw, data) in drawings.items() if data}


def _svg(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return buffer.getvalue()


def _label(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else "…" + name[1 - _LONGEST_LABEL :]


def _panels(rows: dict[str, list[str]], row_height: float, legend: int = 0) -> tuple[Figure, Any]:
    """A panel for each role, with these rows from the top down and percentages across."""
    heights = [len(labels) * row_height + 0.1 for labels in rows.values()]
    height = sum(heights) + 0.35 * len(rows) + 0.3 + 0.25 * -(-legend // 3)
    figure = Figure((_WIDTH, height), layout="constrained")
    panels = figure.subplots(len(rows), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for panel, (role, labels) in zip(panels, rows.items(), strict=True):
        panel.set_title(role)
        panel.set_yticks(range(len(labels)), map(_label, labels))
        panel.set(xlim=(-0.005, 1.005), ylim=(len(labels) - 0.5, -0.5))
        panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        panel.grid(axis="x")
    return figure, panels


def _point(panel: Any, result: Result, height: float, colour: int) -> Any:
    paint = _COLOURS[colour % len(_COLOURS)]
    panel.plot(result.interval, [height, height], color=paint, linewidth=2)
    return panel.plot(result.win_rate, height, "o", color=paint, markersize=5, clip_on=False)[0]


def _win_rates(results: Sequence[Result]) -> Figure:
    roles = by_role(results)
    agents = list(dict.fromkeys(result.agent for result in results))
    figure, panels = _panels({role: [r.agent for r in rs] for role, rs in roles.items()}, 0.3)
    for panel, group in zip(panels, roles.values(), strict=True):
        for row, result in enumerate(group):
            _point(panel, result, row, agents.index(result.agent))
    return figure


def _breakdown(results: Sequence[Result]) -> Figure:
    def place(result: Result) -> str:
        return result.scenario or f"{result.players} players"

    roles, agents = by_role(results), list(dict.fromkeys(result.agent for result in results))
    rows = {role: list(dict.fromkeys(map(place, group))) for role, group in roles.items()}
    figure, panels = _panels(rows, 0.2 + 0.06 * len(agents), len(agents))
    marks = {}
    for panel, (role, group) in zip(panels, roles.items(), strict=True):
        for result in group:
            number = agents.index(result.agent)
            offset = 0.6 * ((number + 0.5) / len(agents) - 0.5)
            marks[result.agent] = _point(
                panel, result, rows[role].index(place(result)) + offset, number
            )
    figure.legend(marks.values(), map(_label, marks), loc="outside lower center", ncols=3)
    return figure


def _losses(results: Sequence[Result]) -> Figure:
    roles = by_role(results)
    endings = list(dict.fromkeys(ending for result in results for ending in result.losses))
    rows = {role: [r.agent for r in group] for role, group in roles.items()}
    figure, panels = _panels(rows, 0.3, len(endings))
    bars = {}
    for panel, group in zip(panels, roles.values(), strict=True):
        left = np.zeros(len(group))
        for ending in endings:
            shares = [result.losses.get(ending, 0) for result in group]
            bars[words(ending)] = panel.barh(range(len(group)), shares, 0.65, left)
            left = left + shares
    if bars:
        figure.legend(bars.values(), bars, loc="outside lower center", ncols=3)
    return figure


def _matrix(matrix: Matrix) -> Figure:
    rates = np.array([[cell.win_rate for cell in row] for row in matrix.cells])
    (height, width), labels = rates.shape, [_label(agent) for agent in matrix.columns]
    figure = Figure((_WIDTH, 1 + 0.42 * height), layout="constrained")
    panel = figure.subplots()
    edges, top = (np.arange(count + 1) - 0.5 for count in (width, height)), max(rates.max(), 0.01)
    panel.pcolormesh(*edges, rates, cmap="Blues", vmin=0, vmax=top, edgecolor="white")
    slanted: dict[str, Any] = {"rotation": 20, "ha": "right"} if len("".join(labels)) > 70 else {}
    panel.set_xticks(range(width), labels, **slanted)
    panel.set_yticks(range(height), [_label(agent) for agent in matrix.rows])
    panel.invert_yaxis()
    panel.spines[:].set_visible(False)
    across = {"loyal": "traitor", "traitor": "loyal", "strangers": "teammates"}[matrix.name]
    panel.set(xlabel=across, ylabel="one seat" if matrix.name == "strangers" else matrix.name)
    for (row, column), rate in np.ndenumerate(rates):
        ink = "white" if rate > 0.6 * top else "black"
        panel.text(column, row, f"{rate:.0%}", ha="center", va="center", color=ink)
    return figure
