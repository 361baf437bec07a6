"""`turncoat content`: write out the shipped pack, or check a user's."""

import argparse
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from turncoat.cli.flags import GAME_HELP
from turncoat.core.registry import find_engine, game_names
from turncoat.errors import InputError

if TYPE_CHECKING:
    from turncoat.core.engine import Engine
    from turncoat.core.game import Game

Options = dict[str, Any]


def configure(parser: argparse.ArgumentParser) -> None:
    tasks = parser.add_subparsers(dest="task", required=True)
    export = tasks.add_parser("export", help="write a game's whole pack, to edit")
    export.add_argument("game", help=GAME_HELP)
    export.add_argument("file")
    export.add_argument("--force", action="store_true", help="replace the file if it exists")
    check = tasks.add_parser("check", help="validate a pack and list what it changes")
    check.add_argument("file")
    for task, default in ((export, "the newest"), (check, "the pack's own, or the newest")):
        task.add_argument(
            "--revision", type=int, metavar="N", help=f"of the game's rules (default: {default})"
        )


def run(arguments: argparse.Namespace) -> None:
    if arguments.task == "export":
        _export(find_engine(arguments.game), arguments.file, arguments.revision, arguments.force)
    else:
        _check(arguments.file, arguments.revision)


def _revision_option(engine: "Engine[Any, Any]", revision: int | None) -> Options:
    newest = len(engine.pack.REVISIONS)
    if revision is not None and not 0 <= revision <= newest:
        known = f"revisions 0 to {newest}" if newest else "one set of rules; leave out --revision"
        raise InputError(f"there is no revision {revision}: {engine.name} has {known}")
    return {"revision": revision} if newest and revision is not None else {}


def _export(engine: "Engine[Any, Any]", path: str, revision: int | None, force: bool) -> None:
    from turncoat.core.packs import exported
    from turncoat.files.writing import write_file

    revision = _revision_option(engine, revision).get("revision")
    text = exported(engine.pack_file, engine.pack.REVISIONS[:revision])
    if os.path.lexists(path) and not force:
        raise InputError(f"{path} exists; choose another name, or add --force to replace it")
    write_file(path, text)
    print(f"Wrote {path}. Use it with --content {path}")


def _engine_of(path: str) -> "Engine[Any, Any]":
    from turncoat.files.reading import read_toml

    name = read_toml(path).get("game")
    if not isinstance(name, str):
        lines = " or ".join(f'game = "{game}"' for game in game_names())
        raise InputError(f"{path} does not name its game; start it with {lines}")
    try:
        return find_engine(name)
    except InputError as error:
        raise InputError(f"{path}: game: {error}") from None


def _attempt(engine: "Engine[Any, Any]", path: str, options: Options) -> "Game | InputError":
    from turncoat.core.game import Game

    try:
        return Game(engine, path, **options)
    except InputError as error:
        return error


def _tables(engine: "Engine[Any, Any]", options: Options) -> list[Options]:
    """These options with each number of players that they allow, the default first."""
    from turncoat.core.engine import MAX_PLAYERS
    from turncoat.files.schema import validate

    def allowed(table: Options) -> bool:
        try:
            return bool(validate(engine.options, table, engine.name))
        except InputError:
            return False

    default = engine.options.model_fields["players"].default
    counts = sorted(range(1, MAX_PLAYERS + 1), key=lambda count: count != default)
    return list(filter(allowed, (options | {"players": count} for count in counts)))


def _other_options(engine: "Engine[Any, Any]", fixed: Options) -> Iterator[Options]:
    """Each way to change one option to a value that its schema lists."""
    for name, schema in engine.options.model_json_schema()["properties"].items():
        values = schema.get("enum", schema.get("examples", []))
        if schema.get("type") == "boolean":
            values = [False, True]
        if name == "revision" and engine.pack.REVISIONS:
            values = range(len(engine.pack.REVISIONS) + 1)
        if name not in fixed and name != "players":
            yield from ({name: value} for value in values if value != schema.get("default"))


def _flags(options: Options) -> str:
    flags = {name.replace("_", "-"): value for name, value in options.items()}
    return " ".join(
        f"--{'' if value else 'no-'}{name}" if isinstance(value, bool) else f"--{name} {value}"
        for name, value in flags.items()
    )


def _check(path: str, revision: int | None) -> None:
    """A pack is valid if it plays under any options: the defaults, or one changed."""
    engine = _engine_of(path)
    fixed, refusals = _revision_option(engine, revision), []
    for changed in ({}, *_other_options(engine, fixed)):
        tried = {t["players"]: _attempt(engine, path, t) for t in _tables(engine, fixed | changed)}
        games = [game for game in tried.values() if not isinstance(game, InputError)]
        if games:
            break
        refusals += [error for error in tried.values() if isinstance(error, InputError)]
    else:
        raise refusals[0]
    _describe(games[0])
    if changed:
        print(f"It needs other options, such as {_flags(changed)}. By default: {refusals[0]}")
    for players, refusal in sorted(tried.items()):
        if isinstance(refusal, InputError):
            print(f"It cannot be played by {players}: {refusal}")


def _describe(game: "Game") -> None:
    from turncoat.core.packs import differences, load_pack

    engine = game.engine
    shipped = load_pack(engine.pack, engine.pack_file, {}, "the shipped pack", game.options)
    name = engine.name + f", revision {game.options.get('revision')}" * bool(engine.pack.REVISIONS)
    print(f"The pack is valid for {name}. Its content hash is {game.content_hash}.")
    changes = differences(shipped, game.pack) or ["It matches the shipped pack."]
    print("\n".join(f"  {change}" for change in changes))
