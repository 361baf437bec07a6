"""Many games in one array, stepped together by compiled code."""

import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from turncoat.compiler.native import call
from turncoat.compiler.records import dtype, from_bytes, record_at
from turncoat.core.event_store import EventStore
from turncoat.core.events import EVENT_WIDTH, Log, actions_in
from turncoat.core.game import Game
from turncoat.core.kernels import ALL_WELL, rows_of
from turncoat.core.positions import check_same_game, checked_position
from turncoat.core.sampling import checked_suspicion, deal_samples, misfit
from turncoat.core.seeds import checked_seed
from turncoat.core.state import NO_EVENTS, State, View, check_seal, illegal_action, seal_of
from turncoat.core.talk import Remark, remarks_of
from turncoat.errors import InputError

Method = TypeVar("Method", bound=Callable[..., Any])


def locked(method: Method) -> Method:
    """Make threads take turns with an object's `lock`. Compiled code runs without the GIL."""

    @functools.wraps(method)
    def guarded(self: Any, *arguments: Any, **keywords: Any) -> Any:
        with self.lock:
            return method(self, *arguments, **keywords)

    return cast("Method", guarded)


def whole_numbers(values: ArrayLike, count: int, what: str) -> np.ndarray:
    """`count` integers in the form that compiled code takes."""
    array = np.asarray(values)
    if array.shape != (count,) or (count and array.dtype.kind not in "iu"):
        found = f"an array of {array.dtype} with shape {array.shape}"
        raise InputError(f"expected {count} whole numbers as {what}, not {found}")
    ready = array.dtype == np.int64 and array.flags.carray
    return array if ready else np.require(array, np.int64, ["C", "W", "A"])


def share(rewards: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """The mean reward of some seats in each game, and 0 where there are none."""
    shares: np.ndarray = (rewards * seats).sum(axis=1) / np.maximum(seats.sum(axis=1), 1)
    return shares


class Batch:
    """`size` games, each over until `reset` deals it.

    Methods take `rows`, the increasing numbers of the games concerned, and all games by default.

    Args:
        events: Whether to keep each game's events, for `events`, `first`, `actions` and views.

    Attributes:
        states: The games, as a NumPy array of records.
        masks: The deciding seat's legal actions in each game, always current. Only read it.
        seats: The deciding seat of each game: a live view of `states`.
        done: Whether each game is over: a live view of `states`.
        forfeited: Whether its deciding seat gave it up: a live view of `states`.
        remarks: By row, the words that `hear` was given since that game's deal.
        lock: Held by every method. Hold it around any other compiled call on `states`.
    """

    def __init__(self, game: Game, size: int, events: bool = False) -> None:
        self.game, self.size, self.keeps_events = game, size, events
        self.lock = threading.RLock()
        self.store = EventStore(size if events else 0)
        self.states = np.zeros(size, dtype(game.engine.state))
        self.states["done"] = True
        self.masks = np.zeros((size, len(game.action_names)), np.int8)
        self.log = Log()
        self.remarks: dict[int, tuple[Remark, ...]] = {}
        self._all = np.arange(size)
        self._dealt = np.zeros(size, bool)

    @property
    def seats(self) -> np.ndarray:
        return self.states["seat"]

    @property
    def done(self) -> np.ndarray:
        return self.states["done"]

    @property
    def forfeited(self) -> np.ndarray:
        return self.states["forfeited"]

    @locked
    def reset(self, seeds: ArrayLike, rows: ArrayLike | None = None) -> None:
        """Deal the games that `Game.new` deals for these seeds."""
        rows = self._increasing(rows)
        seeds = whole_numbers(seeds, len(rows), "seeds")
        kernel = rows_of(self.game.engine).reset
        call(kernel, *self._games(), rows, seeds, self.game.players)
        self._dealt[rows] = True
        self._forget_remarks(rows)

    @locked
    def load(self, state: State, rows: ArrayLike | None = None) -> None:
        """Make each of these games a copy of a position of the same `Game`."""
        self.load_checked(checked_position(self.game, state), rows)

    @locked
    def load_checked(self, state: State, rows: ArrayLike | None = None) -> None:
        """`load`, for what `checked_position` gave."""
        rows = self._increasing(rows)
        self._bytes()[0].reshape(self.size, -1)[rows] = state.as_row().view(np.uint8)
        self.masks[rows], self._dealt[rows] = state.action_mask(), True
        self._forget_remarks(rows)
        for row in rows if self.keeps_events else ():
            self.store.write(row, state.packed_events())

    @locked
    def sample(
        self,
        view: View,
        seeds: ArrayLike,
        rows: ArrayLike | None = None,
        suspicion: ArrayLike | None = None,
        strict: bool = True,
    ) -> None:
        """Make each of these games what `view.sample_state(seed, suspicion)` gives for its seed.

        Unless `strict`, a suspicion that no deal fits is set aside rather than refused.
        """
        if not isinstance(view, View):
            raise InputError(f"games are sampled from a turncoat.View, not {view!r:.80}")
        check_same_game(self.game, view.game, "view")
        rows, chances = self._increasing(rows), checked_suspicion(suspicion, self.game.players)
        seeds = whole_numbers(seeds, len(rows), "seeds")
        checked_seed(seeds.min(initial=0).item())
        fitted = deal_samples(view, chances, seeds, rows, self.states, self.masks)
        self._dealt[rows] = True
        self._forget_remarks(rows)
        for row in rows if self.keeps_events else ():
            self.store.write(row, view.packed_events())
        if strict and not fitted:
            raise misfit(chances)

    @locked
    def step(self, actions: ArrayLike, rows: ArrayLike | None = None) -> None:
        """Take one action in each game. If any is illegal, raise and take none."""
        rows = self.checked(rows)
        actions = whole_numbers(actions, len(rows), "actions")
        kernel = rows_of(self.game.engine).step
        place = call(kernel, *self._games(), rows, actions)
        if place != ALL_WELL:
            raise self.refusal(rows[place], actions[place])

    @locked
    def hear(self, row: int, move: int) -> None:
        """Keep the words of the `Move` that a game is about to take. `step` takes bare numbers."""
        said = remarks_of(self.game, self._record(row), move)
        self.remarks[row] = self.remarks.get(row, ()) + said

    @locked
    def forfeit(self, rows: ArrayLike | None = None) -> None:
        """End each game as a loss for the deciding seat's role, and a win for the other."""
        rows = self.checked(rows)
        if self.done[rows].any():
            raise self.refusal(rows[self.done[rows].argmax()], 0)
        self.done[rows] = self.forfeited[rows] = True
        self.masks[rows] = 0

    @locked
    def refusal(self, row: int, action: int) -> InputError:
        return InputError(
            f"game {row}: {illegal_action(self.game, self._record(row), int(action))}"
        )

    def observe(self, rows: ArrayLike | None = None, seats: ArrayLike | None = None) -> np.ndarray:
        """The observations of `seats`, by default the deciding ones."""
        return self._observe(rows_of(self.game.engine).values, np.float32, rows, seats)

    def counts(self, rows: ArrayLike | None = None, seats: ArrayLike | None = None) -> np.ndarray:
        """Observations in a quarter of the space: `minimum(counts * game.scale, 1)` gives them."""
        return self._observe(rows_of(self.game.engine).counts, np.uint8, rows, seats)

    @locked
    def vectors(self, rows: ArrayLike | None = None) -> np.ndarray:
        """The whole truth of each game, as `State.vector` gives it."""
        rows = self.checked(rows)
        out = np.empty((len(rows), self.game.state_size), np.float32)
        self.game.state_layout.fill(self.states, rows, out)
        return out

    @locked
    def events(
        self, rows: ArrayLike | None = None, seats: ArrayLike | None = None, whole: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """What `seats` have seen since their last decisions, or with `whole` since the deal.

        Gives the events by game, order and `SeenEvent` column, padded with zeros, and their counts.
        """
        store, asked = self._kept(), self._seated(rows, seats)
        counts, _ = store.gather(*asked, whole)
        out = np.empty((len(counts), counts.max(initial=0), EVENT_WIDTH), np.int16)
        store.gather(*asked, whole, out)
        return out, counts

    @locked
    def first(self, rows: ArrayLike | None = None, seats: ArrayLike | None = None) -> np.ndarray:
        """Whether `seats` have yet to make a decision in their games."""
        return self._kept().gather(*self._seated(rows, seats), whole=False)[1]

    @locked
    def actions(self, row: int) -> list[int]:
        """Every action that one game has taken."""
        self._record(row)
        return actions_in(self._kept().read(row))

    def rewards(self, rows: ArrayLike | None = None) -> np.ndarray:
        """Each seat's result, by game and seat. 0 in games that are not over."""
        return self._by_seat(rows_of(self.game.engine).rewards, np.float32, rows)

    def roles(self, rows: ArrayLike | None = None) -> np.ndarray:
        """Each seat's true `Role`, by game and seat."""
        return self._by_seat(rows_of(self.game.engine).roles, np.int8, rows)

    @locked
    def summaries(self, rows: ArrayLike | None = None) -> np.ndarray:
        """The engine's summary record of each game."""
        rows = self.checked(rows)
        out = np.zeros(len(rows), dtype(self.game.engine.summary))
        call(rows_of(self.game.engine).summaries, self.game.content, self.states, rows, out)
        return out

    @locked
    def state(self, row: int) -> State:
        """A copy of one game. It has a past only if the batch keeps events."""
        record = from_bytes(self.game.engine.state, self._record(row))
        events = self.store.read(row) if self.keeps_events else b""
        return State.trusted(self.game, record, events).with_remarks(self.remarks.get(row, ()))

    def view(self, row: int, seat: int | None = None) -> View:
        """A seat's view of one game, by default the deciding seat's."""
        with self.lock:
            record = self._record(row)
            seat = record.seat if seat is None else self._seated([row], [seat])[1].item()
            events = self.store.read(row) if self.keeps_events else None
            return View(self.game, record, seat, events, self.remarks.get(row, ()))

    def waiting(self, seats: np.ndarray) -> np.ndarray:
        """The rows whose deciding seat is among `seats`, a bit for each seat of a game."""
        return np.flatnonzero((seats >> self.seats.astype(np.uint8)) & 1 & ~self.done)

    def checked(self, rows: ArrayLike | None) -> np.ndarray:
        """Rows that are safe to hand to compiled code."""
        rows = self._increasing(rows)
        if not self._dealt[rows].all():
            raise InputError("a game has not been dealt: call reset() first")
        return rows

    @locked
    def __reduce__(self) -> tuple[Any, ...]:
        data = b"".join(part.data for part in self._bytes())
        events = [self.store.read(row) for row in range(self.size)] if self.keeps_events else None
        seal = seal_of(self.game, b"".join([data, *(events or ())]))
        return _restore, (self.game, self.size, data, seal, events)

    def _games(self) -> tuple[Any, ...]:
        """The first arguments of the kernels that move games on."""
        return self.game.content, *self.store.ready(), self.states, self.masks

    def _forget_remarks(self, rows: np.ndarray) -> None:
        for row in rows.tolist() if self.remarks else ():
            self.remarks.pop(row, None)

    def _kept(self) -> EventStore:
        if not self.keeps_events:
            raise InputError(NO_EVENTS)
        return self.store

    def _seated(
        self, rows: ArrayLike | None, seats: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray]:
        rows = self.checked(rows)
        seats = whole_numbers(self.seats[rows] if seats is None else seats, len(rows), "seats")
        if len(rows) and not 0 <= seats.min() <= seats.max() < self.game.players:
            raise InputError(f"the seats are 0 to {self.game.players - 1}")
        return rows, seats

    def _bytes(self) -> list[np.ndarray]:
        """Live views of all that the games consist of."""
        return [part.reshape(-1).view(np.uint8) for part in (self.states, self.masks, self._dealt)]

    def _increasing(self, rows: ArrayLike | None) -> np.ndarray:
        if rows is None:
            return self._all
        rows = whole_numbers(rows, np.size(rows), "rows")
        if len(rows) and (rows[0] < 0 or rows[-1] >= self.size or (rows[1:] <= rows[:-1]).any()):
            raise InputError(f"rows must increase, from 0 to at most {self.size - 1}")
        return rows

    def _record(self, row: int) -> Any:
        if not (0 <= row < self.size and self._dealt[row]):
            raise InputError(f"game {row} has not been dealt")
        return record_at(self.game.engine.state, self.states, int(row))

    @locked
    def _observe(
        self, kernel: Any, kind: Any, rows: ArrayLike | None, seats: ArrayLike | None
    ) -> np.ndarray:
        rows, seats = self._seated(rows, seats)
        out = np.empty((len(rows), self.game.observation_size), kind)
        call(kernel, self.game.content, self.states, rows, seats, out.reshape(-1), self.game.scale)
        return out

    @locked
    def _by_seat(self, kernel: Any, kind: Any, rows: ArrayLike | None) -> np.ndarray:
        rows = self.checked(rows)
        out = np.zeros((len(rows), self.game.players), kind)
        call(kernel, self.game.content, self.states, rows, out.reshape(-1))
        return out


def _restore(
    game: Game, size: int, data: bytes, seal: bytes, events: list[bytes] | None = None
) -> Batch:
    check_seal(game, b"".join([data, *(events or ())]), seal)
    batch, rest = Batch(game, size, events is not None), np.frombuffer(data, np.uint8)
    for part in batch._bytes():
        part[:], rest = np.split(rest, [len(part)])
    for row, packed in enumerate(events or ()):
        batch.store.write(row, packed)
    return batch
