"""What happened, and who saw it. Narration reads events; it never works the rules out again."""

from typing import Annotated

from turncoat.compiler.language import rule
from turncoat.compiler.records import Array, Record, dtype, flag, i8, i16, u8

EVERYONE = 0xFF
NOBODY = -1
LOG_LENGTH = 2048


class Event(Record):
    """One happening. Each game's `events.py` says what `a` to `d` mean for each `kind`."""

    kind: i16
    seat: i8
    seen_by: u8
    a: i16
    b: i16
    c: i16
    d: i16


EVENT_SIZE = dtype(Event).itemsize


class Log(Record):
    """The events of one step. Batches pass a log that is off."""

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
