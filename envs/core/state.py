"""One game in play, and one seat's view of it."""

import functools
import hashlib
import numbers
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from turncoat.compiler.records import dtype, from_bytes
from turncoat.compiler.sources import Function
from turncoat.core.events import EVENT_SIZE, EVERYONE, NOBODY, Event
from turncoat.core.seeds import checked_seed
from turncoat.core.spec import GameSpec
from turncoat.errors import InputError

_PLAIN_NUMBERS = (int, np.int64)

_Past = tuple[Any, bytes]
"""The past before one step, and that step's events. Copies of a state share their past."""


def illegal_action(game: GameSpec, record: Any, action: object) -> InputError:
    """The error for an action that the deciding seat of `record` cannot take."""
    names = game.action_names
    if record.done:
        return InputError("the game is over: deal a new one, or call reset()")
    if not is_whole(action) or not 0 <= int(action) < len(names):  # type: ignore[call-overload]
        return InputError(f"an action is a whole number from 0 to {len(names) - 1}, not {action!r}")
    number = int(action)  # type: ignore[call-overload]
    legal = ", ".join(f"{a} ({names[a]})" for a in State(game, record).legal_actions())
    return InputError(
        f"action {number} ({names[number]}) is illegal for seat {record.seat} now; legal: {legal}"
    )


def is_whole(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.shape == () and value.dtype.kind in "iu"
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


class State:
    """A game in play, hidden cards included. `Game.new` makes one.

    `step` changes it in place; `copy` and `resample` return new ones.
    """

    __slots__ = ("_past", "game", "record")

    def __init__(self, game: GameSpec, record: Any, past: _Past | None = None) -> None:
        self.game, self.record, self._past = game, record, past

    @classmethod
    def deal(cls, game: GameSpec, seed: int) -> "State":
        record = game.engine.state()
        return cls(game, record, (None, game.scratch.start(record, seed)))

    @property
    def seat(self) -> int:
        """The seat that decides next; after the end, the one that decided last."""
        return self.record.seat

    @property
    def done(self) -> bool:
        return self.record.done

    def action_mask(self) -> np.ndarray:
        """1 for each legal action of the deciding seat. All 0 after the end."""
        return self.game.scratch.mask(self.record)

    def legal_actions(self) -> list[int]:
        return self.game.scratch.mask(self.record).nonzero()[0].tolist()

    def step(self, action: int) -> None:
        """Take an action for the deciding seat. An illegal one raises and changes nothing."""
        if (type(action) in _PLAIN_NUMBERS or is_whole(action)) and 0 <= action < 2**29:
            events = self.game.scratch.step(self.record, int(action))
            if events is not None:
                self._past = self._past, events
                return
        raise illegal_action(self.game, self.record, action)

    def run(self, kernel: Function, *arguments: Any) -> None:
        """Let an entry that takes the content, the log and the state move the game on."""
        self._past = self._past, self.game.scratch.run(kernel, self.record, *arguments)

    def observation(self, seat: int | None = None) -> np.ndarray:
        """What a seat sees, the deciding one by default. See `Game.observation_fields`."""
        return self.game.scratch.values(self.record, self._seat(seat))

    def observation_and_mask(self, seat: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Both in one pass. The mask is all 0 unless the seat is deciding."""
        return self.game.scratch.both(self.record, self._seat(seat))

    def view(self, seat: int | None = None) -> "View":
        """All that a seat may know, and nothing else. Agents are given this."""
        return View(self.game, self.record, self._seat(seat))

    def text(self, seat: int | None = None) -> str:
        """The table in words, as a seat sees it."""
        return self.view(seat).text

    def rewards(self) -> list[float]:
        """Each seat's result: 1 for a win and 0 for a loss. All 0 before the end."""
        if not self.done:
            return [0.0] * self.game.players
        return [float(result) for result in self._each_seat(self.game.scratch.reward)]

    def roles(self) -> list[int]:
        """Each seat's true role: 0 if loyal, 1 for the traitor. Never show it to an agent."""
        return [int(role) for role in self._each_seat(self.game.scratch.role)]

    def events(self, seat: int | None = None) -> list[Event]:
        """The events that a seat has seen: with no seat all, and for `NOBODY` the public ones."""
        if seat is None:
            return list(self._events())
        needed = EVERYONE if seat == NOBODY else 1 << self._seat(seat)
        return [event for event in self._events() if event.seen_by & needed == needed]

    def history(self, seat: int) -> list[str]:
        """Everything that a seat has seen happen, in sentences."""
        return [self.game.narrator.event(event) for event in self.events(self._seat(seat))]

    def copy(self) -> "State":
        return State(self.game, from_bytes(type(self.record), self.record), self._past)

    def resample(self, seat: int, seed: int | None = None) -> "State":
        """A state that the seat cannot tell from this one, with a new deal and new future dice."""
        imagined = self.view(seat).sample_state(seed)
        imagined._past = (None, b"".join(map(bytes, self.events(self._seat(seat)))))  # type: ignore[arg-type]
        return imagined

    def _seat(self, seat: int | None) -> int:
        if seat is None:
            return self.record.seat
        if not ((type(seat) is int or is_whole(seat)) and 0 <= seat < self.game.players):
            raise InputError(f"the seats are 0 to {self.game.players - 1}, not {seat!r}")
        return int(seat)

    def _each_seat(self, ask: Callable[[Any, int], Any]) -> list[Any]:
        return [ask(self.record, seat) for seat in range(self.game.players)]

    def _packed_events(self) -> bytes:
        steps, past = [], self._past
        while past is not None:
            past, events = past
            steps.append(events)
        return b"".join(reversed(steps))

    def _events(self) -> Iterator[Event]:
        packed = self._packed_events()
        places = range(0, len(packed), EVENT_SIZE)
        return (from_bytes(Event, packed[at : at + EVENT_SIZE]) for at in places)

    def __copy__(self) -> "State":
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> "State":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        record, events = bytes(self.record), self._packed_events()
        return _restore, (self.game, record, events, seal_of(self.game, record + events))


def seal_of(game: GameSpec, data: bytes) -> bytes:
    """Compiled code trusts a state's bytes, so only the very bytes that were saved come back."""
    layout = str(dtype(game.engine.state)).encode()
    return hashlib.sha256(layout + repr(game).encode() + game.content_hash.encode() + data).digest()


def check_seal(game: GameSpec, data: bytes, seal: bytes) -> None:
    if seal != seal_of(game, data):
        raise InputError("this pickled state is damaged, or from another release; use a replay")


def _restore(game: GameSpec, record: bytes, events: bytes, seal: bytes) -> State:
    check_seal(game, record + events, seal)
    return State(game, from_bytes(game.engine.state, record), (None, events))


class View:
    """What one seat may know at one moment. It holds nothing hidden, and never changes.

    Attributes:
        seat: Whose view this is.
        game: The game's names, fields and options.
    """

    def __init__(self, game: GameSpec, record: Any, seat: int) -> None:
        self.game, self.seat = game, seat
        self.record = game.engine.state()
        game.scratch.look(self.record, record, seat)

    @functools.cached_property
    def observation(self) -> np.ndarray:
        return State(self.game, self.record).observation(self.seat)

    @functools.cached_property
    def action_mask(self) -> np.ndarray:
        """1 for each legal action. All 0 if another seat is deciding."""
        return State(self.game, self.record).observation_and_mask(self.seat)[1]

    @functools.cached_property
    def legal_actions(self) -> list[int]:
        return self.action_mask.nonzero()[0].tolist()

    @functools.cached_property
    def text(self) -> str:
        return self.game.narrator.text(self.record, self.seat)

    def sample_state(self, seed: int | None = None) -> State:
        """A whole game that fits this view, to search in."""
        record = self.game.engine.state()
        self.game.scratch.imagine(record, self.record, self.seat, checked_seed(seed))
        return State(self.game, record)
