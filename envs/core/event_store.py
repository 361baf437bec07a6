"""The events of every game of a batch, from its deal on.

A game's events lie in pages, and the pages of all games with one number lie together. So the room
that is kept spare for the next step is one stretch of memory, which costs nothing until it is used.
"""

from typing import Annotated

import numpy as np

from turncoat.compiler.language import clear, copy, entry, part, prefetch, rule
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, dtype, flag, i16, i64
from turncoat.core.events import DECIDED, EVENT_SIZE, EVENT_WIDTH, LOG_LENGTH, Event, Log, check_fit

PAGE = 32
EventRow = Annotated[Array[i16], EVENT_WIDTH]


@rule
def event_at(events: Array[Event], games: int, row: int, number: int) -> Event:
    return events[(number // PAGE * games + row) * PAGE + number % PAGE]


@rule
def prefetch_newest(events: Array[Event], lengths: Array[i64], row: int) -> None:
    """Fetch a game's last two pages, which hold most of what `gather` reads."""
    newest = lengths[row] // PAGE
    for page in range(max(newest - 1, 0), newest + 1):
        prefetch(part(events, (page * len(lengths) + row) * PAGE, PAGE))


@rule
def has_room(log: Log, events: Array[Event], lengths: Array[i64], row: int) -> bool:
    """Whether a game can take any one step more."""
    return not log.on or (lengths[row] + LOG_LENGTH) * len(lengths) <= len(events)


@rule
def keep(log: Log, events: Array[Event], lengths: Array[i64], row: int) -> None:
    """Add the log of one step to a game's events."""
    check_fit(log.count)
    for index in range(log.count):
        copy(event_at(events, len(lengths), row, lengths[row] + index), log.events[index])
    lengths[row] += log.count


@rule
def gather(
    events: Array[Event],
    lengths: Array[i64],
    row: int,
    seat: int,
    whole: bool,
    out: Array[EventRow],
) -> tuple[int, bool]:
    """Write what a seat has seen since it last decided, or the newest of it that fits.

    Gives how many events that is, and whether the seat has decided before.
    """
    games, start, count, decided = len(lengths), lengths[row], 0, False
    while start > 0 and (whole or not decided):
        start -= 1
        event = event_at(events, games, row, start)
        if event.seen_by >> seat & 1:
            decided = decided or event.kind == DECIDED
            count += 0 if event.kind == DECIDED else 1
    place = min(len(out) - count, 0)
    for number in range(start, lengths[row] if len(out) else 0):
        event = event_at(events, games, row, number)
        if event.seen_by >> seat & 1 and event.kind != DECIDED:
            if place >= 0:
                line = out[place]
                line[0], line[1], line[2] = event.kind, event.seat, event.a
                line[3], line[4], line[5] = event.b, event.c, event.d
            place += 1
    return count, decided


@entry
def _gather_rows(
    events: Array[Event],
    lengths: Array[i64],
    rows: Array[i64],
    seats: Array[i64],
    whole: bool,
    out: Array[EventRow],
    counts: Array[i64],
    firsts: Array[flag],
) -> None:
    for place, row in enumerate(rows):
        width = len(out) // len(rows)
        lines = part(out, place * width, width)
        clear(lines)
        count, decided = gather(events, lengths, row, seats[place], whole, lines)
        counts[place], firsts[place] = count, not decided


class EventStore:
    """For 0 games it is off, and compiled code leaves it alone. Callers check rows and seats."""

    def __init__(self, games: int) -> None:
        self.log = Log()
        self.log.on = games > 0
        self.lengths = np.zeros(games, np.int64)
        self._pages = np.zeros((0, games, PAGE * EVENT_SIZE), np.uint8)
        self._events = self._pages.reshape(-1).view(dtype(Event))

    def ready(self) -> tuple[Log, np.ndarray, np.ndarray]:
        """The log, the events and their lengths for compiled code, with room for a step in each."""
        if self.log.on:
            self._reserve(0)
        return self.log, self._events, self.lengths

    def is_full(self) -> bool:
        """Whether compiled code may have stopped a game for want of room."""
        return self.log.on and self.lengths.max() + LOG_LENGTH > len(self._pages) * PAGE

    def gather(
        self, rows: np.ndarray, seats: np.ndarray, whole: bool, out: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """How many events each seat has seen, and whether it has yet to decide.

        `out`, by row, event and column, gets the newest that fit, and then zeros.
        """
        lines = np.empty((0, EVENT_WIDTH), np.int16) if out is None else out
        counts, firsts = np.empty(len(rows), np.int64), np.empty(len(rows), bool)
        asked = rows, seats, whole, lines.reshape(-1, EVENT_WIDTH)
        call(_gather_rows, self._events, self.lengths, *asked, counts, firsts)
        return counts, firsts

    def read(self, row: int) -> bytes:
        """All of a game's events, packed."""
        length = self.lengths.item(row)
        return self._pages[: _pages_for(length), row].tobytes()[: length * EVENT_SIZE]

    def write(self, row: int, packed: bytes) -> None:
        length = len(packed) // EVENT_SIZE
        self._reserve(length)
        pages = self._pages[: _pages_for(length), row]
        pages[:] = np.frombuffer(packed.ljust(pages.size, b"\0"), np.uint8).reshape(pages.shape)
        self.lengths[row] = length

    def _reserve(self, length: int) -> None:
        longest = int(self.lengths.max())
        needed, used = _pages_for(max(longest, length) + LOG_LENGTH), _pages_for(longest)
        if needed > len(self._pages):
            pages = np.zeros((2 * needed, *self._pages.shape[1:]), np.uint8)
            pages[:used] = self._pages[:used]
            self._pages, self._events = pages, pages.reshape(-1).view(dtype(Event))


def _pages_for(length: int) -> int:
    return -(-length // PAGE)
