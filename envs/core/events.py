"""What happened, and who saw it. Narration reads events; it never works the rules out again."""

import struct
from typing import Annotated, NamedTuple

from turncoat.compiler.language import copy, entry, rule
from turncoat.compiler.records import Array, Record, dtype, fields, flag, i8, i16, u8

EVERYONE = 0xFF
NOBODY = -1
LOG_LENGTH = 2048

DECIDED = -1
"""The kind of the mark that `core` logs before each decision. A game's own kinds are 0 or more.

Only the deciding seat sees it, and its action is `a + b * ACTION_BASE`.
"""
ACTION_BASE = 2**15


class Event(Record):
    """One happening. Each game's `events.py` says what `a` to `d` mean for each `kind`."""

    kind: i16
    seat: i8
    seen_by: u8
    a: i16
    b: i16
    c: i16
    d: i16

    def __repr__(self) -> str:
        return f"Event({', '.join(f'{name}={getattr(self, name)}' for name in fields(Event))})"


class SeenEvent(NamedTuple):
    """An `Event` as a seat is told it."""

    kind: int
    seat: int
    a: int
    b: int
    c: int
    d: int


EVENT_SIZE = dtype(Event).itemsize
EVENT_WIDTH = len(SeenEvent._fields)
_PACKED = struct.Struct("=hbxhhhh")
_MARK = struct.pack("=h", DECIDED)


class Log(Record):
    """The events of one step. A batch that keeps none passes a log that is off."""

    on: flag
    count: i16
    events: Annotated[Array[Event], LOG_LENGTH]


@rule
def emit(
    log: Log,
    kind: int,
    seat: int = NOBODY,
    a: int = 0,
    b: int = 0,
    c: int = 0,
    d: int = 0,
    seen_by: int = EVERYONE,
) -> None:
    """Note an event. `seen_by` has one bit for each seat that may know of it."""
    if log.on and log.count < LOG_LENGTH:
        event = log.events[log.count]
        log.count += 1
        event.kind, event.seat, event.seen_by = kind, seat, seen_by
        event.a, event.b, event.c, event.d = a, b, c, d


@rule
def check_fit(count: int) -> None:
    """Raise if a step filled its log, since `emit` may then have dropped an event."""
    if count >= LOG_LENGTH:
        raise RuntimeError("one step of this game emits more events than a log holds")


@entry
def keep_seen(log: Log, seat: int) -> int:
    """Drop the events that a seat did not see, and who else saw a private one. Gives the rest."""
    kept = 0
    for index in range(log.count):
        seen_by = log.events[index].seen_by
        copy(log.events[kept], log.events[index])
        log.events[kept].seen_by = EVERYONE if seen_by == EVERYONE else 1 << seat
        kept += seen_by >> seat & 1
    return kept


def kept_log() -> Log:
    """For calling rules from Python."""
    log = Log()
    log.on = True
    return log


def unpack(packed: bytes) -> list[SeenEvent]:
    """The game's own events among packed ones."""
    return [SeenEvent._make(each) for each in _PACKED.iter_unpack(packed) if each[0] != DECIDED]


def split(packed: bytes) -> list[bytes]:
    """The same, each still packed."""
    places = range(0, len(packed), EVENT_SIZE)
    return [packed[at : at + EVENT_SIZE] for at in places if not packed.startswith(_MARK, at)]


def actions_in(packed: bytes) -> list[int]:
    marks = (each for each in _PACKED.iter_unpack(packed) if each[0] == DECIDED)
    return [low + high * ACTION_BASE for _, _, low, high, _, _ in marks]


def after_last_decision(packed: bytes) -> int:
    """Where the events after the last mark begin, in bytes. 0 if there is no mark."""
    for at in range(len(packed) - EVENT_SIZE, -1, -EVENT_SIZE):
        if packed.startswith(_MARK, at):
            return at + EVENT_SIZE
    return 0
