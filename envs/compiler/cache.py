"""Compiled code on disk. Names are fingerprints, so an entry is right or absent, never stale.

The folder is `NUMBA_CACHE_DIR/turncoat`, or else the user's cache folder; nothing is written beside
the installed package. Where it cannot be written, every start compiles.
"""

import contextlib
import hashlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import platformdirs

from turncoat.files.locks import awaited
from turncoat.files.writing import write_file

_CHECKSUM = hashlib.sha256().digest_size
_KEPT_SECONDS = 30 * 24 * 3600


def folder() -> Path:
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    return Path(chosen) / "turncoat" if chosen else platformdirs.user_cache_path("turncoat")


def read(name: str) -> bytes | None:
    """A cached file's code. A damaged file counts as absent."""
    path = folder() / name
    try:
        data = path.read_bytes()
    except OSError:
        return None
    if hashlib.sha256(data[_CHECKSUM:]).digest() != data[:_CHECKSUM]:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return data[_CHECKSUM:]


def fetch(name: str, make: Callable[[], bytes]) -> bytes:
    """The cached code, made and stored if need be."""
    code = read(name)
    if code is None:
        code = make()
        with contextlib.suppress(OSError):
            write_file(folder() / name, hashlib.sha256(code).digest() + code)
    return code


@contextlib.contextmanager
def building(name: str) -> Iterator[None]:
    """Let one process at a time build a file, so that those who start together compile it once."""
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):
            folder().mkdir(parents=True, exist_ok=True)
            held.enter_context(awaited(folder() / f"{name}.lock"))
            _forget_unused()
        yield


def _forget_unused() -> None:
    for path in folder().glob("turncoat_*"):
        if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
            path.unlink()
