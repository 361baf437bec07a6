"""Content packs: a game's numbers in TOML, and users' differences from the shipped ones."""

import copy
import functools
import hashlib
import json
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import BaseModel, Field, model_validator

from turncoat.errors import InputError, suggestion
from turncoat.files.reading import read_toml
from turncoat.files.schema import Name, Schema, tidy, validate

REORDERED = "the order differs, and `by_position` makes that change the hash and the deals"
Source = Literal["reported", "uncertain", "ours", "user"]


class Entry(Schema):
    """A table of a pack. `source` says where its values come from, and `sources` the exceptions."""

    source: Source = "user"
    sources: dict[Name, Source] = {}  # noqa: RUF012 (pydantic copies defaults)

    @model_validator(mode="after")
    def _sources_name_values(self) -> Self:
        known = [field.alias or name for name, field in type(self).model_fields.items()]
        for key in self.sources:
            if key.partition(".")[0] not in known:
                raise ValueError(f"sources names no value {key!r}; {suggestion(key, known)}")
        return self


class Pack(Schema):
    """Base of each game's pack. Keep entries in tables by name, so one can be changed alone.

    Attributes:
        FORMAT: The newest version of this game's pack format.
        REVISIONS: For a game with revised rules, the files of differences that make revision 1, 2
            and so on from the shipped pack. Its pack and its options then both have a `revision`.
        by_position: Whether entries are dealt and shown in the order written, and not by name.
    """

    FORMAT: ClassVar[int] = 1
    REVISIONS: ClassVar[tuple[Path, ...]] = ()

    format: Annotated[int, Field(ge=1, strict=True)]
    game: Name
    by_position: bool = Field(False, strict=True, exclude=True)


P = TypeVar("P", bound=Pack)


@functools.cache
def _shipped(path: Path) -> dict[str, Any]:
    return read_toml(path)


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            _merge(base[key], value)
        else:
            base[key] = copy.deepcopy(value)


def _remove(document: dict[str, Any], places: Any, origin: str) -> None:
    if not isinstance(places, list) or not all(isinstance(place, str) for place in places):
        raise InputError(f'{origin}: remove should be a list such as ["heroes.ninja"]')
    for place in places:
        table: Any = document
        for key in map(tidy, place.split(".")):
            if not isinstance(table, dict) or key not in table:
                known = table if isinstance(table, dict) else ()
                raise InputError(f"{origin}: remove: no entry {place!r}; {suggestion(key, known)}")
            parent, table = table, table[key]
        del parent[key]


def _in_order_of(shipped: Any, given: Any) -> Any:
    """Tables with the shipped keys first, in the shipped order, and then the user's own."""
    if not (isinstance(shipped, dict) and isinstance(given, dict)):
        return given
    return {key: _in_order_of(shipped[key], given[key]) for key in shipped if key in given} | {
        key: value for key, value in given.items() if key not in shipped
    }


def shipped_tables(model: type[Pack], shipped: Path, revision: int = 0) -> dict[str, Any]:
    """A copy of the shipped pack's tables, as they stand in a revision."""
    document = copy.deepcopy(_shipped(shipped))
    for path in model.REVISIONS[:revision]:
        _merge(document, _shipped(path))
    return document


def pack_options(model: type[Pack], changes: Mapping[str, Any], origin: str) -> dict[str, Any]:
    """The options that a user's pack fixes. A whole pack that names no revision holds the first."""
    revision = changes.get("revision", 0 if changes.get("complete") is True else None)
    if not model.REVISIONS or revision is None:
        return {}
    if type(revision) is not int or not 0 <= revision <= len(model.REVISIONS):
        raise InputError(
            f"{origin}: revision should be a whole number from 0 to {len(model.REVISIONS)} "
            f"(found {revision!r:.60})"
        )
    return {"revision": revision}


def load_pack(
    model: type[P],
    shipped: Path,
    changes: dict[str, Any],
    origin: str,
    options: Mapping[str, Any] | None = None,
) -> P:
    """The shipped pack, in the revision that the options name, with a user's changes laid over it.

    Tables merge key by key, and other values replace the shipped ones. The entries named in
    `remove` go first. A pack with `complete = true` takes nothing from the shipped one.
    """
    revision = (options or {}).get("revision", 0) if model.REVISIONS else 0
    base = shipped_tables(model, shipped, revision)
    changes, edited = dict(changes), bool(changes)
    game, version = tidy(changes.get("game", base["game"])), changes.get("format", 1)
    if game != base["game"]:
        raise InputError(f"{origin} is a pack for {game!r}, not for {base['game']!r}")
    if isinstance(version, int) and version > model.FORMAT:
        raise InputError(f"{origin} has pack format {version}; upgrade Turncoat to read it")
    if (own := pack_options(model, changes, origin).get("revision", revision)) != revision:
        raise InputError(
            f"{origin} is a pack for revision {own}, not {revision}: play revision {own}, or copy "
            f"your changes into `turncoat content export {game} FILE --revision {revision}`"
        )
    complete = changes.pop("complete", False)
    if not isinstance(complete, bool):
        raise InputError(f"{origin}: complete should be true or false (found {complete!r})")
    if not complete and type(version) is int and version > 0:
        changes["format"] = base["format"]  # The format that differences use is not content.
    document = {} if complete else base
    _remove(document, changes.pop("remove", []), origin)
    _merge(document, changes)
    if edited and not document.get("by_position"):
        document = _in_order_of(shipped_tables(model, shipped, revision), document)
    return validate(model, document, origin)


def exported(shipped: Path, revisions: Sequence[Path] = ()) -> str:
    """The shipped pack as a user's own, so that deleting an entry from it removes that entry."""
    text = shipped.read_text("utf-8")
    if revisions:
        import tomlkit

        document = tomlkit.parse(text)
        for path in revisions:
            _merge(document, tomlkit.parse(path.read_text("utf-8")))
        text = tomlkit.dumps(document)
    return f"complete = true\n{text}"


def _values(pack: Pack) -> dict[str, Any]:
    """The values that are not defaults, without provenance. An entry may be called `source`."""

    def strip(node: Any, dumped: Any) -> Any:
        if isinstance(node, BaseModel):
            fields = type(node).model_fields
            skipped = Entry.model_fields if isinstance(node, Entry) else ()
            node = {fields[k].serialization_alias or k: v for k, v in node if k not in skipped}
        if isinstance(node, dict) and isinstance(dumped, dict):
            node = {str(key): value for key, value in node.items()}
            return {key: strip(node[key], value) for key, value in dumped.items() if key in node}
        if isinstance(node, list | tuple) and isinstance(dumped, list):
            return list(map(strip, node, dumped))
        return dumped

    return strip(pack, pack.model_dump(mode="json", by_alias=True, exclude_defaults=True))


def content_hash(pack: Pack) -> str:
    """A fingerprint of a pack's values, in order. Comments, layout and provenance do not count."""
    return hashlib.sha256(json.dumps(_values(pack)).encode()).hexdigest()[:16]


def differences(shipped: Pack, pack: Pack) -> list[str]:
    """One line for each entry or value that a pack adds, removes, changes or reorders."""

    def compare(old: Any, new: Any, place: str) -> Iterator[str]:
        if isinstance(old, dict) and isinstance(new, dict):
            if [key for key in old if key in new] != [key for key in new if key in old]:
                yield f"{place}: {REORDERED}"
            for key in old | new:
                yield from compare(old.get(key), new.get(key), f"{place}.{key}".lstrip("."))
        elif isinstance(old, dict) or isinstance(new, dict):
            yield f"{place}: {'removed' if new is None else 'added'}"
        elif old != new:
            shown = "the default" if new is None else textwrap.shorten(json.dumps(new), 60)
            yield f"{place}: now {shown}"

    return list(compare(_values(shipped), _values(pack), ""))
