"""Many decisions at once, as a bot's `act_batch` is given them."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from turncoat.agents.base import OwnGames
from turncoat.core.batch import Batch
from turncoat.core.events import EVENT_WIDTH
from turncoat.core.spec import GameSpec
from turncoat.core.state import View
from turncoat.errors import InputError


@dataclass(eq=False, repr=False)
class Views:
    """A row for each decision, holding only what its seat may know. The arrays are the bot's own.

    `views[i]` is the whole `View` of a row, with its text and history. Take it during the call.

    Attributes:
        game: The game's names, fields and options.
        observations: `float32`, by row and feature.
        action_masks: `int8`, by row and action: 1 where it is legal.
        events: `int16`, by row, order and `SeenEvent` column: what the seat has seen since its last
            decision, padded with zeros to the longest row.
        event_counts: How many of each row's events are real.
        games: A number for each game in play. A later game may take it over.
        seats: The deciding seats. With `games`, the key to keep a memory under.
        first: True at a seat's first decision of a game, when its memory should be cleared.
    """

    game: GameSpec
    observations: np.ndarray
    action_masks: np.ndarray
    events: np.ndarray
    event_counts: np.ndarray
    games: np.ndarray
    seats: np.ndarray
    first: np.ndarray
    _view: Callable[[int], View] = field(kw_only=True)

    @classmethod
    def of(cls, views: Sequence[View], games: ArrayLike | None = None) -> "Views":
        """From single views, which by default are each of another game."""
        counts = np.array([len(view.events) for view in views])
        events = np.zeros((len(views), counts.max(), EVENT_WIDTH), np.int16)
        for row, view in enumerate(views):
            events[row, : counts[row]] = np.reshape(view.events, (-1, EVENT_WIDTH))
        return cls(
            views[0].game,
            np.stack([view.observation for view in views]),
            np.stack([view.action_mask for view in views]),
            events,
            counts,
            np.arange(len(views)) if games is None else np.array(games, np.int64),
            np.array([view.seat for view in views]),
            np.array([view.first for view in views]),
            _view=list(views).__getitem__,
        )

    @classmethod
    def from_batch(cls, batch: Batch, rows: ArrayLike, own: OwnGames) -> "Views":
        """The deciding seats of some unfinished games of a batch that keeps events."""
        places = batch.checked(rows).copy()
        moments = batch.states[["bot_seed", "decisions"]]
        deals, decisions = moments["bot_seed"][places], moments["decisions"][places]

        def view(index: int) -> View:
            if moments[places[index]].item() != (deals[index], decisions[index]):
                raise InputError("that game has moved on: take views[i] during act_batch")
            return own.view(batch.view(places[index]))

        return cls(
            own.game(batch.game),
            batch.observe(places),
            batch.masks[places],
            *batch.events(places),
            places.copy(),
            batch.seats[places].astype(np.int64),
            batch.first(places),
            _view=view,
        )

    def __len__(self) -> int:
        return len(self.games)

    def __getitem__(self, index: int) -> View:
        return self._view(operator.index(index))

    def __iter__(self) -> Iterator[View]:
        return map(self._view, range(len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Views.of, (list(self), self.games)
