"""`turncoat openenv`: serve a game as text, to a trainer of language models."""

import argparse
import functools

from turncoat.cli.eval import OTHERS_HELP
from turncoat.cli.flags import GAME_HELP, add_game_options, game_from, whole_number
from turncoat.cli.listening import add_address, listening, serve


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    add("--role", help="the model's: loyal, traitor or cooperative (default: as dealt)")
    add("--seat", type=int, metavar="N", help="the model's")
    add("--others", nargs="+", metavar="AGENT", help=OTHERS_HELP.replace("role", "seats", 1))
    add("--delegate", metavar="AGENT", help="who does the model's chores")
    add("--tries", type=int, default=3, metavar="N", help="unread replies that forfeit (default 3)")
    add(
        "--sessions",
        type=whole_number(1, 1024),
        default=64,
        metavar="N",
        help="the most games in play at once (default 64)",
    )
    add_address(parser)
    add_game_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from turncoat.adapters.environments import text_env
    from turncoat.adapters.openenv_server import openenv_app
    from turncoat.agents.lineup import parse_others

    given = {name: getattr(arguments, name) for name in ("role", "seat", "delegate", "tries")}
    others = arguments.others and parse_others(arguments.others)
    make = functools.partial(text_env, game_from(arguments), others=others, **given)
    make().reset(seed=0)  # It is refused, or compiled, before a client waits for it.
    app = openenv_app(make, arguments.sessions)
    with listening(arguments) as (listener, url):
        print(f"The environment is at {url} (Ctrl-C stops it)", flush=True)
        serve(app, listener)
