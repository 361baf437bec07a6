"""Where a command writes. What would fail, or destroy work, is refused before any game."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from types import MappingProxyType
from typing import overload

from turncoat.agents.names import Address
from turncoat.agents.policy_file import PLAN_FILE, PROGRESS_FILE
from turncoat.errors import InputError
from turncoat.files.locks import held

Place = str | os.PathLike[str] | None

PROGRESS, RESULTS, PAGE, REPLIES = "progress.json", "results.json", "report.html", ".replies"
SHEETS = {"csv": "games.csv", "conduct": "conduct.csv", "transcripts": "transcripts.jsonl"}
"""By flag, the files that grow as games are played."""
FILES = (PROGRESS, RESULTS, PAGE, *SHEETS.values(), *(f"{name}.part" for name in SHEETS.values()))
_SAME_IN_THE_FOLDER = {"json": RESULTS, "html": PAGE, **SHEETS}
_LONGEST_NAME = 240
"""File systems allow 255 bytes, and the draft of a file has a longer name than the file."""
_START = 2048
"""The bytes that tell a file's kind."""


def json_kind(name: str) -> bytes:
    """How a document of the format `turncoat-NAME` starts."""
    return rb'\s*\{\s*"format":\s*"turncoat-%b"' % name.encode()


PLOT_KIND = rb"(\x89PNG|<\?xml).*Matplotlib v|%PDF-1\.\d\n%\xac\xdc \xab\xba"
"""How Matplotlib starts a PNG, SVG or PDF file."""
REPORT_KINDS = {
    "json": json_kind("results"),
    "csv": rb"match,scenario,players,role,agent,",
    "html": rb"<!doctype html>.*<title>Turncoat evaluation",
    "markdown": rb"# Turncoat evaluation\n",
    "latex": rb"% These tables need \\usepackage",
}
CONDUCT_KIND = rb"game,seed,step,round,seat,role,agent,kind,"


def report_kinds(resume: bool) -> dict[str, bytes]:
    """Transcripts were paid for, so only a run that is being continued replaces its own."""
    own = {"transcripts": json_kind("transcript")} if resume else {}
    return REPORT_KINDS | {"conduct": CONDUCT_KIND} | own


@overload
def fixed(flag: str, given: str | os.PathLike[str]) -> Path: ...
@overload
def fixed(flag: str, given: None) -> None: ...
def fixed(flag: str, given: Place) -> Path | None:
    """An absolute path, which a bot that changes the working folder cannot move."""
    if given is not None and not (os.fspath(given).strip() and "\0" not in os.fspath(given)):
        raise InputError(f"--{flag} needs a path")
    return None if given is None else Path(given).absolute()


def files_of(agents: Iterable[object]) -> Iterator[Path]:
    """The files that these agents are loaded from, with the rest of a run's folder."""
    for agent in agents:
        if isinstance(agent, Address):
            yield from agent._replace(helpers=()).files()
            if agent.path and agent.path.is_dir():
                yield from (agent.path / name for name in (PLAN_FILE, PROGRESS_FILE))
            yield from files_of(helper for _, helper in agent.helpers)


def picture_kind(flag: str, name: str) -> str:
    """`png`, `svg` or `pdf`, by the name's ending."""
    if (kind := Path(name).suffix.lower()[1:]) not in ("png", "svg", "pdf"):
        raise InputError(f"--{flag} should end in .png, .svg or .pdf (found {name})")
    return kind


def check_outputs(
    outputs: Mapping[str, Path | None],
    inputs: Iterable[Path],
    overwrite: bool = False,
    kinds: Mapping[str, bytes] = MappingProxyType({}),
    folders: Collection[str] = ("out", "replays"),
) -> None:
    """Refuse what cannot be written, or would replace a file that should be kept.

    Args:
        outputs: By the name of each one's flag.
        inputs: Files that the command reads, which not even `overwrite` replaces.
        kinds: By flag, a pattern for the start of what it writes. Without `overwrite`, only such a
            file is replaced. A result that takes training has none, and so is always kept.
        folders: The flags that name folders. What those hold is the caller's to check.
    """
    paths = {flag: Path(os.path.realpath(path)) for flag, path in outputs.items() if path}
    sources = {Path(os.path.realpath(path)) for path in inputs}
    for flag, path in paths.items():
        given, is_folder = outputs[flag], flag in folders
        taken = sources | {p for key, other in paths.items() if key != flag for p in other.parents}
        taken |= {other for key, other in paths.items() if key != flag}
        if "out" in paths and "out" in folders:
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
        if not (is_folder or overwrite or _is_replaceable(path, kinds.get(flag))):
            what = "a file of another kind" if flag in kinds else "an existing file"
            raise InputError(
                f"--{flag} {given} would replace {what}: give --overwrite, or another name"
            )


def _is_replaceable(path: Path, kind: bytes | None) -> bool:
    if not (path.exists() and path.stat().st_size):
        return True
    with path.open("rb") as file:
        return kind is not None and re.match(kind, file.read(_START), re.DOTALL) is not None


def held_file(path: Path) -> AbstractContextManager[None]:
    """Keep other commands from working towards the same file."""
    real = Path(os.path.realpath(path))
    return held(real.with_name(f".{real.name}.lock"), f"another command is running for {path}")
