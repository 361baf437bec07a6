"""One game in play, and one seat's view of it."""

import contextlib
import ctypes
import functools
import hashlib
import json
import numbers
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from turncoat.compiler.records import dtype, from_bytes
from turncoat.compiler.sources import Function
from turncoat.core.events import (
    EVERYONE,
    NOBODY,
    Event,
    SeenEvent,
    actions_in,
    after_last_decision,
    split,
    unpack,
)
from turncoat.core.sampling import checked_suspicion, deal_samples, misfit
from turncoat.core.seeds import checked_seed
from turncoat.core.spec import GameSpec
from turncoat.core.talk import Move, Remark, heard, remarks_of
from turncoat.errors import InputError, suggestion

FORFEIT = "forfeit"
NO_EVENTS = "these games keep no events: make the Batch with events=True, or set needs_events"

_PLAIN_NUMBERS = (int, np.int64)

_Past = tuple[Any, bytes]
"""The past before one step, and that step's events. Copies of a state share their past."""


class Origin(NamedTuple):
    """The last record that a state is known to have had by the rules, and its past's size then."""

    record: bytes
    events: int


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

    `step` changes it in place; `copy` and `resample` return new ones. Threads take turns with it.

    Attributes:
        remarks: The words of each `Move` so far, private reasoning included.
    """

    __slots__ = ("_lock", "_past", "game", "origin", "record", "remarks")

    def __init__(
        self, game: GameSpec, record: Any, past: _Past | None = None, origin: Origin | None = None
    ) -> None:
        self.game, self.record, self._past, self.origin = game, record, past, origin
        self.remarks: tuple[Remark, ...] = ()
        self._lock = threading.Lock()

    @classmethod
    def deal(cls, game: GameSpec, seed: int) -> "State":
        record = game.engine.state()
        return cls.trusted(game, record, game.scratch.start(record, seed))

    @classmethod
    def trusted(cls, game: GameSpec, record: Any, events: bytes) -> "State":
        """A state whose record the rules made, or have checked."""
        return cls(game, record, (None, events), Origin(bytes(record), len(events)))

    @property
    def seat(self) -> int:
        """The seat that decides next; after the end, the one that decided last."""
        return self.record.seat

    @property
    def done(self) -> bool:
        return self.record.done

    @property
    def forfeited(self) -> bool:
        """Whether the game ended because `seat` gave it up."""
        return self.record.forfeited

    def action_mask(self) -> np.ndarray:
        """1 for each legal action of the deciding seat. All 0 after the end."""
        with self._lock:
            return self.game.scratch.mask(self.record)

    def legal_actions(self) -> list[int]:
        with self._lock:
            return self.game.scratch.mask(self.record).nonzero()[0].tolist()

    def step(self, action: int) -> None:
        """Take an action for the deciding seat. An illegal one raises and changes nothing."""
        if (type(action) in _PLAIN_NUMBERS or is_whole(action)) and 0 <= action < 2**29:
            with self._lock:
                said = (
                    remarks_of(self.game, self.record, action) if isinstance(action, Move) else ()
                )
                events = self.game.scratch.step(self.record, int(action))
                if events is not None:
                    self._past = self._past, events
                    self.remarks += said
                    return
        raise illegal_action(self.game, self.copy().record, action)

    def forfeit(self) -> None:
        """End the game as a loss for the deciding seat's role, and a win for the other."""
        with self._lock:
            if self.done:
                raise illegal_action(self.game, self.record, None)
            self.record.done = self.record.forfeited = True

    def run(self, kernel: Function, *arguments: Any) -> None:
        """Let an entry that takes the content, the log and the state move the game on."""
        with self._lock:
            self._past = self._past, self.game.scratch.run(kernel, self.record, *arguments)

    def observation(self, seat: int | None = None) -> np.ndarray:
        """What a seat sees, the deciding one by default. See `Game.observation_fields`."""
        with self._lock:
            return self.game.scratch.values(self.record, self._seat(seat))

    def observation_and_mask(self, seat: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Both in one pass. The mask is all 0 unless the seat is deciding."""
        game = self.game
        with self._lock:
            plain = type(seat) is int and 0 <= seat < game.players
            return game.scratch.both(self.record, seat if plain else self._seat(seat))  # type: ignore[arg-type]

    def vector(self) -> np.ndarray:
        """The whole truth, for a critic. See `Game.state_fields`. Never show it to an agent."""
        out = np.empty((1, self.game.state_size), np.float32)
        self.game.state_layout.fill(self.as_row(), np.zeros(1, np.int64), out)
        return out[0]

    def view(self, seat: int | None = None) -> "View":
        """All that a seat may know, and nothing else. Agents are given this."""
        with self._lock:
            return View(self.game, self.record, self._seat(seat), self._joined_past(), self.remarks)

    def text(self, seat: int | None = None) -> str:
        """The table in words, as a seat sees it."""
        return self.view(seat).text

    def rewards(self) -> list[float]:
        """Each seat's result: 1 for a win and 0 for a loss. All 0 before the end."""
        if not self.record.done:
            return [0.0] * self.game.players
        return list(map(float, self._each_seat(self.game.scratch.reward)))

    def roles(self) -> list[int]:
        """Each seat's true role: 0 if loyal, 1 for the traitor. Never show it to an agent."""
        return list(map(int, self._each_seat(self.game.scratch.role)))

    def summary(self) -> dict[str, Any]:
        """A finished game's `outcome`, by name, and the counts that its engine reports."""
        game, record = self.game, self.record
        with self._lock:
            if not record.done:
                raise InputError("a game has a summary only when it is over")
            found = game.scratch.summary(record)
        found["outcome"] = FORFEIT if record.forfeited else game.engine.outcomes[found["outcome"]]
        return found

    def events(self, seat: int | None = None) -> list[Event]:
        """The events that a seat has seen: with no seat all, and for `NOBODY` the public ones."""
        events = [from_bytes(Event, event) for event in split(self.packed_events())]
        if seat is None:
            return events
        needed = EVERYONE if seat == NOBODY else 1 << self._seat(seat)
        return [event for event in events if event.seen_by & needed == needed]

    def latest_events(self) -> list[Event]:
        """The events of the last decision alone, or else of the deal. Hidden ones are included."""
        packed = self.packed_events()
        return [from_bytes(Event, event) for event in split(packed[after_last_decision(packed) :])]

    def history(self, seat: int) -> list[str]:
        """Everything that a seat has seen happen, in sentences."""
        return self.view(seat).history

    def copy(self) -> "State":
        with self._lock:
            record = from_bytes(type(self.record), self.record)
            return State(self.game, record, self._past, self.origin).with_remarks(self.remarks)

    def with_remarks(self, remarks: tuple[Remark, ...]) -> "State":
        self.remarks = remarks
        return self

    def resample(self, seat: int, seed: int | None = None) -> "State":
        """A state that the seat cannot tell from this one, with a new deal and new future dice."""
        return self.view(seat).sample_state(seed)

    def edited(self, **changes: Any) -> "State":
        """A new position with these changes, which the manual lists, and no history.

            state = game.new(seed=0).edited(morale=1, food=0)

        Changes that the rules could not go on from raise `InputError`.
        """
        game, record = self.game, self.verified().record
        if game.engine.arrange is None:
            raise InputError(f"{game.name} has no `arrange`; reach a position by step and resample")
        if record.done:
            raise illegal_action(game, record, None)
        game.engine.arrange(game, record, changes)
        return State.trusted(game, record, b"")

    def verified(self) -> "State":
        """A copy, if its actions lead from its origin to this very record. Otherwise it raises."""
        copy, origin = self.copy(), self.origin
        if origin is None:
            raise InputError("this state was built from a bare record; start from Game.new")
        again = State(self.game, from_bytes(type(self.record), origin.record))
        with contextlib.suppress(InputError):
            for action in actions_in(copy.packed_events()[origin.events :]):
                again.step(action)
            if copy.forfeited:
                again.forfeit()
        if bytes(copy.record) != bytes(again.record):
            ours, theirs = copy.as_row()[0], again.as_row()[0]
            changed = [name for name in ours.dtype.names if np.any(ours[name] != theirs[name])]
            raise InputError(
                f"this state's record was written to ({', '.join(changed[:5])}), which the rules "
                "cannot trust; set up a position with state.edited(...)"
            )
        return copy

    def as_row(self) -> np.ndarray:
        """A copy of the record, as the `states` of a batch of one."""
        with self._lock:
            return np.frombuffer(bytearray(self.record), dtype(self.game.engine.state))

    def packed_events(self) -> bytes:
        """Every event so far, with the marks of the decisions."""
        with self._lock:
            return self._joined_past()

    def _seat(self, seat: int | None) -> int:
        if seat is None:
            return self.record.seat
        if not ((type(seat) is int or is_whole(seat)) and 0 <= seat < self.game.players):
            raise InputError(f"the seats are 0 to {self.game.players - 1}, not {seat!r}")
        return int(seat)

    def _each_seat(self, ask: Callable[[Any, int], Any]) -> list[Any]:
        with self._lock:
            return [ask(self.record, seat) for seat in range(self.game.players)]

    def _joined_past(self) -> bytes:
        steps, past = [], self._past
        while past is not None:
            past, events = past
            steps.append(events)
        self._past = None, b"".join(reversed(steps))
        return self._past[1]

    def __copy__(self) -> "State":
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> "State":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        still = self.copy()
        record, events, origin = bytes(still.record), still.packed_events(), still.origin
        seal = seal_of(self.game, record + events + (origin.record if origin else b""))
        return (
            _restore,
            (self.game, record, events, seal, origin),
            (None, {"remarks": still.remarks}),
        )


def seal_of(game: GameSpec, data: bytes) -> bytes:
    """Compiled code trusts a state's bytes, so only the very bytes that were saved come back."""
    layout = str(dtype(game.engine.state)).encode()
    return hashlib.sha256(layout + repr(game).encode() + game.content_hash.encode() + data).digest()


def check_seal(game: GameSpec, data: bytes, seal: bytes) -> None:
    if seal != seal_of(game, data):
        raise InputError("this pickled state is damaged, or from another release; use a replay")


def _restore(
    game: GameSpec, record: bytes, events: bytes, seal: bytes, origin: Origin | None = None
) -> State:
    check_seal(game, record + events + (origin.record if origin else b""), seal)
    return State(game, from_bytes(game.engine.state, record), (None, events), origin)


class View:
    """What one seat may know at one moment. It holds nothing hidden, and never changes.

    Args:
        events: All the game's events so far, packed, if they were kept.

    Attributes:
        seat: Whose view this is.
        game: The game's names, fields and options.
        talk: What players have said in their own words, the oldest first.
    """

    talk: tuple[Remark, ...] = ()

    def __init__(
        self,
        game: GameSpec,
        record: Any,
        seat: int,
        events: bytes | None = None,
        remarks: tuple[Remark, ...] = (),
    ) -> None:
        self.game, self.seat = game, seat
        if remarks:
            self.talk = heard(remarks)
        self.record = game.engine.state()
        scratch = game.scratch
        scratch.look(self.record, record, seat)
        self._seen = None if events is None else scratch.seen(events, seat)

    @functools.cached_property
    def observation(self) -> np.ndarray:
        return self.game.scratch.values(self.record, self.seat)

    @functools.cached_property
    def action_mask(self) -> np.ndarray:
        """1 for each legal action. All 0 if another seat is deciding."""
        if self.seat != self.record.seat:
            return np.zeros(len(self.game.action_names), np.int8)
        return self.game.scratch.mask(self.record)

    @functools.cached_property
    def legal_actions(self) -> list[int]:
        return self.action_mask.nonzero()[0].tolist()

    def field(self, name: str) -> Any:
        """The counts of one of `Game.observation_fields`: an `int`, or an array of them."""
        fields = self.game.observation_fields
        if not isinstance(name, str) or name not in fields:
            raise InputError(f"there is no field {name!r}; {suggestion(name, fields)}")
        counts = self._counts[fields[name].slice]
        return counts.item() if len(counts) == 1 else counts.copy()

    @functools.cached_property
    def text(self) -> str:
        table = self.game.narrator.text(self.drawn_record(), self.seat)
        return table + f"\n\nSeat {self.record.seat} forfeits." * self.record.forfeited

    def drawn_record(self) -> Any:
        """The record for narrators and painters, to which a forfeited game is still in play."""
        if not self.record.forfeited:
            return self.record
        record = from_bytes(type(self.record), self.record)
        record.done = False
        return record

    @functools.cached_property
    def events(self) -> list[SeenEvent]:
        """What the seat has seen since its last decision, that decision's effects included."""
        seen = self._kept_events()
        return unpack(seen[after_last_decision(seen) :])

    @functools.cached_property
    def all_events(self) -> list[SeenEvent]:
        """What the seat has seen since the deal: an event for each sentence of `history`."""
        return unpack(self._kept_events())

    @functools.cached_property
    def history(self) -> list[str]:
        """Everything that the seat has seen happen, in sentences."""
        return self.game.sentences(self._kept_events())

    @property
    def first(self) -> bool:
        """Whether the seat has yet to make a decision in this game."""
        return after_last_decision(self._kept_events()) == 0

    def sample_state(self, seed: int | None = None, suspicion: ArrayLike | None = None) -> State:
        """A whole game that fits this view, to search in. Its past is what the seat has seen.

        `suspicion` gives each seat's chance of being the traitor, and what it leaves of 1 is the
        chance that there is none. Without it, roles are as likely as the deal made them.
        """
        game, record, seed = self.game, self.game.engine.state(), checked_seed(seed)
        if (chances := checked_suspicion(suspicion, game.players)) is None:
            game.scratch.imagine(record, self.record, self.seat, seed)
        else:
            one = np.frombuffer(record, dtype(type(record))), self.action_mask[None].copy()
            if not deal_samples(self, chances, np.array([seed]), np.zeros(1, np.int64), *one):
                raise misfit(chances)
        return State.trusted(game, record, self.packed_events()).with_remarks(self.talk)

    def packed_events(self) -> bytes:
        """Those that the seat has seen, if they were kept."""
        return self._seen or b""

    def to_bytes(self) -> bytes:
        """For a process that has the same `Game`, and trusts this one. Otherwise, pickle it."""
        head = json.dumps([self.seat, self._seen is not None, self.talk]).encode()
        return head + b"\n" + bytes(self.record) + self.packed_events()

    @classmethod
    def from_bytes(cls, game: GameSpec, data: bytes) -> "View":
        head, _, data = data.partition(b"\n")
        (seat, kept, talk), end = json.loads(head), ctypes.sizeof(game.engine.state)
        record = from_bytes(game.engine.state, data[:end])
        return cls(game, record, seat, data[end:] if kept else None, tuple(map(Remark._make, talk)))

    @functools.cached_property
    def _counts(self) -> np.ndarray:
        return self.game.scratch.counts(self.record, self.seat)

    def _kept_events(self) -> bytes:
        if self._seen is None:
            raise InputError(NO_EVENTS)
        return self._seen

    def __reduce__(self) -> tuple[Any, ...]:
        data = self.to_bytes()
        return _restore_view, (self.game, data, seal_of(self.game, data))


def _restore_view(game: GameSpec, data: bytes, seal: bytes) -> View:
    check_seal(game, data, seal)
    return View.from_bytes(game, data)
