"""Flags that several commands share. Nothing heavy is imported until a command runs."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from turncoat.core.game import Game

GAME_HELP = "dorasure or dead-of-winter"

# The games check these values themselves, so that Python and the command line agree.
_GAME_OPTIONS: dict[str, dict[str, Any]] = {
    "players": {"type": int, "metavar": "N", "help": "2 to 5 (default 4)"},
    "content": {"metavar": "FILE", "help": "a content pack (default: the shipped one)"},
    "heroes": {"nargs": "+", "metavar": "NAME", "help": "DORASURE: the party (default: dealt)"},
    "difficulty": {"help": "DORASURE: normal (default) or easy"},
    "rules": {"help": "Dead of Winter: wiki (default) or rulebook"},
    "mode": {"help": "Dead of Winter: standard (default) or cooperative"},
    "objective": {"help": "Dead of Winter: a main objective's name, or random"},
    "betrayer": {"help": "Dead of Winter: dealt (default), always or never"},
    "talk": {"action": argparse.BooleanOptionalAction, "help": "Dead of Winter: table talk"},
}


def add_game_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("game options")
    for name, details in _GAME_OPTIONS.items():
        group.add_argument(f"--{name}", **details)


def game_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The game options that were given."""
    given = {name: getattr(arguments, name) for name in _GAME_OPTIONS}
    if given["heroes"]:
        given["heroes"] = [name for word in given["heroes"] for name in word.split(",") if name]
    return {name: value for name, value in given.items() if value is not None}


def game_from(arguments: argparse.Namespace) -> "Game":
    from turncoat.core.game import Game

    return Game(arguments.game, **game_options(arguments))


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """An argument type. It also takes forms such as `1e6` and `100_000`."""

    def parse(text: str) -> int:
        try:
            number = int(text) if text.strip().isdecimal() else float(text)
            if least <= number <= most and number == int(number):
                return int(number)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(
            f"expected a whole number from {least} to {most}: {text!r}"
        )

    return parse
