"""An evaluation's folder, from which an interrupted run resumes."""

import contextlib
import dataclasses
import json
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field
from pydantic_core import to_jsonable_python

from turncoat.agents.names import locate, shipped_versions
from turncoat.core.game import Game
from turncoat.errors import InputError
from turncoat.evaluation.entrants import Entrant
from turncoat.evaluation.plan import Plan, Request
from turncoat.evaluation.results import MOST_BYTES, Count, Results
from turncoat.evaluation.running.outputs import (
    FILES,
    PAGE,
    PROGRESS,
    REPLIES,
    RESULTS,
    SHEETS,
)
from turncoat.evaluation.running.sheets import headers
from turncoat.evaluation.scenarios import SECRET_STEP, is_secret
from turncoat.evaluation.tally import Tally
from turncoat.files.formats import check_format
from turncoat.files.locks import held
from turncoat.files.reading import read_json
from turncoat.files.schema import Schema, tidy, validate
from turncoat.files.writing import write_file

VERSION = 3
SAVE_SECONDS = 1


class Progress(Schema):
    """How far a run has got: its first `chunks` chunks gave these tallies and bytes."""

    format: Literal["turncoat-progress"]
    version: Literal[1, 2, 3]
    plan: dict[str, Any]
    chunks: Annotated[int, Field(ge=0, lt=2**62)]
    csv_bytes: Count
    conduct_bytes: Count = 0
    transcripts_bytes: Count = 0
    tallies: list[Tally]


def _read_progress(path: Path) -> Progress:
    document = read_json(path, MOST_BYTES)
    check_format(document, str(path), "progress", VERSION)
    return validate(Progress, document, str(path))


def _listed(plan: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """A stored plan is only ever compared, so no schema has checked it."""
    found = plan.get(key)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def as_begun(folder: Path, game: Game, request: Request) -> tuple[Game, Request]:
    """What the command of the evaluation in a folder meant when it began.

    That is its secret seed, and the rules and the suite that were the newest then.
    """
    if not (folder / PROGRESS).is_file():
        return game, request
    plan, changes = _read_progress(folder / PROGRESS).plan, {}
    seeds = [each["seed"] for each in _listed(plan, "scenarios") if type(each.get("seed")) is int]
    if request.blind and plan.get("blind") and seeds and is_secret(seeds[0]):
        changes["seed"] = seeds[0] - seeds[0] % SECRET_STEP
    suite = str(plan.get("suite")).partition(" ")[0]
    if request.suite and suite.rpartition("-")[0] == tidy(request.suite):
        changes["suite"] = suite
    stored, given = plan.get("options"), game.settings.model_fields_set
    if isinstance(stored, dict):
        implied = game.engine.options.as_stored(stored).items()
        if older := {key: value for key, value in implied if key not in {*stored, *given}}:
            game = game.with_options(**older)
    return game, validate(Request, request.model_dump() | changes, str(folder / PROGRESS))


def with_policies_as_begun(folder: Path, plan: Plan) -> Plan:
    """With `trained` as the shipped policies that were the newest when the evaluation began."""
    if not (folder / PROGRESS).is_file():
        return plan
    stored = _read_progress(folder / PROGRESS).plan
    entries = [*_listed(stored, "agents"), stored.get("others")]
    shipped = [locate(name, plan.game) for name in shipped_versions(plan.game)]

    def then(entrant: Entrant) -> Entrant:
        for address in shipped if tidy(entrant.name) == "trained" else ():
            entry = {"name": entrant.name, "fingerprint": address.fingerprint()}
            if entry in _comparable(entries) and entrant.spec in shipped:
                return entrant._replace(spec=address)
        return entrant

    return dataclasses.replace(plan, entrants=tuple(map(then, plan.entrants)))


def _comparable(value: Any) -> Any:
    """Without its empty keys, which an earlier release did not write."""
    if isinstance(value, dict):
        return {key: _comparable(item) for key, item in value.items() if item is not None}
    return list(map(_comparable, value)) if isinstance(value, list) else value


class Folder:
    """Rows reach the disk before the progress that counts them, and resuming cuts off any more.

    Attributes:
        chunks: How many chunks are done.
        tallies: Their totals, by match.
        resumed: Whether an earlier run's progress was taken up.
    """

    def __init__(self, path: Path, plan: Plan, known: dict[str, Any]) -> None:
        self.path, self._plan = path, plan
        purposes = [match.purpose for match in plan.matches]
        more: dict[str, Any] = {
            "games": plan.games,
            "matches": purposes,
            "runs": list(plan.runs.items()),
        }
        more |= {flag: flag in plan.sheets or None for flag in ("conduct", "transcripts")}
        more |= {"models": plan.has_models or None, "warnings": list(plan.warnings) or None}
        self._identity = to_jsonable_python(known | more | {"batch_size": plan.batch_size})
        self.chunks, self.resumed = 0, False
        self.tallies = [Tally.empty(len(match.agents)) for match in plan.matches]
        self._sizes = dict.fromkeys(plan.sheets, 0)
        self._saved = time.monotonic()

    @contextlib.contextmanager
    def claimed(self, resume: bool, overwrite: bool) -> Iterator[None]:
        """Hold the folder against other runs, and take up the progress in it if asked to."""
        with held(
            self.path / ".lock", f"another evaluation or recording is running in {self.path}"
        ):
            if resume and (self.path / PROGRESS).exists():
                self._resume()
            elif not overwrite:
                self._check_empty()
            yield

    def start(self) -> None:
        """Clear the way for a new run, once nothing is left that could refuse it."""
        if not self.resumed:
            for path in reversed(self._found()):
                path.unlink()
            self._drop_replies()
            self.save()

    def add(self, rows: dict[str, bytes]) -> None:
        """Count one more chunk, whose totals the caller has added to `tallies`."""
        for flag, data in rows.items():
            self._append(flag, data)
        self.chunks += 1
        if time.monotonic() - self._saved >= SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        for path in filter(Path.exists, map(self._unfinished, self._sizes)):
            with open(path, "ab") as file:
                os.fsync(file.fileno())
        progress = Progress(
            format="turncoat-progress",
            version=3,
            plan=self._identity,
            chunks=self.chunks,
            tallies=self.tallies,
            **{f"{flag}_bytes": size for flag, size in self._sizes.items()},
        )
        write_file(self.path / PROGRESS, json.dumps(progress.model_dump(mode="json")))
        self._saved = time.monotonic()

    def finish(self, results: Results) -> None:
        from turncoat.evaluation.reports.html import page

        results.save(self.path / RESULTS)
        write_file(self.path / PAGE, page(results))
        for flag in self._sizes:
            if self._unfinished(flag).exists():
                os.replace(self._unfinished(flag), self.path / SHEETS[flag])
        self._drop_replies()

    def _unfinished(self, flag: str) -> Path:
        return self.path / f"{SHEETS[flag]}.part"

    def _drop_replies(self) -> None:
        shutil.rmtree(self.path / REPLIES, ignore_errors=True)

    def _append(self, flag: str, rows: bytes) -> None:
        path = self._unfinished(flag)
        try:
            with open(path, "ab") as file:
                file.write(rows if self._sizes[flag] else headers(self._plan)[flag] + rows)
                self._sizes[flag] = file.tell()
        except OSError as error:
            raise OSError(error.errno, f"cannot write {path}: {error.strerror}") from None

    def _found(self) -> list[Path]:
        return [self.path / name for name in FILES if os.path.lexists(self.path / name)]

    def _check_empty(self) -> None:
        if found := self._found():
            can_resume = "--resume to continue it, " if found[0].name == PROGRESS else ""
            raise InputError(
                f"{self.path} already holds {found[0].name}: give {can_resume}"
                "--overwrite to replace it, or another folder"
            )

    def _resume(self) -> None:
        path = self.path / PROGRESS
        progress = _read_progress(path)
        for setting in (progress.plan, *_listed(progress.plan, "scenarios")):
            if isinstance(setting.get("options"), dict):
                setting["options"] = self._plan.game.engine.options.as_stored(setting["options"])
        if progress.version == 1 and isinstance(progress.plan.get("versions"), dict):
            # The release that wrote this format plays the same games as revision 0 does.
            progress.plan["versions"]["turncoat"] = self._identity["versions"]["turncoat"]
        then, now = _comparable(progress.plan), _comparable(self._identity)
        if changed := [key for key in self._identity if then.get(key) != now.get(key)]:
            raise InputError(
                f"{self.path} was started with different {' and '.join(changed)}: repeat its "
                "command with the same files, or give --overwrite instead of --resume"
            )
        self.chunks, self.tallies = progress.chunks, progress.tallies
        self._sizes = {flag: getattr(progress, f"{flag}_bytes") for flag in self._sizes}
        if not (self._adds_up() and all(map(self._has_its_rows, self._sizes))):
            raise InputError(f"{path} or its rows are damaged; give --overwrite to start again")
        for flag, size in self._sizes.items():
            if self._unfinished(flag).exists():
                os.truncate(self._unfinished(flag), size)
        self.resumed = True

    def _has_its_rows(self, flag: str) -> bool:
        found = filter(Path.exists, (self._unfinished(flag), self.path / SHEETS[flag]))
        return self._sizes[flag] <= next((path.stat().st_size for path in found), 0)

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
