"""A benchmark's results as terminal tables and as a plot."""

import os
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from turncoat.evaluation.speed.ours import WRITING
from turncoat.files.writing import replacing


def _label(row: dict[str, Any]) -> str:
    return row["name"] if row["group"] == "peer" else f"{row['group']}: {row['name']}"


def _rounded(ratio: float) -> str:
    return f"{float(f'{ratio:.3g}'):,g}"


def figures(game: dict[str, Any]) -> dict[str, str]:
    """One game's ratios and other single figures, in words."""
    lines = {"state per game": f"{game['state_bytes']:,} bytes"}
    for name, ratio in game["ratios"].items():
        lowest, highest = map(_rounded, game["ratio_ranges"][name])
        lines[name] = f"{_rounded(ratio)} times ({lowest} to {highest})"
    if "first_start_seconds" in game:
        lines["first start ever"] = f"{game['first_start_seconds']:.1f} s"
        lines["start to first step, cached"] = f"{game['cached_start_seconds']:.2f} s"
    if "training" in game:
        training = game["training"]
        lines["training to stock MaskablePPO"] = f"{training['ratio']:.3g} times"
        if users := game.get("training_users_network"):
            lines["the same with a user's whole network"] = f"{users['ratio']:.3g} times"
        for name, found in game.get("training_scaling", {}).items():
            two, many = found["two_cores"], found["many_cores_bound"]
            lines[f"{name} recipe, two cores to one"] = (
                f"{two:.3g} times; on 16, at most {many:.2g}"
            )
        lines["environment's share of training"] = f"{training['environment_share']:.1%}"
    return lines


def speed_rows(document: dict[str, Any]) -> list[tuple[str, ...]]:
    return [
        (
            _label(row),
            str(row["observation_size"]),
            str(row["actions"]),
            f"{row['decisions_per_second']:,.0f}",
            f"{row['lowest'] / row['decisions_per_second'] - 1:+.0%}"
            f" {row['highest'] / row['decisions_per_second'] - 1:+.0%}",
        )
        for row in document["results"]
    ]


def figure_rows(document: dict[str, Any]) -> list[tuple[str, ...]]:
    columns = [figures(game) for game in document["games"].values()]
    names = dict.fromkeys(name for column in columns for name in column)
    return [(name, *(column.get(name, "") for column in columns)) for name in names]


def checks_note(document: dict[str, Any]) -> str:
    """Why compiled code ran with Python's checks, if any did."""
    games = [name for name, game in document["games"].items() if game.get("checked")]
    if edited := document.get("edited"):
        why = f"{', '.join(edited)} changed since `python run.py verify`"
    elif games:
        why = f"the rules of {' and '.join(games)} are not among the verified ones"
    else:
        return ""
    return (
        f"Compiled code ran with checks, which cost about a fifth of its speed: {why}. "
        "TURNCOAT_UNCHECKED=1 leaves them out."
    )


SPEED_HEADER = ("Random legal play", "Values", "Actions", "Decisions/s", "Spread")


def print_report(document: dict[str, Any]) -> None:
    console = Console(highlight=False, markup=False)
    tables = (
        (SPEED_HEADER, speed_rows(document)),
        (("Measure", *document["games"]), figure_rows(document)),
    )
    for (first, *rest), rows in tables:
        numbers = (Column(name, justify="right", overflow="fold") for name in rest)
        table = Table(Column(first, overflow="fold"), *numbers)
        for row in rows:
            table.add_row(*row)
        console.print(table)
    if "help_seconds" in document:
        console.print(f"turncoat --help takes {document['help_seconds']:.2f} s.")
    console.print(
        f"Medians of {document['repeats']} runs of {document['seconds']} s, on one core unless"
        " stated, with an observation and a mask at every decision. Ranges span the runs."
    )
    if note := checks_note(document):
        console.print(note)


def plot(document: dict[str, Any], path: str | os.PathLike[str]) -> None:
    """Draw a dot for each speed and a line for its spread. The file's ending picks its format."""
    from matplotlib.figure import Figure

    rows = [row for row in document["results"] if row["name"] != WRITING]
    rows.sort(key=lambda row: row["decisions_per_second"])
    figure = Figure(figsize=(9, 1 + 0.27 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for place, row in enumerate(rows):
        colour, speed = "#777" if row["group"] == "peer" else "#b3261e", row["decisions_per_second"]
        axes.plot([row["lowest"], row["highest"]], [place, place], color=colour)
        axes.plot(speed, place, "o", color=colour)
        spot = (row["highest"], place)
        axes.annotate(f"{speed:,.0f}", spot, (7, -3), textcoords="offset points", fontsize=8)
    axes.set_yticks(range(len(rows)), [_label(row) for row in rows], fontsize=9)
    axes.set(xscale="log", xlabel="decisions a second")
    axes.margins(x=0.17, y=0.03)
    axes.grid(alpha=0.25)
    with replacing(path) as draft:
        figure.savefig(draft, format=os.path.splitext(path)[1][1:].lower(), dpi=100)
