"""What an environment adds to `info` when asked: for one game, and for the games of a batch."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from turncoat.adapters.extras_kernels import extras_kernels
from turncoat.adapters.recycler import Recycler
from turncoat.agents.baselines import baseline
from turncoat.compiler.native import call
from turncoat.core.batch import Batch
from turncoat.core.events import EVENT_WIDTH
from turncoat.core.game import Game
from turncoat.core.state import FORFEIT, State, is_whole
from turncoat.core.true_state import GivenLayout
from turncoat.errors import InputError, suggestion
from turncoat.files.schema import tidy

NAMES = ("state", "roles", "events", "summary", "advice")
MAX_EVENTS = 512
MOST_MAX_EVENTS = 30_000
NO_ADVICE = -1


class ExtraArrays(NamedTuple):
    """One step's extras for a whole batch: by name, and as the last arguments of their kernel."""

    named: dict[str, np.ndarray]
    compiled: tuple[np.ndarray, ...]


NO_EXTRAS = ExtraArrays({}, ())


class Extras:
    """The meaning of the options `extras` and `max_events`.

    Attributes:
        names: The extras that were asked for.
    """

    def __init__(
        self, game: Game, names: str | Iterable[str] | None = None, max_events: int = MAX_EVENTS
    ) -> None:
        if isinstance(names, str):
            names = names.replace(",", " ").split()
        if not isinstance(names, Iterable | None):
            raise InputError(f"extras should be a list such as ['state'] (found {names!r:.80})")
        self.names = tuple(map(tidy, () if names is None else names))
        for name in self.names:
            if not isinstance(name, str) or name not in NAMES:
                raise InputError(f"there is no extra {name!r}; {suggestion(name, NAMES)}")
        if not (is_whole(max_events) and 1 <= max_events <= MOST_MAX_EVENTS):
            raise InputError(
                f"max_events should be from 1 to {MOST_MAX_EVENTS} (found {max_events!r})"
            )
        self._width = int(max_events)
        self._expert = baseline(game, "expert") if "advice" in self.names else None
        self._recyclers: dict[str, Recycler] = {}

    def of_state(self, state: State, seats: Sequence[int]) -> list[dict[str, Any]]:
        """The extras of each of these seats. A finished game always gives `roles` and `summary`."""
        shared: dict[str, Any] = {}
        if "state" in self.names:
            shared["state"] = state.vector()
        if "roles" in self.names or state.done:
            shared["roles"] = np.array(state.roles(), np.int8)
        if state.done:
            shared["summary"] = state.summary()
        copies = ({name: value.copy() for name, value in shared.items()} for _ in seats[1:])
        infos = [shared, *copies][: len(seats)]
        for seat, info in zip(seats, infos, strict=True) if self.names else ():
            if "events" in self.names:
                events = state.view(seat).events
                kept = events[-self._width :]
                info["events"] = np.zeros((self._width, EVENT_WIDTH), np.int16)
                info["events"][: len(kept)] = kept or 0
                info["event_count"], info["events_dropped"] = len(kept), len(events) - len(kept)
            if self._expert:
                deciding = seat == state.seat and not state.done
                info["advice"] = self._expert.act(state.view()) if deciding else NO_ADVICE
        return infos

    def nbytes(self, game: Game) -> int:
        """The size of one game's large extras."""
        state = 4 * game.state_size if "state" in self.names else 0
        return state + (2 * self._width * EVENT_WIDTH if "events" in self.names else 0)

    def blank(self, batch: Batch) -> ExtraArrays:
        """Arrays for `fill`, or for its two halves: a compiled step, and then `finish`."""
        game, size, named = batch.game, batch.size, {}
        scale = vectors = np.empty(0, np.float32)
        roles, counts = np.empty(0, np.int8), np.empty(0, np.int64)
        lines = filled = np.empty(0, np.int16)
        if "state" in self.names:
            named["state"] = self._recycled("state", (size, game.state_size), np.float32)
            if isinstance(game.state_layout, GivenLayout):
                scale, vectors = game.state_layout.scale, named["state"].reshape(-1)
        if "roles" in self.names:
            roles = np.empty(size * game.players, np.int8)
            named["roles"] = roles.reshape(size, -1)
        if "events" in self.names:
            # Clearing all the padding would cost more than a step. So an array ends with how many
            # of each game's lines are filled, and a recycled one is cleared only that far.
            space = self._recycled("events", (size * (self._width * EVENT_WIDTH + 1),), np.int16)
            lines, filled, counts = space[:-size], space[-size:], np.empty(size, np.int64)
            named["events"] = lines.reshape(size, -1, EVENT_WIDTH)
            named["event_count"], named["events_dropped"] = counts, np.empty(size, np.int64)
        if self._expert:
            named["advice"] = np.empty(size, np.int64)
        compiled = scale, vectors, roles, lines.reshape(-1, EVENT_WIDTH), filled, counts
        return ExtraArrays(named, compiled)

    def fill(self, batch: Batch, rows: np.ndarray, seats: np.ndarray, arrays: ExtraArrays) -> None:
        """Write the extras but for `summary` in some checked rows. `seats` has every row's."""
        if self.names:
            kernel, (_, *events) = extras_kernels(batch.game.engine).fill, batch.store.ready()
            call(kernel, batch.game.content, *events, batch.states, rows, seats, *arrays.compiled)
            self.finish(batch, rows, arrays)

    def finish(self, batch: Batch, rows: np.ndarray, arrays: ExtraArrays) -> None:
        named = arrays.named
        if "state" in named and not isinstance(batch.game.state_layout, GivenLayout):
            named["state"][rows] = batch.vectors(rows)
        if "events" in named:
            some = slice(None) if len(rows) == batch.size else rows
            dropped = np.maximum(named["event_count"][some] - self._width, 0)
            named["events_dropped"][some] = dropped
            named["event_count"][some] -= dropped
        if self._expert:
            named["advice"][rows], playing = NO_ADVICE, rows[~batch.done[rows]]
            named["advice"][playing] = self._expert.choose(batch, playing)

    def _recycled(self, name: str, shape: tuple[int, ...], kind: Any) -> np.ndarray:
        if name not in self._recyclers:
            self._recyclers[name] = Recycler(shape, kind)
        return self._recyclers[name].take()


def summaries(batch: Batch, rows: np.ndarray) -> dict[str, np.ndarray]:
    """`State.summary` for some finished games, by name and then by game."""
    records = batch.summaries(rows)
    found = {name: records[name].astype(np.int64) for name in records.dtype.names or ()}
    outcomes = np.array([*batch.game.engine.outcomes, FORFEIT], object)
    found["outcome"] = outcomes[np.where(batch.forfeited[rows], -1, found["outcome"])]
    return found
