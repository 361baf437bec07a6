"""`turncoat bench`: measure speed and memory."""

import argparse
import json
from pathlib import Path

from turncoat.cli.flags import GAME_HELP, add_game_options, game_options, whole_number
from turncoat.core.registry import GAMES
from turncoat.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", help=f"{GAME_HELP} (default: both)")
    parser.add_argument("--peers", action="store_true", help="time other libraries too")
    parser.add_argument("--full", action="store_true", help="add threads, scaling and start-up")
    parser.add_argument("--evaluation", action="store_true", help="add evaluating users' bots")
    parser.add_argument("--training", action="store_true", help="add the speed of training")
    parser.add_argument("--seconds", type=float, default=0.5, help="of each run (default 0.5)")
    parser.add_argument("--repeats", type=whole_number(1, 1000), default=5, help="(default 5)")
    parser.add_argument("--json", metavar="FILE", help="write the results")
    parser.add_argument("--plot", metavar="FILE", help="draw them, as .png, .svg or .pdf")
    parser.add_argument("--overwrite", action="store_true", help="replace files of other kinds")
    add_game_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from turncoat.core.game import Game
    from turncoat.evaluation.running.outputs import PLOT_KIND, check_outputs, fixed, picture_kind
    from turncoat.evaluation.speed import report
    from turncoat.evaluation.speed.run import benchmark
    from turncoat.files.writing import write_file

    if not 0 < arguments.seconds <= 600:
        raise InputError(f"--seconds should be above 0 and at most 600 (found {arguments.seconds})")
    if arguments.plot:
        picture_kind("plot", arguments.plot)
    kinds = {"json": rb'\{\s*"format": \d+,\s*"machine":', "plot": PLOT_KIND}
    outputs = {flag: fixed(flag, getattr(arguments, flag)) for flag in kinds}
    check_outputs(outputs, map(Path, filter(None, [arguments.content])), arguments.overwrite, kinds)
    names = [arguments.game] if arguments.game else GAMES
    games = [Game(name, **game_options(arguments)) for name in names]
    if arguments.training:
        from turncoat.evaluation.speed.training import compare, scaling

    seconds, repeats = arguments.seconds, arguments.repeats
    document = benchmark(
        games, arguments.peers, arguments.full, seconds, repeats, arguments.evaluation
    )
    several = document["machine"]["cores"] > 1
    for game in games if arguments.training else ():
        document["games"][game.name] |= {
            "training": compare(game, 4 * seconds * repeats),
            "training_users_network": compare(game, 4 * seconds * repeats, users_network=True),
            "training_scaling": scaling(game, 4 * seconds * repeats) if several else {},
        }
    report.print_report(document)
    if arguments.json:
        write_file(arguments.json, json.dumps(document, indent=1) + "\n")
    if arguments.plot:
        report.plot(document, arguments.plot)
