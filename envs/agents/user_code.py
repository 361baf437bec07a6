"""Running users' code in our process, so that its slips are not taken for our results.

This guards against mistakes. It is no sandbox: hostile code can undo all of it.
"""

import contextlib
import hashlib
import os
import sys
import threading
import traceback
import types
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from turncoat.errors import InputError
from turncoat.files.reading import read_bytes

_CALLERS = ("turncoat", "torch", "contextlib")
"""The packages through which a user's code is called."""

_real_exit = os._exit


def _exit_refused() -> contextlib.AbstractContextManager[object]:
    from unittest import mock

    process, thread = os.getpid(), threading.get_ident()

    def leave(status: int) -> NoReturn:
        """A forked child may leave, and so may a thread that reports a failure: a watchdog."""
        if os.getpid() != process or (status and threading.get_ident() != thread):
            _real_exit(status)
        raise SystemExit(f"os._exit({status}) was called")

    return mock.patch.object(os, "_exit", leave)


@contextlib.contextmanager
def contained() -> Iterator[None]:
    """Within this, `os._exit` raises `SystemExit`.

    After it, the working folder and the standard streams are as before.
    """
    streams = contextlib.redirect_stdout(sys.stdout), contextlib.redirect_stderr(sys.stderr)
    with contextlib.chdir(os.curdir), streams[0], streams[1], _exit_refused():
        yield


def describe_failure(error: BaseException) -> str:
    """One line on an exception from a user's code, with the place in it that raised."""
    theirs = [
        (Path(frame.f_code.co_filename).name, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _CALLERS
    ]
    if isinstance(error, InputError) and not theirs:
        return str(error)
    # The deepest line of the first file is the user's own, and not a library's.
    own = [line for name, line in theirs if name == theirs[0][0]]
    place = f" ({theirs[0][0]}, line {own[-1]})" if theirs else ""
    said = " ".join(traceback.format_exception_only(error)[-1].split())
    return f"{said[:300]}{place}"


def load_module(path: Path, source: bytes | None = None) -> types.ModuleType:
    """Run a Python file once, as a script's neighbour would import it.

    Args:
        source: The file's bytes, if they were kept and the file may be gone.
    """
    source = read_bytes(path) if source is None else source
    key = "turncoat_bot_" + hashlib.sha256(bytes(path) + source).hexdigest()[:16]
    if key not in sys.modules:
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        sys.modules[key] = module = types.ModuleType(key)
        module.__file__ = str(path)
        try:
            with _exit_refused():
                exec(compile(source, path, "exec"), vars(module))
        except BaseException as error:
            del sys.modules[key]
            if isinstance(error, KeyboardInterrupt):
                raise
            line = f" (line {error.lineno})" if isinstance(error, SyntaxError) else ""
            raise InputError(f"cannot load {path}: {describe_failure(error)}{line}") from None
    return sys.modules[key]


@contextlib.contextmanager
def blaming(who: str | None) -> Iterator[None]:
    """Turn any failure into an `InputError` that names `who`, unless the code is ours (`None`)."""
    if who is None:
        yield
        return
    try:
        with contained():
            yield
    except (Exception, SystemExit) as error:
        raise failure_of(who, error) from error


def failure_of(who: str, error: BaseException) -> InputError:
    said = str(error) if isinstance(error, InputError) else describe_failure(error)
    return InputError(f"{who} failed: {said}")
