"""Learning curves, from run folders."""

import csv
import io
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from turncoat.agents.policy_file import PROGRESS_FILE
from turncoat.errors import InputError, suggestion
from turncoat.evaluation.reports.plots import COLOURS, short_labels, styled
from turncoat.files.reading import decode, read_bytes
from turncoat.training.runs.plan import Plan, read_plan

_EVALUATED, _IN_TRAINING = r"eval/(\w+/)?wins", r"\w+/reward(_against_.*)?"
_PANELS_IN_A_ROW = 3


class Curves(NamedTuple):
    """A run. `columns` has the steps and the values of each column of its `progress.csv`."""

    folder: Path
    plan: Plan
    columns: dict[str, np.ndarray]

    @property
    def settings(self) -> str:
        """The same for runs that differ only in their seed."""
        ignored = {"versions": True, "recipe": {"seed", "checkpoint_seconds"}}
        return json.dumps(self.plan.model_dump(mode="json", exclude=ignored), sort_keys=True)  # type: ignore[arg-type]


def read_curves(folder: Path) -> Curves:
    plan, file = read_plan(folder, "plot"), folder / PROGRESS_FILE
    points: dict[str, list[tuple[float, float]]] = {}
    rows = csv.DictReader(io.StringIO(decode(read_bytes(file, 2**26), str(file))))
    try:
        for row in rows:
            for name, value in row.items():
                if value and name != "steps":
                    points.setdefault(name, []).append((float(row["steps"]), float(value)))
    except (KeyError, TypeError, ValueError, csv.Error):
        how = "it should have a column of steps, and numbers parted by commas, as the run wrote it"
        raise InputError(f"{file}: cannot read line {rows.line_num}; {how}") from None
    if not points:
        raise InputError(f"{file} has no rows yet")
    return Curves(folder, plan, {name: np.array(found).T for name, found in points.items()})


def learning_curves(runs: Sequence[Curves], columns: Sequence[str] | None, kind: str) -> bytes:
    """A panel for each column, and a line for each set of seeds, with their range as a band."""
    known = list({name: 0 for run in runs for name in run.columns})
    for name in set(columns or ()) - set(known):
        raise InputError(f"no run has a column {name!r}; {suggestion(name, known)}")
    pattern = _EVALUATED if all("eval/wins" in run.columns for run in runs) else _IN_TRAINING
    columns = columns or [name for name in known if re.fullmatch(pattern, name)]
    if not columns:
        raise InputError(f"name a --column; the runs have {', '.join(known)}")
    groups: dict[str, list[Curves]] = {}
    for run in runs:
        groups.setdefault(run.settings, []).append(run)
    labels = short_labels([str(group[0].folder) for group in groups.values()])

    wide = min(len(columns), _PANELS_IN_A_ROW)
    high, picture = -(-len(columns) // wide), io.BytesIO()
    with styled():
        figure = Figure(figsize=(2 + 4 * wide, 3.6 * high), layout="constrained")
        for place, column in enumerate(columns, 1):
            axes = figure.add_subplot(high, wide, place, title=column, xlabel="decisions")
            for number, group in enumerate(groups.values()):
                _draw(axes, column, group, labels, COLOURS[number % len(COLOURS)])
            _draw_baselines(axes, column, runs)
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
            if re.fullmatch(f"{_EVALUATED}|{_IN_TRAINING}", column):
                axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.set_xlim(left=0)
            axes.grid()
            axes.legend(axes.lines, [str(line.get_label()) for line in axes.lines])
        figure.savefig(picture, format=kind, dpi=110)
    return picture.getvalue()


def _draw(
    axes: Axes, column: str, seeds: list[Curves], labels: dict[str, str], colour: str
) -> None:
    if not (curves := [run.columns[column] for run in seeds if column in run.columns]):
        return
    steps = min(curves, key=lambda curve: curve[0, -1])[0]
    values = np.array([np.interp(steps, *curve) for curve in curves])
    label = labels[str(seeds[0].folder)] + (f", {len(curves)} seeds" if len(curves) > 1 else "")
    axes.plot(steps, values.mean(axis=0), color=colour, label=label, marker="." * (len(steps) < 30))
    axes.fill_between(steps, values.min(axis=0), values.max(axis=0), color=colour, alpha=0.2, lw=0)


def _draw_baselines(axes: Axes, column: str, runs: Sequence[Curves]) -> None:
    """Each that an evaluation played beside the policy."""
    prefix = f"{column}_of_"
    columns = (each for run in runs for each in run.columns.items())
    levels = {(name, found[1, -1]) for name, found in columns if name.startswith(prefix)}
    for name, rate in sorted(levels):
        axes.axhline(rate, color="grey", linestyle="--", lw=1, label=name.removeprefix(prefix))
