"""Settings as people type them, in TOML or after `--set`, and as earlier releases stored them."""

import json
import logging
import os
from collections.abc import Iterable, Mapping
from typing import Any

import tomlkit

from turncoat.errors import InputError
from turncoat.files.dotted import flattened
from turncoat.files.reading import decode, parse_toml, read_bytes, read_toml
from turncoat.files.schema import tidy

VERSION = 3
TABLES = (
    *("league", "partners", "shaping", "partial_credit", "network_args"),
    *("exploiter", "loyal", "traitor"),
)
REMOVED = ("priority", "actor_belief", "rivalry", "explore", "central_critic", "optimizer")
"""Settings of version 2."""
_NO_EFFECT: tuple[Any, ...] = (0, [0, 0], {}, "adam")


def migrated(settings: Mapping[str, Any], origin: str) -> dict[str, Any]:
    """Without the `REMOVED` settings. Each that was in use is named."""
    kept = {}
    for key, value in settings.items():
        if key.removeprefix("exploiter.").partition(".")[0] not in REMOVED:
            is_table = key == "exploiter" and isinstance(value, Mapping)
            kept[key] = migrated(value, origin) if is_table else value
        elif (list(value) if isinstance(value, tuple) else value) not in _NO_EFFECT:
            warn = logging.getLogger("turncoat").warning
            warn("%s: going on without %s, which is no longer a setting", origin, key)
    return kept


def file_changes(path: str | os.PathLike[str], tables: Mapping[str, Any]) -> dict[str, Any]:
    """The changes that a file makes to a recipe which has these `tables`."""
    document, origin = read_toml(path), str(path)
    written = tomlkit.parse(decode(read_bytes(path), origin))
    if (version := document.get("version")) is None:
        for key, item in written.items():
            name, has_heading = tidy(key), _merges(item) and not _is_dotted(item)
            if name in TABLES and has_heading and tables[name].keys() - flattened(document[name]):
                raise InputError(
                    f"{origin}: [{name}] may change entries or replace them all; to change them, "
                    f"put version = {VERSION} first, and to replace them write {name} = {{ ... }}"
                )
    changes = document if version == 1 else _changes(document, written)
    return changes if version == VERSION else migrated(changes, origin)


def typed_changes(lines: Iterable[str]) -> dict[str, Any]:
    """From each `KEY=VALUE`, in order."""
    changes: dict[str, Any] = {}
    for line in lines:
        if "=" not in line:
            raise InputError(f"--set takes KEY=VALUE, such as games=512 (found {line!r})")
        text = _quoted(line).encode(errors="replace")
        document = parse_toml(text, f"--set {line!r}")
        for key, value in _changes(document, tomlkit.parse(text)).items():
            changes.pop(key, None)
            changes[key] = value
    return changes


def _changes(document: Mapping[str, Any], written: Mapping[str, Any]) -> dict[str, Any]:
    """`league = {...}` is a whole table; `league.expert`, or a line under `[league]`, an entry."""
    changes: dict[str, Any] = {}
    for (key, value), item in zip(document.items(), written.values(), strict=True):
        if key == "stages" and isinstance(value, list) and all(type(v) is dict for v in value):
            value = list(map(_changes, value, item))
        changes |= flattened({key: value}) if key in TABLES and _merges(item) else {key: value}
    return changes


def _merges(item: Any) -> bool:
    return isinstance(item, Mapping) and not isinstance(item, tomlkit.items.InlineTable)


def _is_dotted(item: Any) -> bool:
    return not isinstance(item, tomlkit.items.Table) or item.is_super_table()


def _quoted(line: str) -> str:
    """`KEY=VALUE` as TOML, which wants quotes round a word, and an entry such as `search:100`."""
    key, _, value = (part.strip() for part in line.partition("="))
    table, dot, entry = key.partition(".")
    if dot and not {'"', "'"} & set(entry):
        key = f"{table}.{json.dumps(entry)}"
    if value.isalpha() and value not in ("true", "false"):
        value = json.dumps(value)
    return f"{key} = {value}"
