"""The keys that open every stored JSON document: `"format": "turncoat-KIND"` and `version`."""

from collections.abc import Mapping
from typing import Any

from turncoat.errors import InputError
from turncoat.files.schema import tidy


def check_format(document: Mapping[str, Any], origin: str, kind: str, newest: int) -> None:
    """Refuse another kind of file, or a later release's, before other keys confuse the error."""
    found, version = tidy(document.get("format")), document.get("version")
    if found != f"turncoat-{kind}":
        what = f"its format is {found[:60]!r}" if isinstance(found, str) else "it names no format"
        raise InputError(f"{origin} is not a Turncoat {kind} file: {what}")
    if type(version) is not int or version < 1:
        raise InputError(f"{origin}: version should be a whole number from 1 to {newest}")
    if version > newest:
        raise InputError(f"{origin} has {kind} format {version}; upgrade Turncoat to read it")
