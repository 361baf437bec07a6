"""Learning curves from run folders: a column for each game and role, and a row for each length.

python -m docs.figures.curves curves.png RUN...
"""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

SMOOTHING = 3


def draw(axes: Axes, role: str, runs: list[tuple[dict, Path]]) -> None:
    for recipe, folder in runs:
        rival = f"{role}/reward_against_{recipe.get('teacher', 'expert')}"
        column = "loyal/reward" if role == "cooperative" else rival
        with (folder / "progress.csv").open() as file:
            rows = [(row["steps"], row[column]) for row in csv.DictReader(file) if row[column]]
        steps, wins = np.array(rows, float).T
        window = np.ones(SMOOTHING) / SMOOTHING
        curve = (np.convolve(values, window, "valid") for values in (steps / 1e6, 100 * wins))
        axes.plot(*curve, color=f"C{recipe['seed'] % 10}", label=f"seed {recipe['seed']}")
    cloning = min(recipe["cloning_steps"], recipe["steps"] // 2)
    axes.axvspan(0, cloning / 1e6, color="0.92", label="cloning")
    axes.set(xlabel="million decisions", xlim=(0, None))


def main(picture: str, *folders: str) -> None:
    columns = defaultdict(lambda: defaultdict(list))
    for folder in map(Path, folders):
        plan = json.loads((folder / "run.json").read_text())
        recipe = plan["recipe"]
        columns[plan["game"], plan["role"]][recipe["steps"]].append((recipe, folder))
    depth = max(map(len, columns.values()))
    figure = Figure(figsize=(3.1 * len(columns), 2.7 * depth), layout="constrained")
    grid = figure.subplots(depth, len(columns), squeeze=False)
    for panels, ((game, role), lengths) in zip(grid.T, columns.items(), strict=True):
        panels[0].set_title(f"{game}, {role}")
        for axes, steps in zip(panels, sorted(lengths, reverse=True), strict=False):
            draw(axes, role, lengths[steps])
    for axes in grid[:, 0]:
        axes.set_ylabel("wins while exploring, %")
        axes.legend(fontsize=8)
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main(*sys.argv[1:])
