"""Where an evaluation writes. What would fail, or destroy work, is refused before any game."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from turncoat.agents.names import Address
from turncoat.errors import InputError

Place = str | os.PathLike[str] | None

PROGRESS, RESULTS, PAGE, GAMES, UNFINISHED_GAMES = FILES = (
    "progress.json",
    "results.json",
    "report.html",
    "games.csv",
    "games.csv.part",
)
_SAME_IN_THE_FOLDER = {"json": RESULTS, "html": PAGE, "csv": GAMES}
_FOLDERS = ("out", "replays")
_LONGEST_NAME = 240
"""File systems allow 255 bytes, and the draft of a file has a longer name than the file."""


def fixed(flag: str, given: Place) -> Path | None:
    """An absolute path, which a bot that changes the working folder cannot move."""
    if given is not None and not (os.fspath(given).strip() and "\0" not in os.fspath(given)):
        raise InputError(f"--{flag} needs a path")
    return None if given is None else Path(given).absolute()


def files_of(agents: Iterable[object]) -> Iterator[Path]:
    """The files that these agents are loaded from, with the rest of a run's folder."""
    for agent in agents:
        if isinstance(agent, Address):
            yield from agent.files()
            if agent.path and agent.path.is_dir():
                yield from (agent.path / name for name in ("run.json", "progress.csv"))


def check_outputs(outputs: Mapping[str, Path | None], inputs: Iterable[Path]) -> None:
    """`outputs` goes by the name of each one's flag."""
    paths = {flag: Path(os.path.realpath(path)) for flag, path in outputs.items() if path}
    sources = {Path(os.path.realpath(path)) for path in inputs}
    for flag, path in paths.items():
        given, is_folder = outputs[flag], flag in _FOLDERS
        taken = sources | {p for key, other in paths.items() if key != flag for p in other.parents}
        taken |= {other for key, other in paths.items() if key != flag}
        if "out" in paths:
            taken |= {paths["out"] / n for n in FILES if n != _SAME_IN_THE_FOLDER.get(flag)}
        nearest = next(place for place in (path, *path.parents) if os.path.exists(place))
        if nearest == path and not (path.is_dir() if is_folder else path.is_file()):
            raise InputError(f"--{flag} {given} should be a {'folder' if is_folder else 'file'}")
        if not is_folder and path in taken:
            raise InputError(f"--{flag} {given} would replace another file of this command")
        home = path.parent if nearest == path and not is_folder else nearest
        if not (home.is_dir() and os.access(home, os.W_OK)):
            raise InputError(f"--{flag} {given}: {home} is not a folder that can be written")
        if max(map(len, map(os.fsencode, path.parts))) > _LONGEST_NAME:
            raise InputError(f"--{flag} {given}: that name is too long")


@contextlib.contextmanager
def held(folder: Path, lock_name: str) -> Iterator[None]:
    """Make a folder, and keep other evaluations out of it."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / lock_name).acquire(timeout=0)
    except Timeout:
        raise InputError(f"another evaluation or recording is running in {folder}") from None
    with lock:
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                (folder / lock_name).unlink()
