"""The command line. Each command is a module with `configure(parser)` and `run(arguments)`."""

import argparse
import importlib
import sys
from collections.abc import Sequence

from turncoat.cli.flags import expect_games
from turncoat.errors import exit_status

COMMANDS = {
    "demo": "train briefly, then compare the new policy with the baselines",
    "train": "learn a policy",
    "plot": "draw the learning curves of runs",
    "eval": "benchmark agents",
    "deduce": "score whom agents suspect, on the same recorded games",
    "exploit": "train a best response to an agent, and report what it wins",
    "record": "save an agent's games as a Minari dataset",
    "bench": "measure speed and memory",
    "play": "play in the terminal",
    "replay": "verify and narrate a saved game",
    "serve": "play and watch replays in a browser",
    "openenv": "serve a game as text, to train a language model",
    "content": "export or check a content pack",
}


def _parser(words: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="turncoat",
        description="Reinforcement learning for cooperative and hidden-traitor board games.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if [name] == words[:1]:
            expect_games(command, words[1:])
            importlib.import_module(f"turncoat.cli.{name}").configure(command)
    return parser


def _run(words: list[str]) -> int:
    parser = _parser(words)
    arguments = parser.parse_args(words)
    if arguments.version:
        from importlib.metadata import version

        print(f"turncoat {version('turncoat')}")
    elif arguments.command is None:
        parser.print_help()
    else:
        return importlib.import_module(f"turncoat.cli.{arguments.command}").run(arguments) or 0
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Bad input gives status 2, a failure of the system 1, and Ctrl-C 130."""
    return exit_status(lambda: _run(list(sys.argv[1:] if argv is None else argv)))
