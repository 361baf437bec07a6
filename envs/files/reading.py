"""Reading users' TOML and JSON files."""

import io
import json
import os
import re
import stat
import tomllib
import unicodedata
from collections.abc import Callable
from typing import Any

from turncoat.errors import InputError

MAX_BYTES = 4 * 2**20
MAX_DEPTH = 16


def read_bytes(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> bytes:
    """The whole of an ordinary file of at most `limit` bytes."""
    if "\0" in str(path):
        raise InputError(f"cannot read {path!r}: that is not a valid file name")
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise InputError(f"{path} is a folder or a device, not a file")
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 2**20} MB")
    return data


def decode(data: bytes, origin: str) -> str:
    """Text with plain line ends, from UTF-8, or from UTF-16 or UTF-32 with a byte-order mark."""
    encoding = json.detect_encoding(data)
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeDecodeError as error:
        line, name = error.object.count(b"\n", 0, error.start) + 1, error.encoding.upper()
        raise InputError(f"{origin}: line {line} is not {name}; save the file as UTF-8") from None
    if "\0" in text or encoding.endswith(("-be", "-le")):
        raise InputError(f"{origin} is binary, or UTF-16 with no byte-order mark; save it as UTF-8")
    return text


def _too_deep(origin: str) -> InputError:
    return InputError(f"{origin} is nested more than {MAX_DEPTH} levels deep")


def tidy_keys(value: Any, origin: str, depth: int = 0) -> Any:
    """A copy of a document with its keys trimmed and in lower case."""
    if depth > MAX_DEPTH:
        raise _too_deep(origin)
    if isinstance(value, list | tuple):
        return [tidy_keys(item, origin, depth + 1) for item in value]
    if isinstance(value, dict):
        pairs = [
            (str(k).strip().lower(), tidy_keys(v, origin, depth + 1)) for k, v in value.items()
        ]
        return _distinct(pairs, origin)
    return value


def _distinct(pairs: list[tuple[str, Any]], origin: str) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"{origin}: the key {key!r} appears twice; keep one")
        table[key] = value
    return table


def _odd(text: str, error: ValueError) -> str:
    """Names a character that a word processor put where the parser stopped: it looks right."""
    place = re.search(r"line (\d+),? column (\d+)(\)| \(char \d+\))$", str(error))
    found = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1] if place else ""
    if found.isascii():
        return ""
    return f"; retype the {unicodedata.name(found, 'character').lower()} there in plain ASCII"


def _parse(data: bytes, origin: str, language: str, loads: Callable[[str], Any]) -> dict[str, Any]:
    text = decode(data, origin)
    try:
        document = loads(text)
    except InputError:
        raise
    except RecursionError:
        raise _too_deep(origin) from None
    except ValueError as error:
        raise InputError(f"{origin} is not valid {language}: {error}{_odd(text, error)}") from None
    if not isinstance(document, dict):
        raise InputError(f"{origin} should hold a {language} object with named keys")
    return dict(tidy_keys(document, origin))


def parse_toml(data: bytes, origin: str) -> dict[str, Any]:
    # The parser's time grows with the square of a dotted key's length.
    for number, line in enumerate(decode(data, origin).split("\n"), 1):
        if line.count(".") > 100 * MAX_DEPTH:
            raise InputError(f"{origin}: line {number} is nested more than {MAX_DEPTH} levels deep")
    return _parse(data, origin, "TOML", tomllib.loads)


def parse_json(data: bytes, origin: str) -> dict[str, Any]:
    def loads(text: str) -> Any:
        return json.loads(text, object_pairs_hook=lambda pairs: _distinct(pairs, origin))

    return _parse(data, origin, "JSON", loads)


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    """An empty file is refused: it is more likely a failed save than a wish for the defaults."""
    if not (document := parse_toml(read_bytes(path), str(path))):
        raise InputError(f"{path} is empty; add a setting, or leave the file out")
    return document


def read_json(path: str | os.PathLike[str], limit: int = MAX_BYTES) -> dict[str, Any]:
    return parse_json(read_bytes(path, limit), str(path))
