"""Opening replay files, and listing a folder of them."""

import hashlib
import os
from pathlib import Path
from typing import Any

from turncoat.core.engine import Role
from turncoat.errors import InputError
from turncoat.evaluation.replay import VERSION, Replay, parse_replay, replay_paths
from turncoat.files.formats import check_format
from turncoat.files.reading import parse_json, read_bytes
from turncoat.files.schema import validate

MOST_FILES = 20_000
KEY_LENGTH = 16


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


def key_of(data: bytes) -> str:
    """A link holds this, so it can lead to no other game."""
    return hashlib.sha256(data).hexdigest()[:KEY_LENGTH]


class Folder:
    """The replays in a folder, or a single one. A file's key is that of its name and of its bytes.

    Attributes:
        only: The key of the single file as it was at the start, if it was not a folder.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path, self.only = Path(path), None
        self._entries: dict[tuple[Path, int, int], dict[str, Any]] = {}
        if not self.path.is_dir():
            opened(data := read_bytes(path), str(path))
            self.only = _name_key(self.path) + key_of(data)
        self._files()

    def entries(self) -> list[dict[str, Any]]:
        """What each file says of itself. It is played through and checked only when opened."""
        known, found = self._entries, {}
        for path in self._files():
            version = path, (status := path.stat()).st_mtime_ns, status.st_size
            found[version] = known.get(version) or self._entry(path)
        self._entries = found
        return list(found.values())

    def open(self, key: str) -> tuple[Replay, str] | None:
        """The replay and the name of the file that a key was made from, if a file has that name."""
        path = next((path for path in self._files() if key.startswith(_name_key(path))), None)
        if path is None:
            return None
        data, name = read_bytes(path), _printable(path.name)
        if key != _name_key(path) + key_of(data):
            raise InputError(
                f"{name} may hold another game than when that link was made; open it from the list"
            )
        return opened(data, name), name

    def _files(self) -> list[Path]:
        files = [path for path in replay_paths(self.path) if path.is_file()]
        if len(files) > MOST_FILES:
            raise InputError(f"{self.path} holds {len(files)} replays; the limit is {MOST_FILES}")
        return files

    def _entry(self, path: Path) -> dict[str, Any]:
        name = _printable(path.name)
        try:
            document = _document(data := read_bytes(path), name)
            check_format(document, name, "replay", VERSION)
            replay = validate(Replay, document, name)
        except InputError as error:
            return {"name": name, "error": _printable(str(error))}
        try:
            game = replay.make_game()
        except InputError as error:
            return {"name": name, "error": _printable(f"{name}: {error}")}
        return {
            "name": name,
            "key": _name_key(path) + key_of(data),
            "game": replay.game,
            "options": {
                option: set_to for option, set_to in game.options.items() if set_to is not None
            },
            "seed": str(replay.seed),
            "agents": replay.agents,
            "traitors": [role == Role.TRAITOR for role in game.new(replay.seed).roles()],
            "steps": len(replay.actions),
            "outcome": replay.result.outcome if replay.result else replay.note or "unfinished",
            "rewards": replay.result.rewards if replay.result else [],
        }


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _name_key(path: Path) -> str:
    return key_of(os.fsencode(path.name))
