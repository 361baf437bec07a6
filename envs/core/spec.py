"""A game under fixed options: everything that never changes in play."""

import copy
import functools
import hashlib
import json
import os
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np

from turncoat.compiler.records import Record, from_bytes
from turncoat.core import observations
from turncoat.core.engine import MAX_PLAYERS, Engine, Narrator
from turncoat.core.events import Event, split
from turncoat.core.packs import content_hash, load_pack, pack_options
from turncoat.core.pickling import portable
from turncoat.core.registry import find_engine
from turncoat.core.scratch import Scratch
from turncoat.core.targets import Target, target
from turncoat.core.true_state import GivenLayout, RecordLayout
from turncoat.errors import InputError
from turncoat.files.reading import read_toml, tidy_keys
from turncoat.files.schema import validate

Content = str | os.PathLike[str] | Mapping[str, Any] | None

_SENTENCES_KEPT = 8192


class GameSpec:
    """The part of a `Game` that its states read: options, content and layouts.

    Attributes:
        action_names: The name of each action, by its number.
        observation_fields: The parts of the observation, by name.
        options: Every option's value, defaults included.
    """

    engine: Engine[Any, Any]
    changes: dict[str, Any]
    _given: dict[str, Any]

    def __init__(
        self, name: "str | Engine[Any, Any] | GameSpec", content: Content = None, **options: Any
    ):
        if isinstance(name, GameSpec):
            content, options = name.changes if content is None else content, name._given | options
            name = name.engine
        self.engine = engine = name if isinstance(name, Engine) else find_engine(name)
        self.name = engine.name
        self._given = {key: value for key, value in options.items() if value is not None}
        self.changes, origin = _read_changes(content)
        given = pack_options(engine.pack, self.changes, origin) | self._given
        self.settings = validate(engine.options, given, f"{self.name} options")
        self.options: dict[str, Any] = self.settings.model_dump(mode="json")
        self.players = self.settings.players
        if not 1 <= self.players <= MAX_PLAYERS:
            raise InputError(
                f"{self.name} options: a game has 1 to {MAX_PLAYERS} players (found {self.players})"
            )
        self.cooperative = self.settings.cooperative

        self.pack = load_pack(engine.pack, engine.pack_file, self.changes, origin, self.options)
        try:
            self.content = engine.build_content(self.pack, self.settings)
        except InputError as error:
            raise InputError(f"{origin}: {error}" if self.changes else str(error)) from None

        self.action_names = engine.action_names
        self._show(observations.as_of(engine.observation, self.options.get("revision", 0)))

    def _show(self, record: type[Record]) -> None:
        self._beginnings = observations.beginnings(record)
        self.observation_fields = observations.layout(record, self.pack)
        self.scale = observations.scales(record)
        self.observation_size = len(self.scale)
        self.scratch = Scratch(self.engine, self.content, self.players, self.scale)

    def with_options(self, **changes: Any) -> Self:
        """The same game and pack, with some options changed."""
        return type(self)(self, **changes)

    def clone(self) -> Self:
        """An equal game that shares nothing that can be changed."""
        return type(self)(self.engine, copy.deepcopy(self.changes), **copy.deepcopy(self._given))

    def with_traitor(self) -> Self:
        """The same game with a traitor in every deal."""
        forced = self.engine.traitor_options
        clash = [key for key in forced if self._given.get(key) == "never"]
        if self.cooperative or clash:
            why = f"{clash[0]} is 'never'" if clash else "it is cooperative"
            raise InputError(f"this game of {self.name} has no traitor role: {why}")
        return self.with_options(**forced)

    def shortened(self, size: int) -> Self:
        """The same game with the observation of an earlier layout, whose size is in `layouts`."""
        if size == self.observation_size:
            return self
        if size not in self._beginnings:
            sizes = " or ".join(map(str, self._beginnings))
            raise InputError(f"this game's observation can have {sizes} values, not {size!r}")
        game = self.clone()
        game.__setstate__(size)
        return game

    @functools.cached_property
    def layouts(self) -> dict[str, int]:
        """The size of each layout that the observation begins with, by its hash, its own first.

        A hash changes whenever a value or an action's number comes to mean something else.
        """
        sizes = {}
        for size in self._beginnings:
            shown = [f for f in self.observation_fields.values() if f.start < size]
            fields = [(field.name, field.size, field.high) for field in shown]
            text = json.dumps([self.engine.version, fields, self.action_names])
            sizes[hashlib.sha256(text.encode()).hexdigest()[:16]] = size
        return sizes

    @property
    def layout_hash(self) -> str:
        return next(iter(self.layouts))

    @functools.cached_property
    def action_targets(self) -> tuple[Target | None, ...]:
        """For each action, the values that describe what it names, if any do."""
        named = (self.engine.targets.get(action) for action in range(len(self.action_names)))
        return tuple(each and target(*each, self.observation_fields) for each in named)

    @functools.cached_property
    def content_hash(self) -> str:
        return content_hash(self.pack)

    @functools.cached_property
    def narrator(self) -> Narrator:
        return self.engine.narrator(self.pack, self.settings, self.content)

    def sentences(self, packed: bytes) -> list[str]:
        """The narrator's sentence for each of these packed events."""
        return list(map(self._sentence, split(packed)))

    @functools.cached_property
    def _sentence(self) -> Callable[[bytes], str]:
        tell = self.narrator.event
        return functools.lru_cache(_SENTENCES_KEPT)(lambda event: tell(from_bytes(Event, event)))

    @functools.cached_property
    def state_layout(self) -> GivenLayout | RecordLayout:
        if self.engine.true_state:
            return GivenLayout(self.engine, self.pack, self.content)
        return RecordLayout(self.engine)

    @property
    def state_fields(self) -> dict[str, observations.Field]:
        """The parts of `State.vector`, by name."""
        return self.state_layout.fields

    @property
    def state_size(self) -> int:
        return len(self.state_layout.low)

    @property
    def state_bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The least and the greatest value of each place in `State.vector`."""
        return self.state_layout.low.copy(), self.state_layout.high.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        make = functools.partial(type(self), **self._given)
        return make, (portable(self.engine), self.changes), self.observation_size

    def __setstate__(self, size: int) -> None:
        if size != self.observation_size:
            self._show(self._beginnings[size])

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __repr__(self) -> str:
        return f"Game({self.name!r}, {', '.join(f'{k}={v!r}' for k, v in self.options.items())})"


def _read_changes(content: Content) -> tuple[dict[str, Any], str]:
    if content is None:
        return {}, "the shipped pack"
    if isinstance(content, Mapping):
        return tidy_keys(dict(content), "content"), "content"
    if isinstance(content, str | os.PathLike):
        return read_toml(content), str(content)
    raise InputError(f"content should be the path of a pack (found {content!r})")
