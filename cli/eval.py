"""`turncoat eval`: play agents on the same deals and report on them."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from turncoat.cli.flags import GAME_HELP, add_game_options, game_from, whole_number
from turncoat.errors import InputError

if TYPE_CHECKING:
    from turncoat.evaluation.results import Results

_AGENT_HELP = (
    "random, greedy, expert, search, search:BUDGET, trained, a run folder, a policy file, "
    "sb3:model.zip or file.py:Class (the last two run code from the file)"
)
_PASSED_ON = (
    *("role", "others", "games", "seed", "suite", "cross_play", "battles", "budget", "time_limit"),
    *("workers", "ray", "out", "resume", "overwrite", "csv", "replays", "keep"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    # `evaluate` checks the ranges, so that Python and the command line agree.
    number = whole_number(0, 2**63)
    add = parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    add("agents", metavar="AGENT", nargs="*", help=_AGENT_HELP)

    add = parser.add_argument_group("what to play").add_argument
    add("--role", help="cooperative, loyal, traitor or both (default: each that the game has)")
    add("--others", metavar="AGENT", help="who plays the other role (default expert)")
    add("--games", type=number, metavar="N", help="for each agent and role (default 1000)")
    add("--seed", type=number, metavar="S", help="of the first deal (default 0)")
    add("--suite", metavar="NAME", help="standard: fixed scenarios and seeds")
    add("--cross-play", action="store_true", help="also play each agent against and beside each")
    add(
        "--runs",
        nargs="+",
        action="append",
        default=[],
        metavar=("NAME", "AGENT"),
        help="three or more training seeds of one method, for their interquartile mean",
    )
    add("--battles", type=number, metavar="N", help="DORASURE: measure regret in N solved battles")
    add("--budget", type=number, metavar="N", help="search's effort at each decision")
    add("--time-limit", type=float, metavar="SECONDS", help="for each move of a file.py:Class bot")

    add = parser.add_argument_group("reports").add_argument
    add("--json", metavar="FILE", help="write the results")
    add("--csv", metavar="FILE", help="write a row for each game")
    add("--html", metavar="FILE", help="write one page with plots")
    add("--out", metavar="DIR", help="write all three there, and what --resume needs")
    add("--resume", action="store_true", help="continue the evaluation in --out")
    add("--overwrite", action="store_true", help="replace the evaluation in --out")
    add("--replays", metavar="DIR", help="save games there")
    add("--keep", default="all", help="which games to save: all (default), lost or forfeited")

    add = parser.add_argument_group("where to play").add_mutually_exclusive_group().add_argument
    add("--workers", type=number, metavar="N", help="default: all cores, or 1 for your own code")
    add("--ray", metavar="ADDRESS", help="a Ray cluster, as HOST:PORT or auto")
    add_game_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from turncoat.evaluation.reports.terminal import print_results
    from turncoat.files.writing import write_file

    _check_outputs(arguments)
    results = _evaluate(arguments)
    try:
        if arguments.json:
            results.save(arguments.json)
        if arguments.html:
            from turncoat.evaluation.reports.html import page

            write_file(arguments.html, page(results))
    finally:
        print_results(results)


def _evaluate(arguments: argparse.Namespace) -> "Results":
    from turncoat.evaluation.reports.terminal import progress_bar
    from turncoat.evaluation.running.run import evaluate

    runs = {name: agents for name, *agents in arguments.runs}
    if len(runs) < len(arguments.runs):
        raise InputError("each --runs needs a name of its own")
    game, given = game_from(arguments), {name: getattr(arguments, name) for name in _PASSED_ON}
    with progress_bar() as progress:
        return evaluate(game, arguments.agents, runs=runs, progress=progress, **given)


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Refuse now what would fail, or destroy an input, only after all the games were played."""
    agents = [*arguments.agents, arguments.others, *(a for run in arguments.runs for a in run[1:])]
    inputs = [arguments.content, *(p for a in filter(None, agents) for p in (a, *a.split(":")))]
    taken = {os.path.realpath(path) for path in inputs if path and os.path.isfile(path)}
    for flag in ("json", "csv", "html", "out", "replays"):
        if (given := getattr(arguments, flag)) is None:
            continue
        path, is_folder = Path(os.path.realpath(given)), flag in ("out", "replays")
        nearest = next(place for place in (path, *path.parents) if os.path.exists(place))
        if not given.strip():
            raise InputError(f"--{flag} needs a path")
        if not is_folder and str(path) in taken:
            raise InputError(f"--{flag} {given} would replace another file of this command")
        if nearest == path and not (path.is_dir() if is_folder else path.is_file()):
            raise InputError(f"--{flag} {given} should be a {'folder' if is_folder else 'file'}")
        home = path.parent if nearest == path and not is_folder else nearest
        if not (home.is_dir() and os.access(home, os.W_OK)):
            raise InputError(f"--{flag} {given}: {home} is not a folder that can be written")
        taken.add(str(path))
