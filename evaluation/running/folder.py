"""An evaluation's folder, from which an interrupted run resumes."""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic_core import to_jsonable_python

from turncoat.errors import InputError
from turncoat.evaluation.plan import Plan
from turncoat.evaluation.reports import csv as sheet
from turncoat.evaluation.results import MOST_BYTES, Results
from turncoat.evaluation.tally import Tally
from turncoat.files.formats import check_format
from turncoat.files.reading import read_json
from turncoat.files.schema import Schema, validate
from turncoat.files.writing import write_file

VERSION = 1
SAVE_SECONDS = 1
PROGRESS, RESULTS, PAGE, GAMES, UNFINISHED_GAMES = FILES = (
    "progress.json",
    "results.json",
    "report.html",
    "games.csv",
    "games.csv.part",
)


class Progress(Schema):
    """How far a run has got: its first `chunks` chunks gave these tallies and CSV bytes."""

    format: Literal["turncoat-progress"]
    version: Literal[1]
    plan: dict[str, Any]
    chunks: Annotated[int, Field(ge=0, lt=2**62)]
    csv_bytes: Annotated[int, Field(ge=0)]
    tallies: list[Tally]


class Folder:
    """Rows reach the disk before the progress that counts them, and resuming cuts off any more.

    Attributes:
        chunks: How many chunks are done.
        tallies: Their totals, by match.
    """

    def __init__(self, path: Path, plan: Plan, known: dict[str, Any]) -> None:
        self.path, self._plan = path, plan
        purposes = [match.purpose for match in plan.matches]
        more = {"games": plan.games, "matches": purposes, "runs": list(plan.runs.items())}
        self._identity = to_jsonable_python(known | more)
        self.chunks = 0
        self.tallies = [Tally.empty(len(match.agents)) for match in plan.matches]
        self._size = 0
        self._saved = time.monotonic()

    @contextlib.contextmanager
    def claimed(self, resume: bool, overwrite: bool) -> Iterator[None]:
        """Hold the folder against other runs, and start or resume the one in it."""
        from filelock import FileLock, Timeout

        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file; an evaluation needs a folder")
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(timeout=0)
        except Timeout:
            raise InputError(f"another evaluation is running in {self.path}") from None
        with lock:
            if resume and (self.path / PROGRESS).exists():
                self._resume()
            else:
                self._start(overwrite)
            yield

    def add(self, rows: bytes) -> None:
        """Count one more chunk, whose totals the caller has added to `tallies`."""
        self._append(rows)
        self.chunks += 1
        if time.monotonic() - self._saved >= SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if (self.path / UNFINISHED_GAMES).exists():
            with open(self.path / UNFINISHED_GAMES, "ab") as file:
                os.fsync(file.fileno())
        progress = Progress(
            format="turncoat-progress",
            version=1,
            plan=self._identity,
            chunks=self.chunks,
            csv_bytes=self._size,
            tallies=self.tallies,
        )
        write_file(self.path / PROGRESS, json.dumps(progress.model_dump(mode="json")))
        self._saved = time.monotonic()

    def finish(self, results: Results) -> None:
        from turncoat.evaluation.reports.html import page

        results.save(self.path / RESULTS)
        write_file(self.path / PAGE, page(results))
        if (self.path / UNFINISHED_GAMES).exists():
            os.replace(self.path / UNFINISHED_GAMES, self.path / GAMES)

    def _append(self, rows: bytes) -> None:
        path = self.path / UNFINISHED_GAMES
        try:
            with open(path, "ab") as file:
                file.write(rows if self._size else sheet.header(self._plan.game) + rows)
                self._size = file.tell()
        except OSError as error:
            raise OSError(error.errno, f"cannot write {path}: {error.strerror}") from None

    def _start(self, overwrite: bool) -> None:
        found = [self.path / name for name in FILES if os.path.lexists(self.path / name)]
        if found and not overwrite:
            can_resume = "--resume to continue it, " if found[0].name == PROGRESS else ""
            raise InputError(
                f"{self.path} already holds {found[0].name}: give {can_resume}"
                "--overwrite to replace it, or another folder"
            )
        for path in reversed(found):
            path.unlink()
        self.save()

    def _resume(self) -> None:
        path = self.path / PROGRESS
        document = read_json(path, MOST_BYTES)
        check_format(document, str(path), "progress", VERSION)
        progress = validate(Progress, document, str(path))
        if changed := [k for k, v in self._identity.items() if progress.plan.get(k) != v]:
            raise InputError(
                f"{self.path} was started with different {' and '.join(changed)}: repeat its "
                "command with the same files, or give --overwrite instead of --resume"
            )
        self.chunks, self.tallies, self._size = (
            progress.chunks,
            progress.tallies,
            progress.csv_bytes,
        )
        unfinished = self.path / UNFINISHED_GAMES
        rows = unfinished if unfinished.exists() else self.path / GAMES
        if not self._adds_up() or self._size > (rows.stat().st_size if rows.exists() else 0):
            raise InputError(f"{path} or its rows are damaged; give --overwrite to start again")
        if unfinished.exists():
            os.truncate(unfinished, self._size)

    def _adds_up(self) -> bool:
        """Whether the tallies hold just the games of the chunks that are said to be done."""
        sizes = [len(match.agents) for match in self._plan.matches]
        games = [0] * len(sizes)
        for _, chunk in zip(range(self.chunks), self._plan.chunks(), strict=False):
            games[chunk.match] = chunk.stop
        found = [
            ([totals.games for totals in tally.agents], [len(row) for row in tally.products])
            for tally in self.tallies
        ]
        return found == [([g] * n, [n] * n) for g, n in zip(games, sizes, strict=True)]
