"""Words from users and their files, made safe to show."""

from typing import Annotated, Any

from pydantic import BeforeValidator, StringConstraints

from turncoat.files.schema import tidy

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
"""A keyword, in lower case."""
