"""What replays and results have in common: a kind, a format version and plain text."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, StringConstraints

from turncoat.core.errors import InputError
from turncoat.core.schema import tidy, validate

M = TypeVar("M", bound=BaseModel)
LONGEST_LINE = 2000


def one_line(text: Any) -> Any:
    """Text with its control characters spelt out, so that it is safe in any terminal or cell."""
    if not isinstance(text, str):
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text.strip())[:LONGEST_LINE]


Line = Annotated[str, BeforeValidator(one_line)]
Word = Annotated[
    str, StringConstraints(max_length=200), BeforeValidator(one_line), BeforeValidator(tidy)
]


def opened(model: type[M], document: dict[str, Any], kind: str, newest: int, origin: str) -> M:
    """A stored document, once it is known to be the right kind of file and not too new."""
    found, version = tidy(document.get("kind")), document.get("format")
    if found != kind:
        what = f"it holds {found!r}" if isinstance(found, str) else "it has no key 'kind'"
        raise InputError(f"{origin} is not a Turncoat {kind} file: {what}")
    if isinstance(version, int) and version > newest:
        raise InputError(f"{origin} has {kind} format {version}; upgrade Turncoat to read it")
    return validate(model, document, origin)
