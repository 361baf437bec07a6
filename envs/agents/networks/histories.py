"""The events that seats have seen, and the tokens that a network reads them as.

A game declares neither its kinds of event nor the ranges of their numbers, so tokens are hashed.
"""

from typing import Annotated, NamedTuple

import numpy as np

from turncoat.compiler.language import entry, part, rule, splitmix
from turncoat.compiler.native import call
from turncoat.compiler.records import Array, i16, i64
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
    out: Array[TokenRow],
) -> None:
    written = 0
    for row, count in enumerate(counts):
        for event in part(events, row * (len(events) // len(counts)), count):
            for place in range(TOKENS):
                out[written][place] = token(event, place, seats[row], players)
            written += 1


class Histories(NamedTuple):
    """Row `r` is `events[r, :counts[r]]`: all that `seats[r]` has seen of the game `games[r]`."""

    events: np.ndarray
    counts: np.ndarray
    games: np.ndarray
    seats: np.ndarray
    players: int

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

    def tokens(self) -> np.ndarray:
        """The tokens of every event, one row's after another's."""
        out = np.empty((self.counts.sum(), TOKENS), np.int16)
        call(_tokenise, *self.arrays(), out)
        return out
