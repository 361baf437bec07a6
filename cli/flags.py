"""Flags that several commands share. Nothing heavy is imported until a command runs."""

import argparse
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from turncoat.core.registry import GAMES, find_engine, named_games

if TYPE_CHECKING:
    from turncoat.core.game import Game

GAME_HELP = "dorasure, dead-of-winter or an installed game"

# Listed here so that `--help` loads no game. Any other option's flag comes from its schema. The
# games check the values themselves, so that Python and the command line agree.
_GAME_OPTIONS: dict[str, dict[str, Any]] = {
    "players": {"type": int, "metavar": "N", "help": "2 to 5 (default 4)"},
    "content": {"metavar": "FILE", "help": "a content pack (default: the shipped one)"},
    "heroes": {"nargs": "+", "metavar": "NAME", "help": "DORASURE: the party (default: dealt)"},
    "difficulty": {"help": "DORASURE: normal (default) or easy"},
    "rules": {
        "help": "Dead of Winter: wiki (default), rulebook. DORASURE: article (default), errata"
    },
    "mode": {"help": "Dead of Winter: standard (default) or cooperative"},
    "objective": {"help": "Dead of Winter: a main objective's name, or random"},
    "betrayer": {"help": "Dead of Winter: dealt (default), likely, always or never"},
    "revision": {"type": int, "metavar": "N", "help": "Dead of Winter: 2 (default), 1 or 0"},
    "hardcore": {
        "action": argparse.BooleanOptionalAction,
        "help": "Dead of Winter: the objective's hard side",
    },
    "talk": {"action": argparse.BooleanOptionalAction, "help": "Dead of Winter: table talk"},
}


def expect_games(parser: argparse.ArgumentParser, words: Sequence[str]) -> None:
    """Tell a command's parser which games its words name, so that it can take their options."""
    parser.set_defaults(named_games=named_games(words))


def add_game_options(parser: argparse.ArgumentParser) -> None:
    """Call it last. An option named like a flag of the command itself becomes `--game-NAME`."""
    games = parser.get_default("named_games") or []
    flags = dict(_GAME_OPTIONS)
    if games and not set(games) & set(GAMES):
        flags = {"content": flags["content"]}
    for game in games:
        for name, schema in find_engine(game).options.model_json_schema()["properties"].items():
            flags.setdefault(name, _flag_for(schema))

    group, places = parser.add_argument_group("game options"), {}
    for name, details in flags.items():
        flag = name.replace("_", "-")
        try:
            places[name] = group.add_argument(f"--{flag}", **details).dest
        except argparse.ArgumentError:
            places[name] = group.add_argument(f"--game-{flag}", **details).dest
    parser.set_defaults(option_places=places)


def _flag_for(schema: dict[str, Any]) -> dict[str, Any]:
    """From an option's JSON schema."""
    words = schema.get("description", "")
    if "enum" in schema:
        words += f"{': ' * bool(words)}{', '.join(map(str, schema['enum']))}"
    if schema.get("default") is not None:
        words += f" (default {schema['default']})"
    details: dict[str, Any] = {"help": words.replace("%", "%%")}
    kind = schema.get("anyOf", [schema])[0]
    if kind.get("type") == "boolean":
        return details | {"action": argparse.BooleanOptionalAction}
    if kind.get("type") == "array":
        details["nargs"], kind = "+", kind.get("items", {})
    return details | {"type": {"integer": int, "number": float}.get(kind.get("type"), str)}


def game_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The game options that were given. A list's items may also be joined by commas."""
    given = {name: getattr(arguments, place) for name, place in arguments.option_places.items()}
    for name, value in given.items():
        if isinstance(value, list) and isinstance(value[0], str):
            given[name] = [item for word in value for item in word.split(",") if item]
    return {name: value for name, value in given.items() if value is not None}


def game_from(arguments: argparse.Namespace) -> "Game":
    from turncoat.core.game import Game

    return Game(arguments.game, **game_options(arguments))


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """An argument type. It also takes forms such as `1e6` and `100_000`."""

    def parse(text: str) -> int:
        try:
            number = Decimal(text)
            if least <= number <= most and number == int(number):
                return int(number)
        except ArithmeticError:
            pass
        raise argparse.ArgumentTypeError(
            f"expected a whole number from {least} to {most}: {text!r}"
        )

    return parse
