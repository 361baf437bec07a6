"""A tuning run, and its files: the style so far, and beside it the progress to resume from."""

import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
import tomli_w
from pydantic import Field
from pydantic_core import to_jsonable_python

from turncoat.agents.user_code import contained
from turncoat.dead_of_winter.bots.veteran.style import (
    DEFAULT,
    STYLES,
    VERSION,
    Numbers,
    check_settings,
    completed,
    own_settings,
)
from turncoat.errors import InputError, suggestion
from turncoat.evaluation.running.outputs import check_outputs, files_of, fixed, held_file
from turncoat.evaluation.text import one_line
from turncoat.evaluation.tuning.evolution import GENERATION, evolve, generations
from turncoat.evaluation.tuning.request import Request
from turncoat.evaluation.tuning.tables import Scenario, Tables
from turncoat.files.dotted import nested
from turncoat.files.formats import check_format
from turncoat.files.reading import read_json
from turncoat.files.schema import Schema, tidy, validate
from turncoat.files.writing import write_file

PROGRESS_VERSION = 2
SAVE_EVERY = 10.0
"""Seconds."""
SLIGHT = 0.08
"""A factor nearer to 1 than this is written as 1."""


class Progress(Schema):
    """`start` is what the first style said itself; `numbers` has changed since, unrounded.

    Attributes:
        sources: A hash of each of the others' files, and of the pack. Version 1 has none.
        revision: That of the rules, which a resumed run keeps. Version 1 names none.
    """

    format: Literal["turncoat-tuning"] = "turncoat-tuning"
    version: int = PROGRESS_VERSION
    request: Request
    sources: dict[str, str] = Field({})
    revision: int = 1
    generation: int
    start: dict[str, Any]
    numbers: dict[str, float]


def begin(request: Request, tables: Tables) -> Progress:
    if request.style.lower().endswith(".toml"):
        start = own_settings(Path(request.style))
    elif (name := tidy(request.style).removeprefix(f"{DEFAULT}:")) in (DEFAULT, *STYLES):
        start = {"format": "turncoat-style", "version": VERSION, "extends": name}
    else:
        hint = suggestion(request.style, (DEFAULT, *STYLES))
        raise InputError(f"there is no style {request.style!r}; {hint} (or give a .toml file)")
    known: dict[str, Any] = {"sources": tables.sources, "revision": tables.revision}
    return Progress(request=request, generation=0, start=start, numbers={}, **known)


def resumed(request: Request, path: Path) -> Progress:
    document = read_json(path)
    check_format(document, str(path), "tuning", PROGRESS_VERSION)
    progress = validate(Progress, document, str(path))
    check_settings(nested(progress.start), f"{path}: start")
    known = Numbers.of(completed(progress.start)).flat()
    for key in progress.numbers:
        if key.replace("betrayer.", "weights.", 1) not in known:
            raise InputError(f"{path}: numbers: unknown key {key!r}")
    for name, value in request:
        if (before := getattr(progress.request, name)) != value:
            raise InputError(f"{path} was begun with {name} {before}, not {value}")
    return progress


def continued(progress: Progress, tables: Tables, path: Path) -> Progress:
    """The progress in today's format, unless a file that it was begun with has changed."""
    changed = [name for name, then in progress.sources.items() if tables.sources.get(name) != then]
    first = Path(progress.request.style)
    is_file = first.suffix.lower() == ".toml" and first.is_file()
    if is_file and to_jsonable_python(own_settings(first)) != progress.start:
        changed.append(str(first))
    if changed:
        raise InputError(
            f"{changed[0]} has changed since {path} was begun: put it back, or give --overwrite "
            "instead of --resume"
        )
    return progress.model_copy(update={"version": PROGRESS_VERSION, "sources": tables.sources})


def style_text(progress: Progress) -> str:
    """The first style's own settings, and every number that has changed since, to three digits."""
    before, flat = Numbers.of(completed(progress.start)).flat(), dict(progress.start)
    for key, value in progress.numbers.items():
        slight = key.startswith("plans.") and abs(value - 1) < SLIGHT
        if key in flat or not (slight and before[key] == 1):
            flat[key] = 1.0 if slight else float(f"{value:.3g}")
    return tomli_w.dumps(nested(flat))


def tune(
    request: Request,
    out: str | os.PathLike[str],
    resume: bool = False,
    overwrite: bool = False,
    report: Callable[[str], None] = print,
) -> None:
    """Tune a style and write it to `out`. A run that is stopped and resumed gives the same file."""
    request.tuned()  # An unknown weight is refused before a file is made.
    path = fixed("out", out)
    saved = Path(f"{path}.progress.json")
    if saved.exists() and not (resume or overwrite):
        raise InputError(f"{out} was begun: give --resume to go on, --overwrite, or another name")
    stored = resumed(request, saved) if resume and saved.exists() else None
    tables = Tables(request, stored.revision if stored else None)
    named = filter(None, [request.style, request.options.get("content")])
    inputs = [*map(Path, named), *files_of(entrant.spec for entrant in tables.entrants)]
    for file in (path, saved):
        check_outputs({"out": file}, inputs, bool(stored or overwrite), folders=())
    progress = continued(stored, tables, saved) if stored else begin(request, tables)

    with held_file(path), contained():
        written = style_text(progress) if stored else _text_of(path)
        _check_unedited(path, written)
        for reached, line in _stages(progress, tables.scenarios()):
            write_file(saved, json.dumps(reached.model_dump()))
            _check_unedited(path, written)
            write_file(path, written := style_text(reached))
            report(line)


def _text_of(path: Path) -> str | None:
    """With plain line ends, which an editor or a checkout may have changed."""
    return path.read_text("utf-8-sig", "replace") if path.exists() else None


def _check_unedited(path: Path, written: str | None) -> None:
    if _text_of(path) not in (None, written):
        raise InputError(
            f"{path} was edited since the tuner wrote it: move it away and give --resume, or tune "
            "it afresh as --style"
        )


def _stages(progress: Progress, cycle: list[Scenario]) -> Iterator[tuple[Progress, str]]:
    """The progress whenever it is due to be saved, with a line on the games since."""
    request, start = progress.request, completed(progress.start)
    style, first = Numbers.of(start | progress.numbers), Numbers.of(start).flat()
    last, latest, saved_at = generations(request), [], time.monotonic()
    if progress.generation >= last:
        yield progress, f"All {last * GENERATION:,} games have been played"
    for generation in range(progress.generation, last):
        style, games = evolve(request, cycle[generation % len(cycle)], style, generation)
        latest.append(games)
        due = (generation + 1) % len(cycle) == 0 and time.monotonic() - saved_at >= SAVE_EVERY
        if due or generation + 1 == last:
            changed = {key: now for key, now in style.flat().items() if now != first.get(key)}
            won = np.nanmean([games.wins for games in latest])
            line = f"{(generation + 1) * GENERATION:,} games; the latest trials won {won:.1%}"
            if forfeits := [forfeit for games in latest for forfeit in games.forfeits]:
                line += f". Left out {len(forfeits):,} forfeited, such as by {forfeits[0]}"
            reached = {"generation": generation + 1, "numbers": changed}
            yield progress.model_copy(update=reached), one_line(line)
            latest, saved_at = [], time.monotonic()
