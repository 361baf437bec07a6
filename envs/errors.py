"""The errors that users' input can cause."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """A bad option, action or file. The command line prints it and exits with status 2."""


def suggestion(word: object, choices: Iterable[str]) -> str:
    """The end of an error message: the nearest valid word, or else the valid words."""
    known = list(choices)
    near = difflib.get_close_matches(str(word), known, n=1)
    if near:
        return f"did you mean {near[0]!r}?"
    return "choose from " + ", ".join(known[:20]) + (", ..." if len(known) > 20 else "")
