"""`turncoat plot`."""

import argparse
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "runs", nargs="+", metavar="RUN", help="run folders; those that differ in seed share a band"
    )
    add("--out", required=True, metavar="FILE", help="the picture: .png, .svg or .pdf")
    add("--column", nargs="+", metavar="NAME", help="of progress.csv (default: the win rates)")
    add("--overwrite", action="store_true", help="replace a file of another kind")


def run(arguments: argparse.Namespace) -> None:
    from turncoat.evaluation.reports.curves import learning_curves, read_curves
    from turncoat.evaluation.running.outputs import PLOT_KIND, check_outputs, fixed, picture_kind
    from turncoat.files.writing import write_file

    out, kind = fixed("out", arguments.out), picture_kind("out", arguments.out)
    check_outputs({"out": out}, [], arguments.overwrite, {"out": PLOT_KIND}, folders=())
    runs = [read_curves(Path(folder)) for folder in dict.fromkeys(arguments.runs)]
    write_file(out, learning_curves(runs, arguments.column, kind))
    print(f"Wrote {arguments.out}.")
