"""Validation of options and users' files, with errors that name the entry and the fix."""

import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from turncoat.errors import InputError, suggestion

M = TypeVar("M", bound=BaseModel)
MOST_ERRORS = 5


def tidy(word: Any) -> Any:
    """A keyword without its letter case and stray blanks."""
    return word.strip().lower() if isinstance(word, str) else word


def _printable(text: str) -> str:
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise ValueError("control characters and line breaks are not allowed here")
    return text


Name = Annotated[
    str,
    StringConstraints(min_length=1, max_length=60),
    AfterValidator(_printable),
    BeforeValidator(tidy),
]
"""The key of an entry, or a reference to one."""

Text = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=600), AfterValidator(_printable)
]
"""One line of words for people."""


def _members(hint: Any) -> list[Any]:
    """The types that a field or its items can take."""
    if get_origin(hint) is Annotated:
        return _members(get_args(hint)[0])
    if get_origin(hint) in (Union, type(int | str), list, tuple):
        return [member for part in get_args(hint) for member in _members(part)]
    return [hint]


class Schema(BaseModel):
    """A model that refuses unknown keys, and forgives letter case and blanks in keywords."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in data:
                if key not in known:
                    raise ValueError(f"unknown key {key!r}; {suggestion(key, known)}")
        return data

    @field_validator("*", mode="before")
    @classmethod
    def _plain_values(cls, value: Any, info: ValidationInfo) -> Any:
        members = _members(cls.model_fields[info.field_name or ""].annotation)
        keywords = any(get_origin(member) is Literal for member in members)

        def plain(item: Any) -> Any:
            item = item.item() if isinstance(item, np.generic) else item
            if isinstance(item, bool) and bool not in members and Any not in members:
                raise ValueError("true and false are not allowed here")
            return tidy(item) if keywords else item

        return [plain(item) for item in value] if isinstance(value, list | tuple) else plain(value)


def _describe(error: Mapping[str, Any]) -> str:
    place = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in error["loc"]).lstrip(".")
    if error["type"] == "value_error":
        problem = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        problem = "is missing; add it"
    else:
        problem = error["msg"].removeprefix("Input ") + f" (found {repr(error['input'])[:60]})"
    return f"{place}: {problem}" if place else problem


def validate(model: type[M], data: Any, origin: str) -> M:
    """Check `data`, or raise an `InputError` that starts with `origin`, such as a file's name."""
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        problems = [_describe(error) for error in failure.errors()]
    more = len(problems) - MOST_ERRORS
    listed = "; ".join(problems[:MOST_ERRORS]) + (f"; and {more} more" if more > 0 else "")
    raise InputError(f"{origin}: {listed}")
