"""`turncoat deduce`: score whom agents suspect, on the same recorded games."""

import argparse

from turncoat.cli.eval import plain_warnings
from turncoat.cli.flags import GAME_HELP, add_game_options, game_from, whole_number

_PASSED_ON = ("games", "seed", "loyal", "json", "transcripts", "overwrite")


def configure(parser: argparse.ArgumentParser) -> None:
    number, add = whole_number(0, 2**63), parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    add(
        "agents",
        metavar="AGENT",
        nargs="+",
        help="expert, veteran, trained, a run folder, llm:MODEL, or file.py:Class with a method "
        "suspicion(self, view)",
    )
    add("--games", type=number, metavar="N", help="how many to record (default 1000)")
    add("--seed", type=number, metavar="S", help="of the first deal (default 0)")
    add("--loyal", metavar="AGENT", help="who plays their loyal seats (default: the game's choice)")
    add("--traitors", nargs="+", metavar="AGENT", help="who plays their traitors, as A B@2")
    add("--json", metavar="FILE", help="write the results")
    add("--transcripts", metavar="FILE", help="write each prompt and reply of a model (JSON Lines)")
    add("--overwrite", action="store_true", help="replace files of other kinds, and transcripts")
    add_game_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from turncoat.agents.lineup import parse_others
    from turncoat.evaluation.deduction.report import print_deduction
    from turncoat.evaluation.deduction.run import deduce
    from turncoat.evaluation.reports.terminal import progress_bar

    given = {name: getattr(arguments, name) for name in _PASSED_ON}
    given["traitors"] = arguments.traitors and parse_others(arguments.traitors)
    with plain_warnings(), progress_bar() as progress:
        found = deduce(game_from(arguments), arguments.agents, progress=progress, **given)
    print_deduction(found)
