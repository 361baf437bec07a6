"""`turncoat play`: sit at the table in a terminal."""

import argparse
import os
from typing import TYPE_CHECKING

from turncoat.cli import flags
from turncoat.core.errors import InputError

if TYPE_CHECKING:
    from turncoat.evaluation.sitting import Sitting

HELP = "Type a move's number or its words, or: hint [AGENT], table, rules, help, quit."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=flags.GAME_HELP)
    parser.add_argument(
        "--seat", default="0", metavar="N", help="yours (default 0), or `all` if cooperative"
    )
    parser.add_argument(
        "--others",
        nargs="+",
        default=["expert"],
        metavar="AGENT",
        help="one agent for all other seats, or one for each (default expert)",
    )
    parser.add_argument("--seed", type=int, metavar="S", help="default: a new deal each time")
    parser.add_argument("--save", metavar="FILE", help="write the replay, even if you quit")
    flags.add_game_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from turncoat.evaluation.sitting import AgentFailure

    if arguments.save and os.path.lexists(arguments.save):
        raise InputError(f"{arguments.save} exists already; give --save a new name")
    sitting = _sit_down(arguments)
    print(HELP)
    try:
        _play(sitting)
    except AgentFailure as failure:
        raise InputError(f"{failure}: {failure.reason}") from None
    finally:
        if arguments.save:
            sitting.replay().save(arguments.save)
            print(f"Saved the replay as {arguments.save}.")


def _sit_down(arguments: argparse.Namespace) -> "Sitting":
    from turncoat.evaluation.agents import resolve
    from turncoat.evaluation.sitting import Player, Sitting

    game = flags.game_from(arguments)
    wanted, names = arguments.seat.strip().lower(), arguments.others
    others = [seat for seat in range(game.players) if wanted not in (str(seat), "all")]
    if len(others) == game.players:
        raise InputError(f"--seat is 0 to {game.players - 1} or all, not {arguments.seat!r}")
    if len(names) not in (1, len(others)):
        raise InputError(f"--others names {len(names)} agents; give one, or {len(others)}")
    players = [Player()] * game.players
    for seat, name in zip(others, names * len(others), strict=False):
        players[seat] = Player(name, resolve(name, game))
    return Sitting(game, players, arguments.seed)


def _play(sitting: "Sitting") -> None:
    from turncoat.core.engine import Role

    heard = 0
    while True:
        while sitting.agent_decides:
            sitting.advance()
        print("", *(sentence for _, sentence in sitting.story[heard:]), sep="\n")
        heard = len(sitting.story)
        print(f"\n{sitting.view().text}\n")
        if sitting.state.done:
            break
        action = _choose(sitting)
        if action is None:
            print("You leave the table.")
            return
        sitting.act(action)
    results = zip(sitting.players, sitting.state.roles(), sitting.state.rewards(), strict=True)
    for seat, (player, role, reward) in enumerate(results):
        who = f"{player.name}, the traitor" if role == Role.TRAITOR else player.name
        print(f"Seat {seat} ({who}) {'wins' if reward else 'loses'}.")
    print(f"The seed was {sitting.seed}.")


def _choose(sitting: "Sitting") -> int | None:
    """The person's action, or `None` to quit."""
    from turncoat.adapters.text import menu, parse

    view = sitting.view()
    pages = {
        "table": f"{view.text}\n\n{menu(view)}",
        "rules": view.game.narrator.rules(),
        "help": HELP,
        "?": HELP,
        "": menu(view),
    }
    print(menu(view))
    while True:
        try:
            line = input("> ").strip()
        except EOFError:
            return None
        word, _, rest = line.partition(" ")
        try:
            if line.lower() in ("quit", "exit", "q"):
                return None
            if line.lower() in pages:
                print(pages[line.lower()])
            elif word.lower() == "hint":
                print(_hint(sitting, rest.strip() or "expert"))
            else:
                return parse(line, view)
        except InputError as error:
            print(f"Sorry, {error}.")


def _hint(sitting: "Sitting", name: str) -> str:
    from turncoat.adapters.text import moves
    from turncoat.evaluation.agents import resolve
    from turncoat.evaluation.sitting import Player

    action, legal = sitting.hint(Player(name, resolve(name, sitting.game))), moves(sitting.view())
    return f"{name} would choose {list(legal).index(action) + 1}. {legal[action]}"
