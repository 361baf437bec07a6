"""`turncoat content`: write out the shipped pack, or check a user's."""

import argparse
import os

from turncoat.cli.flags import GAME_HELP
from turncoat.core.registry import GAMES, find_engine
from turncoat.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    tasks = parser.add_subparsers(dest="task", required=True)
    export = tasks.add_parser("export", help="write a game's whole pack, to edit")
    export.add_argument("game", help=GAME_HELP)
    export.add_argument("file")
    export.add_argument("--force", action="store_true", help="replace the file if it exists")
    check = tasks.add_parser("check", help="validate a pack and list what it changes")
    check.add_argument("file")


def run(arguments: argparse.Namespace) -> None:
    if arguments.task == "export":
        _export(arguments.game, arguments.file, arguments.force)
    else:
        _check(arguments.file)


def _export(game: str, path: str, force: bool) -> None:
    from turncoat.core.packs import exported
    from turncoat.files.writing import write_file

    text = exported(find_engine(game).pack_file)
    if os.path.lexists(path) and not force:
        raise InputError(f"{path} exists; choose another name, or add --force to replace it")
    write_file(path, text)
    print(f"Wrote {path}. Use it with --content {path}")


def _check(path: str) -> None:
    from turncoat.core.game import Game
    from turncoat.core.packs import differences
    from turncoat.files.reading import read_toml

    name = read_toml(path).get("game")
    if not isinstance(name, str):
        lines = " or ".join(f'game = "{game}"' for game in GAMES)
        raise InputError(f"{path} does not name its game; start it with {lines}")
    try:
        engine = find_engine(name)
    except InputError as error:
        raise InputError(f"{path}: game: {error}") from None

    games, refusals = [], []
    for players in (4, 2, 3, 5):
        try:
            games.append(Game(engine, path, players=players))
        except InputError as error:
            refusals.append((players, error))
    if not games:
        raise refusals[0][1]
    changes = differences(Game(engine).pack, games[0].pack)
    print(f"The pack is valid for {engine.name}. Its content hash is {games[0].content_hash}.")
    print("\n".join(f"  {change}" for change in changes) or "  It matches the shipped pack.")
    for players, refusal in refusals:
        print(f"It cannot be played by {players}: {refusal}")
