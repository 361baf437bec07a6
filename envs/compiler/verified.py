"""Which compiled code may leave out its checks, which cost about a fifth of its speed.

Only our own rules may, and only as they were when they passed `run.py verify`, which plays them
under every check. `verified.json` has a digest of each folder of rules at that time. An entry that
reaches a rule or takes a record from anywhere else, or from a folder edited since, is checked.
"""

import ctypes
import functools
import hashlib
import importlib
import json
from pathlib import Path
from typing import Any

from turncoat.compiler import settings, sources
from turncoat.compiler.sources import Function
from turncoat.files.writing import write_file

DIGESTS = Path(__file__).with_name("verified.json")


@functools.cache
def _digests() -> dict[str, str]:
    return json.loads(DIGESTS.read_text("utf-8"))


@functools.cache
def _digest(package: str) -> str:
    folder = Path(importlib.import_module(package).__path__[0])
    texts = [path.read_text("utf-8") for path in sorted(folder.glob("*.py"))]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def _is_verified(thing: Any) -> bool:
    package = (thing.__module__ or "").rpartition(".")[0]
    return package in _digests() and _digests()[package] == _digest(package)


@functools.cache
def needs_checks(entry: Function) -> bool:
    if settings.STRICT or settings.UNCHECKED:
        return settings.STRICT
    rules, entries = sources.reached(entry)
    kinds = {kind for rule in rules for kind in sources.signature(rule)[0]}
    records = [kind for kind in kinds if isinstance(kind, type(ctypes.Structure))]
    return not all(map(_is_verified, [*rules, *records])) or any(map(needs_checks, entries))


def edited() -> list[str]:
    """The packages of rules that have changed since they were verified."""
    return [package for package, digest in _digests().items() if digest != _digest(package)]


if __name__ == "__main__":
    write_file(DIGESTS, json.dumps({name: _digest(name) for name in _digests()}, indent=2) + "\n")
