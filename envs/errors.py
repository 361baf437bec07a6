"""The errors that users' input can cause, and how a command reports them."""

import difflib
import os
import shlex
import sys
from collections.abc import Callable, Iterable

_EXTRAS = {
    "train": ("torch", "stable_baselines3", "sb3_contrib", "tensorboard"),
    "web": ("fastapi", "uvicorn", "starlette"),
    "data": ("minari", "h5py"),
    "ray": ("ray", "grpc"),
    "peers": ("pyspiel", "open_spiel", "pgx", "jax", "rlcard", "pygame"),
}


class InputError(ValueError):
    """A bad option, action or file. The command line prints it and exits with status 2."""


def suggestion(word: object, choices: Iterable[str]) -> str:
    """The end of an error message: the nearest valid word, or else the valid words."""
    known = list(choices)
    near = difflib.get_close_matches(str(word), known, n=1)
    if near:
        return f"did you mean {near[0]!r}?"
    return "choose from " + ", ".join(known[:20]) + (", ..." if len(known) > 20 else "")


def exit_status(command: Callable[[], int], interrupted: str = "interrupted") -> int:
    """Run a command, and give a failure that is no bug of ours one line and a status."""
    try:
        return command()
    except InputError as error:
        return _fail(error, 2)
    except ModuleNotFoundError as error:
        for extra, modules in _EXTRAS.items():
            if (error.name or "").partition(".")[0] in modules:
                # This Python has Turncoat already, from wherever, so pip adds only the extra.
                how = shlex.join([sys.executable, "-m", "pip", "install", f"turncoat[{extra}]"])
                return _fail(f"this needs {error.name}, from the {extra} extra; run: {how}", 2)
        raise
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}", 1)
    except KeyboardInterrupt:
        return _fail(interrupted, 130)


def _fail(message: object, status: int) -> int:
    text = "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in str(message))
    print(f"turncoat: {text}", file=sys.stderr)
    return status
