"""`turncoat play`: sit at the table in a terminal."""

import argparse
import os
from typing import TYPE_CHECKING

from turncoat.cli import flags
from turncoat.errors import InputError

if TYPE_CHECKING:
    from turncoat.play.session import Session


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=flags.GAME_HELP)
    parser.add_argument(
        "--seat", default="0", metavar="N", help="yours (default 0), or `all` if cooperative"
    )
    parser.add_argument(
        "--others",
        nargs="+",
        metavar="AGENT",
        help="one agent for all other seats, or one for each (default: veteran, or else expert)",
    )
    parser.add_argument(
        "--role",
        type=str.lower,
        choices=["loyal", "traitor", "betrayer"],
        help="yours (default: as dealt)",
    )
    parser.add_argument("--seed", type=int, metavar="S", help="default: a new deal each time")
    parser.add_argument("--save", metavar="FILE", help="write the replay, even if you quit")
    flags.add_game_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from turncoat.play.session import AgentFailure
    from turncoat.play.terminal import play

    if arguments.save and os.path.lexists(arguments.save):
        raise InputError(f"{arguments.save} exists already; give --save a new name")
    session = _sit_down(arguments)
    try:
        play(session)
    except AgentFailure as failure:
        raise InputError(f"{failure}: {failure.reason}") from None
    finally:
        if arguments.save:
            session.replay().save(arguments.save)
            print(f"Saved the replay as {arguments.save}.")


def _sit_down(arguments: argparse.Namespace) -> "Session":
    from turncoat.agents.names import resolve
    from turncoat.play.session import ROLES, Player, Session, usual_agent

    game = flags.game_from(arguments)
    wanted, names = arguments.seat.strip().lower(), arguments.others or [usual_agent(game)]
    others = [seat for seat in range(game.players) if wanted not in (str(seat), "all")]
    if len(others) == game.players:
        raise InputError(f"--seat is 0 to {game.players - 1} or all, not {arguments.seat!r}")
    if len(names) not in (1, len(others)):
        raise InputError(f"--others names {len(names)} agents; give one, or {len(others)}")
    players = [Player()] * game.players
    for seat, name in zip(others, names * len(others), strict=False):
        players[seat] = Player(name, resolve(name, game))
    return Session(game, players, arguments.seed, ROLES.get(arguments.role))
