"""Learning curves from run folders, a panel for each game and role.

python -m docs.figures.curves docs/images/curves.png RUN...
"""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

SMOOTHING = 5


def main(picture: str, *folders: str) -> None:
    panels = defaultdict(list)
    for folder in map(Path, folders):
        plan = json.loads((folder / "run.json").read_text())
        panels[plan["game"], plan["role"]].append((plan["recipe"], folder))
    figure = Figure(figsize=(3.1 * len(panels), 3), layout="constrained")
    grid = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, ((game, role), runs) in zip(grid, panels.items(), strict=True):
        column = "loyal/reward" if role == "cooperative" else f"{role}/reward_against_expert"
        for recipe, folder in runs:
            with (folder / "progress.csv").open() as file:
                rows = [(row["steps"], row[column]) for row in csv.DictReader(file) if row[column]]
            steps, wins = np.array(rows, float).T
            window = np.ones(SMOOTHING) / SMOOTHING
            curve = (np.convolve(values, window, "valid") for values in (steps / 1e6, 100 * wins))
            axes.plot(*curve, label=f"seed {recipe['seed']}")
        axes.axvspan(0, recipe["cloning_steps"] / 1e6, color="0.92", label="cloning")
        axes.set(title=f"{game}, {role}", xlabel="million decisions", xlim=(0, None))
    grid[0].set_ylabel("wins while exploring, %")
    grid[0].legend(fontsize=8)
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main(*sys.argv[1:])
