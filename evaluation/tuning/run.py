"""A tuning run, and its files: the style so far, and beside it the progress to resume from."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import tomli_w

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
from turncoat.evaluation.tuning.evolution import GENERATION, evolve, generations, scenarios
from turncoat.evaluation.tuning.request import Request
from turncoat.files.dotted import nested
from turncoat.files.formats import check_format
from turncoat.files.reading import read_json
from turncoat.files.schema import Schema, tidy, validate
from turncoat.files.writing import write_file

SAVE_EVERY = 10.0
"""Seconds."""
SLIGHT = 0.08
"""A factor nearer to 1 than this is written as 1."""


class Progress(Schema):
    """`start` is what the first style said itself; `numbers` has changed since, unrounded."""

    format: Literal["turncoat-tuning"] = "turncoat-tuning"
    version: int = 1
    request: Request
    generation: int
    start: dict[str, Any]
    numbers: dict[str, float]


def begin(request: Request) -> Progress:
    if request.style.lower().endswith(".toml"):
        start = own_settings(Path(request.style))
    elif (name := tidy(request.style).removeprefix(f"{DEFAULT}:")) in (DEFAULT, *STYLES):
        start = {"format": "turncoat-style", "version": VERSION, "extends": name}
    else:
        hint = suggestion(request.style, (DEFAULT, *STYLES))
        raise InputError(f"there is no style {request.style!r}; {hint} (or give a .toml file)")
    return Progress(request=request, generation=0, start=start, numbers={})


def resumed(request: Request, path: Path) -> Progress:
    document = read_json(path)
    check_format(document, str(path), "tuning", 1)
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


def style_text(progress: Progress) -> str:
    """The first style's own settings, and every number that has changed since, to three digits."""
    before, flat = Numbers.of(completed(progress.start)).flat(), dict(progress.start)
    for key, value in progress.numbers.items():
        slight = key.startswith("plans.") and abs(value - 1) < SLIGHT
        if key in flat or not (slight and before[key] == 1):
            flat[key] = 1.0 if slight else float(f"{value:.3g}")
    return tomli_w.dumps(nested(flat))


def save(progress: Progress, out: Path, saved: Path) -> None:
    write_file(saved, json.dumps(progress.model_dump()))
    write_file(out, style_text(progress))


def tune(
    request: Request, out: Path, resume: bool = False, report: Callable[[str], None] = print
) -> None:
    """Tune a style and write it to `out`. A run that is stopped and resumed gives the same file."""
    saved = out.with_name(f"{out.name}.progress.json")
    if not resume and (out.exists() or saved.exists()):
        raise InputError(f"{out} exists; choose another file, or add --resume to go on with it")
    request.tuned()  # An unknown weight is refused before a file is made.
    progress = resumed(request, saved) if resume else begin(request)
    start = completed(progress.start)
    style, first = Numbers.of(start | progress.numbers), Numbers.of(start).flat()
    cycle, last, wins, saved_at = scenarios(request), generations(request), [], time.monotonic()
    save(progress, out, saved)
    for generation in range(progress.generation, last):
        style, won = evolve(request, cycle[generation % len(cycle)], style, generation)
        wins.append(won)
        due = (generation + 1) % len(cycle) == 0 and time.monotonic() - saved_at >= SAVE_EVERY
        if due or generation + 1 == last:
            changed = {key: now for key, now in style.flat().items() if now != first.get(key)}
            progress = progress.model_copy(
                update={"generation": generation + 1, "numbers": changed}
            )
            save(progress, out, saved)
            played = (generation + 1) * GENERATION
            report(f"{played:,} games; the latest trials won {sum(wins) / len(wins):.1%}")
            wins, saved_at = [], time.monotonic()
