"""`turncoat eval`: play agents on the same deals and report on them."""

import argparse
import contextlib
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from turncoat.cli.flags import GAME_HELP, add_game_options, game_from, whole_number
from turncoat.errors import InputError

if TYPE_CHECKING:
    from turncoat.core.game import Game
    from turncoat.evaluation.results import Results

AGENT_HELP = (
    "random, greedy, expert, veteran, veteran:STYLE, trained, trained-N, search, search:AGENT, a "
    "run folder, a policy file, llm:MODEL, llm:MODEL,delegate=AGENT, torch:RUN, sb3:model.zip or "
    "file.py:Class (the last three run code from the file)"
)
OTHERS_HELP = (
    "who plays the other role (default expert): A; a pool, A B@2; by role, loyal=A traitor=B; "
    "or every other seat clockwise, +1=A +2=B +3=C"
)
PARTNERS_HELP = "each agent takes one seat of its role, and these take the rest; as for --others"
_REPORTS = ("json", "html", "markdown", "latex")
_WRITTEN_IN_PLAY = ("csv", "conduct", "transcripts", "out", "replays")
_PASSED_ON = (
    *("role", "games", "seed", "blind", "suite", "cross_play", "battles", "budget", "time_limit"),
    *("workers", "ray", "resume", "keep", "exploits", *_WRITTEN_IN_PLAY),
)


def configure(parser: argparse.ArgumentParser) -> None:
    # `evaluate` checks the ranges, so that Python and the command line agree.
    number = whole_number(0, 2**63)
    add = parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    add("agents", metavar="AGENT", nargs="*", default=[], help=AGENT_HELP)

    add = parser.add_argument_group("what to play").add_argument
    add("--role", help="cooperative, loyal, traitor or both (default: each that the game has)")
    add("--others", nargs="+", metavar="AGENT", help=OTHERS_HELP)
    add("--partners", nargs="+", metavar="AGENT", help=PARTNERS_HELP)
    add("--games", type=number, metavar="N", help="for each agent and role (default 1000)")
    add("--seed", type=number, metavar="S", help="of the first deal (default 0)")
    add("--blind", action="store_true", help="deal from a secret seed, told only afterwards")
    add(
        "--suite",
        metavar="NAME",
        help="fixed scenarios and seeds: standard (the newest), standard-1",
    )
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
    add("--conduct", metavar="FILE", help="write a row for each claim, crisis card and vote (CSV)")
    add("--transcripts", metavar="FILE", help="write each prompt and reply of a model (JSON Lines)")
    add("--html", metavar="FILE", help="write one page with plots")
    add("--markdown", metavar="FILE", help="write the tables in Markdown")
    add("--latex", metavar="FILE", help="write the tables in LaTeX")
    add("--exploits", nargs="+", metavar="FILE", help="add what `exploit --json` found of them")
    add("--out", metavar="DIR", help="write JSON, CSV and HTML there, and what --resume needs")
    add("--resume", action="store_true", help="continue the evaluation in --out")
    add(
        "--overwrite",
        action="store_true",
        help="replace files of other kinds, and what --out and --replays hold",
    )
    add("--replays", metavar="DIR", help="save games there")
    add("--keep", default="all", help="which games to save: all (default), lost or forfeited")

    add = parser.add_argument_group("where to play").add_mutually_exclusive_group().add_argument
    add(
        "--workers",
        type=number,
        metavar="N",
        help="at most, and by default, all cores; 1 for your code",
    )
    add("--ray", metavar="ADDRESS", help="a Ray cluster, as HOST:PORT, ray://HOST:PORT or auto")
    add_game_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from turncoat.evaluation.reports.terminal import print_results

    game = game_from(arguments)
    tables = tables_from(arguments)
    outputs = _checked_outputs(arguments, game, tables)
    with plain_warnings():
        results = _evaluate(arguments, game, tables)
    # Each is written, and the tables printed, even if another fails.
    with contextlib.ExitStack() as last:
        last.callback(print_results, results)
        for kind in _REPORTS:
            if path := outputs[kind]:
                last.callback(_write, kind, path, results)


def tables_from(arguments: argparse.Namespace) -> dict[str, Any]:
    """The values of `--others` and `--partners`, if they were given."""
    from turncoat.agents.lineup import parse_others

    given = {name: getattr(arguments, name) for name in ("others", "partners")}
    return {name: parse_others(words) for name, words in given.items() if words}


def _checked_outputs(
    arguments: argparse.Namespace, game: "Game", tables: dict[str, Any]
) -> dict[str, Path | None]:
    from turncoat.agents.lineup import Lineup
    from turncoat.agents.names import locate
    from turncoat.evaluation.running.outputs import check_outputs, files_of, fixed, report_kinds

    names = [*arguments.agents, *(name for run in arguments.runs for name in run[1:])]
    for table in tables.values():
        names += Lineup(table, game.players, "random").members
    inputs = list(files_of(locate(name, game) for name in names))
    flags = (*_REPORTS, *_WRITTEN_IN_PLAY)
    outputs = {flag: fixed(flag, getattr(arguments, flag)) for flag in flags}
    inputs += map(Path, filter(None, [arguments.content, *(arguments.exploits or ())]))
    check_outputs(outputs, inputs, arguments.overwrite, report_kinds(arguments.resume))
    return outputs


@contextlib.contextmanager
def plain_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.showwarning = lambda text, *_, **__: print(f"warning: {text}", file=sys.stderr)
        yield


def _evaluate(arguments: argparse.Namespace, game: "Game", tables: dict[str, Any]) -> "Results":
    from turncoat.evaluation.reports.terminal import progress_bar
    from turncoat.evaluation.running.run import evaluate

    runs = {name: agents for name, *agents in arguments.runs}
    if len(runs) < len(arguments.runs):
        raise InputError("each --runs needs a name of its own")
    given = {name: getattr(arguments, name) for name in _PASSED_ON}
    # `evaluate` refuses an `overwrite` that concerns nothing which it writes itself.
    only_reports = any(getattr(arguments, kind) for kind in _REPORTS) and not any(
        getattr(arguments, flag) for flag in _WRITTEN_IN_PLAY
    )
    given["overwrite"] = arguments.overwrite and not only_reports
    with progress_bar() as progress:
        return evaluate(game, arguments.agents, runs=runs, progress=progress, **tables, **given)


def _write(kind: str, path: Path, results: "Results") -> None:
    from turncoat.evaluation.reports.latex import latex
    from turncoat.evaluation.reports.markdown import markdown
    from turncoat.files.writing import write_file

    if kind == "html":
        from turncoat.evaluation.reports.html import page

        write_file(path, page(results))
    elif kind == "json":
        results.save(path)
    else:
        write_file(path, latex(results) if kind == "latex" else markdown(results))
