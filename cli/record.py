"""`turncoat record`: play games and store them as a Minari dataset."""

import argparse

from turncoat.cli.eval import AGENT_HELP, OTHERS_HELP, PARTNERS_HELP, plain_warnings, tables_from
from turncoat.cli.flags import GAME_HELP, add_game_options, game_from, whole_number

_PASSED_ON = ("out", "games", "seed", "role", "skip_forfeits", "overwrite")


def configure(parser: argparse.ArgumentParser) -> None:
    # `record` checks the ranges, so that Python and the command line agree.
    number = whole_number(0, 2**63)
    add = parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    add("agent", metavar="AGENT", help=AGENT_HELP)
    add("--out", metavar="DIR", required=True, help="a new or empty folder")
    add("--games", type=number, metavar="N", help="how many to play (default 1000)")
    add("--seed", type=number, metavar="S", help="of the first deal (default 500000)")
    add("--skip-forfeits", action="store_true", help="leave out games in which a bot fails")
    add("--overwrite", action="store_true", help="replace the dataset in --out")

    seats = "AGENT takes every seat, unless one of these asks for eval's tables, N games a role"
    add = parser.add_argument_group("who sits where", seats).add_argument
    add("--role", help="cooperative, loyal, traitor or both")
    add("--others", nargs="+", metavar="AGENT", help=OTHERS_HELP)
    add("--partners", nargs="+", metavar="AGENT", help=PARTNERS_HELP)
    add_game_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from turncoat.evaluation.datasets import record
    from turncoat.evaluation.reports.terminal import progress_bar

    game = game_from(arguments)
    given = {name: getattr(arguments, name) for name in _PASSED_ON} | tables_from(arguments)
    with plain_warnings(), progress_bar() as progress:
        dataset = record(game, arguments.agent, progress=progress, **given)
    metadata = dataset.storage.metadata
    about = metadata["turncoat"]
    print(
        f"Recorded {about['games']:,} games in {arguments.out}: {dataset.total_episodes:,} "
        f"episodes, {dataset.total_steps:,} steps, {metadata['dataset_size']:,} MB."
    )
    if about["forfeited_games"]:
        print(f"Left out {about['forfeited_games']:,} forfeited games.")
