"""Opening replay files, and listing a folder of them."""

import hashlib
import os
from pathlib import Path
from typing import Any

from turncoat.core.registry import find_engine
from turncoat.errors import InputError
from turncoat.evaluation.replay import VERSION, Replay, parse_replay
from turncoat.files.formats import check_format
from turncoat.files.reading import parse_json, read_bytes
from turncoat.files.schema import validate

MOST_FILES = 20_000


def opened(data: bytes, name: str) -> Replay:
    """A verified replay. An error names the file, and says if it is cut short or another kind."""
    _document(data, name)
    return parse_replay(data, name)


def _document(data: bytes, name: str) -> dict[str, Any]:
    try:
        return parse_json(data, name)
    except InputError:
        text = data.decode("ascii", "ignore").replace("\0", "").strip()
        if not data.strip():
            problem = "is empty; save the replay again"
        elif not text.startswith("{"):
            problem = "is another kind of file, not valid JSON; a replay is a .json file"
        elif text.count("{") > text.count("}"):
            problem = f"is cut short after {len(data)} bytes; copy or save it again"
        else:
            raise
    raise InputError(f"{name} {problem}")


class Folder:
    """The replays in a folder, or a single one. Each has a key that follows from its name.

    Attributes:
        only: The key of the single file, if it was not a folder.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.only = None if self.path.is_dir() else _key(self.path)
        self._entries: dict[tuple[Path, int, int], dict[str, Any]] = {}
        if self.only:
            opened(read_bytes(path), str(path))
        elif not self._files():
            raise InputError(f"{path} holds no .json file; `turncoat eval --replays` saves replays")

    def entries(self) -> list[dict[str, Any]]:
        """What each file says of itself. It is played through and checked only when opened."""
        known, found = self._entries, {}
        for path in self._files():
            version = path, (status := path.stat()).st_mtime_ns, status.st_size
            found[version] = known.get(version) or _entry(path)
        self._entries = found
        return list(found.values())

    def find(self, key: str) -> Path | None:
        return next((path for path in self._files() if _key(path) == key), None)

    def _files(self) -> list[Path]:
        if self.only:
            return [self.path] * self.path.is_file()
        paths = self.path.glob("[!.]*.[jJ][sS][oO][nN]")
        files = sorted(path for path in paths if path.is_file())
        if len(files) > MOST_FILES:
            raise InputError(f"{self.path} holds {len(files)} replays; the limit is {MOST_FILES}")
        return files


def name_of(path: Path) -> str:
    """Printable, whatever its bytes."""
    return path.name.encode(errors="replace").decode()


def _key(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16]


def _entry(path: Path) -> dict[str, Any]:
    name = name_of(path)
    try:
        document = _document(read_bytes(path), name)
        check_format(document, name, "replay", VERSION)
        replay = validate(Replay, document, name)
    except InputError as error:
        return {"name": name, "error": str(error).encode(errors="replace").decode()}
    try:
        options = find_engine(replay.game).options.as_stored(replay.options)
    except InputError as error:
        return {"name": name, "error": f"{name}: {error}"}
    return {
        "name": name,
        "key": _key(path),
        "game": replay.game,
        "options": {option: value for option, value in options.items() if value is not None},
        "seed": str(replay.seed),
        "agents": replay.agents,
        "steps": len(replay.actions),
        "outcome": replay.result.outcome if replay.result else replay.note or "unfinished",
        "rewards": replay.result.rewards if replay.result else [],
    }
