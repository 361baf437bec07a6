"""The events that seats have seen, and the tokens that a network reads them as.

A game declares neither its kinds of event nor the ranges of their numbers, so tokens are hashed.
"""

import threading
from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from turncoat.compiler.language import entry, part, rule, splitmix
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, Record, dtype, i16, i64
from turncoat.core.batch import Batch
from turncoat.core.engine import MAX_PLAYERS
from turncoat.core.event_store import EventRow
from turncoat.core.events import EVENT_WIDTH
from turncoat.core.state import View

VOCABULARY = 4096
TOKENS = 8
"""For each event: its kind; who acted; the two together; who saw it; its kind with each number."""

TokenRow = Annotated[Array[i16], TOKENS]


@rule
def token(event: EventRow, place: int, viewer: int, players: int) -> int:
    kind, actor = event[0], (event[1] - viewer) % players if event[1] >= 0 else MAX_PLAYERS
    number = event[place - 2] if place >= 4 else (0, actor, actor, viewer)[place]
    subject = 0 if place == 1 or place == 3 else kind
    return splitmix(splitmix(place, subject & 0xFFFF), number & 0xFFFF) % VOCABULARY


@entry
def _tokenise(
    events: Array[EventRow],
    counts: Array[i64],
    seats: Array[i64],
    players: int,
    starts: Array[i64],
    out: Array[TokenRow],
) -> None:
    written = 0
    for row, count in enumerate(counts):
        first = row * (len(events) // len(counts)) + starts[row]
        for event in part(events, first, count - starts[row]):
            for place in range(TOKENS):
                out[written][place] = token(event, place, seats[row], players)
            written += 1


class Bookmark(Record):
    """How many events a kept state has read, and their hash."""

    count: i64
    digest: i64


@rule
def _digest(events: Array[EventRow], start: int) -> int:
    digest = start
    for event in events:
        for half in range(2):
            packed = 0
            for number in part(event, 3 * half, 3):
                packed = packed << 16 | number & 0xFFFF
            digest = splitmix(digest, packed)
    return digest


@entry
def _move_bookmarks(
    events: Array[EventRow],
    counts: Array[i64],
    players: int,
    bookmarks: Array[Bookmark],
    starts: Array[i64],
) -> None:
    """Each row `starts` at its bookmark, or at the deal if that is another history's."""
    for row, mark in enumerate(bookmarks):
        history = part(events, row * (len(events) // len(counts)), counts[row])
        if mark.count > len(history) or mark.digest != _digest(
            part(history, 0, mark.count), players
        ):
            mark.count, mark.digest = 0, players
        starts[row], unread = mark.count, part(history, mark.count, len(history) - mark.count)
        mark.count, mark.digest = len(history), _digest(unread, mark.digest)


class Histories(NamedTuple):
    """Row `r` is `events[r, :counts[r]]`: all that `seats[r]` has seen of the game `games[r]`.

    Attributes:
        memories: Where a network keeps its states for these games, if not with itself.
    """

    events: np.ndarray
    counts: np.ndarray
    games: np.ndarray
    seats: np.ndarray
    players: int
    memories: "Memories | None" = None

    @classmethod
    def of_batch(
        cls, batch: Batch, rows: np.ndarray, seats: np.ndarray | None = None
    ) -> "Histories":
        """Those of `seats`, by default the deciding ones."""
        seats = (batch.seats[rows] if seats is None else seats).astype(np.int64)
        return cls(*batch.events(rows, seats, whole=True), rows, seats, batch.game.players)

    @classmethod
    def of_view(cls, view: View) -> "Histories":
        events = np.array(view.all_events, np.int16).reshape(1, -1, EVENT_WIDTH)
        counts, games, seats = np.array([[events.shape[1]], [0], [view.seat]], np.int64)
        return cls(events, counts, games, seats, view.game.players)

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
        """The events, counts, seats and players, for compiled code."""
        rows, longest, width = self.events.shape
        fits = width == EVENT_WIDTH and self.counts.shape == self.seats.shape == (rows,)
        if not (fits and ((self.counts >= 0) & (self.counts <= longest)).all()):
            raise ValueError("expected events, their count and a seat for each row")
        events = np.require(self.events, np.int16, ["C", "W"]).reshape(-1, width)
        return events, self.counts.astype(np.int64), self.seats.astype(np.int64), self.players

    def tokens(self, starts: np.ndarray | None = None) -> np.ndarray:
        """The tokens of every event from each row's start, one row's after another's."""
        starts = np.zeros(len(self.counts), np.int64) if starts is None else starts
        out = np.empty(((self.counts - starts).sum(), TOKENS), np.int16)
        call(_tokenise, *self.arrays(), starts, out)
        return out


def by_time(tokens: np.ndarray, starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Runs of `tokens`, by time and then by run, padded with zeros."""
    times = np.arange(max(counts.max(), 1))[:, None]
    table, within = np.zeros((len(times), len(counts), TOKENS), np.int64), times < counts
    table[within] = tokens[(starts + times)[within]]
    return table


class Sequences(NamedTuple):
    """Row `r` had seen the events `tokens[starts[r]:ends[r]]`. One seat's rows share a start."""

    starts: np.ndarray
    ends: np.ndarray
    tokens: np.ndarray

    @classmethod
    def stacked(cls, parts: Sequence["Sequences"]) -> "Sequences":
        offsets = np.cumsum([0, *(len(each.tokens) for each in parts[:-1])])
        shifts = np.repeat(offsets, [len(each.starts) for each in parts])
        starts, ends, tokens = map(np.concatenate, zip(*parts, strict=True))
        return cls(starts + shifts, ends + shifts, tokens)

    def rows(self, chosen: np.ndarray | slice) -> "Sequences":
        return self._replace(starts=self.starts[chosen], ends=self.ends[chosen])

    def padded(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Tokens by time and sequence; and how much each row saw of which sequence.

        Sequences come in the order of their first rows, so the order of `tokens` changes nothing.
        """
        seen = self.ends - self.starts
        _, firsts, numbers = np.unique(
            np.where(seen > 0, self.starts, -1), return_index=True, return_inverse=True
        )
        numbers = np.argsort(np.argsort(firsts))[numbers]
        lengths = np.zeros(len(firsts), np.int64)
        np.maximum.at(lengths, numbers, seen)
        return by_time(self.tokens, self.starts[np.sort(firsts)], lengths), seen, numbers


class Memories:
    """A recurrent network's state for each seat of each game.

    A state is a function of the seat's history alone, so keeping it between calls only saves time.
    """

    def __init__(self) -> None:
        self._bookmarks = np.zeros(0, dtype(Bookmark))
        self._states, self._lock = np.zeros((0, 1), np.float32), threading.Lock()

    def after(
        self, histories: Histories, width: int, advance: Callable[..., np.ndarray]
    ) -> np.ndarray:
        """Each row's state after its whole history.

        `advance(tokens, counts, states)` gives the states after each row's unread events.
        """
        slots = histories.games * MAX_PLAYERS + histories.seats
        events, counts, _, players = histories.arrays()
        with self._lock:
            if slots.max() >= len(self._states):
                more = 2 * slots.max() + 1 - len(self._states)
                self._bookmarks = np.append(self._bookmarks, np.zeros(more, dtype(Bookmark)))
                self._states = np.pad(self._states, ((0, more), (0, width - self._states.shape[1])))
            marks, starts, states = (
                self._bookmarks[slots],
                np.empty_like(counts),
                self._states[slots],
            )
            call(_move_bookmarks, events, counts, players, marks, starts)
            states[starts == 0] = 0
            states = advance(histories.tokens(starts), counts - starts, states)
            self._bookmarks[slots], self._states[slots] = marks, states
        return states
