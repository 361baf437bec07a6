"""Many games in one array, stepped together by compiled code."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from turncoat.compiler.native import call
from turncoat.compiler.records import dtype, from_bytes, record_at
from turncoat.core.events import Log
from turncoat.core.game import Game
from turncoat.core.kernels import ALL_WELL, rows_of
from turncoat.core.state import State, View, check_seal, illegal_action, seal_of
from turncoat.errors import InputError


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

    Attributes:
        states: The games, as a NumPy array of records.
        masks: The deciding seat's legal actions in each game, always current. Only read it.
        seats: The deciding seat of each game: a live view of `states`.
        done: Whether each game is over: a live view of `states`.
    """

    def __init__(self, game: Game, size: int) -> None:
        self.game, self.size = game, size
        self.states = np.zeros(size, dtype(game.engine.state))
        self.states["done"] = True
        self.masks = np.zeros((size, len(game.action_names)), np.int8)
        self.log = Log()
        self._all = np.arange(size)
        self._dealt = np.zeros(size, bool)

    @property
    def seats(self) -> np.ndarray:
        return self.states["seat"]

    @property
    def done(self) -> np.ndarray:
        return self.states["done"]

    def reset(self, seeds: ArrayLike, rows: ArrayLike | None = None) -> None:
        """Deal the games that `Game.new` deals for these seeds."""
        rows = self._increasing(rows)
        seeds = whole_numbers(seeds, len(rows), "seeds")
        content, players = self.game.content, self.game.players
        kernel = rows_of(self.game.engine).reset
        call(kernel, content, self.log, self.states, self.masks, rows, seeds, players)
        self._dealt[rows] = True

    def step(self, actions: ArrayLike, rows: ArrayLike | None = None) -> None:
        """Take one action in each game. If any is illegal, raise and take none."""
        rows = self.checked(rows)
        actions = whole_numbers(actions, len(rows), "actions")
        kernel = rows_of(self.game.engine).step
        place = call(kernel, self.game.content, self.log, self.states, self.masks, rows, actions)
        if place != ALL_WELL:
            raise self.refusal(rows[place], actions[place])

    def refusal(self, row: int, action: int) -> InputError:
        return InputError(
            f"game {row}: {illegal_action(self.game, self._record(row), int(action))}"
        )

    def observe(self, rows: ArrayLike | None = None, seats: ArrayLike | None = None) -> np.ndarray:
        """The observations of `seats`, by default the deciding ones."""
        kernel = rows_of(self.game.engine).values
        return self._observe(kernel, np.float32, rows, seats, self.game.scale)

    def counts(self, rows: ArrayLike | None = None, seats: ArrayLike | None = None) -> np.ndarray:
        """Observations in a quarter of the space: `minimum(counts * game.scale, 1)` gives them."""
        return self._observe(rows_of(self.game.engine).counts, np.uint8, rows, seats)

    def rewards(self, rows: ArrayLike | None = None) -> np.ndarray:
        """Each seat's result, by game and seat. 0 in games that are not over."""
        return self._by_seat(rows_of(self.game.engine).rewards, np.float32, rows)

    def roles(self, rows: ArrayLike | None = None) -> np.ndarray:
        """Each seat's true `Role`, by game and seat."""
        return self._by_seat(rows_of(self.game.engine).roles, np.int8, rows)

    def summaries(self, rows: ArrayLike | None = None) -> np.ndarray:
        """The engine's summary record of each game."""
        rows = self.checked(rows)
        out = np.zeros(len(rows), dtype(self.game.engine.summary))
        call(rows_of(self.game.engine).summaries, self.game.content, self.states, rows, out)
        return out

    def state(self, row: int) -> State:
        """A copy of one game, without its past events."""
        return State(self.game, from_bytes(self.game.engine.state, self._record(row)))

    def view(self, row: int) -> View:
        """The deciding seat's view of one game."""
        record = self._record(row)
        return View(self.game, record, record.seat)

    def waiting(self, seats: np.ndarray) -> np.ndarray:
        """The rows whose deciding seat is among `seats`, a bit for each seat of a game."""
        return np.flatnonzero((seats >> self.seats.astype(np.uint8)) & 1 & ~self.done)

    def checked(self, rows: ArrayLike | None) -> np.ndarray:
        """Rows that are safe to hand to compiled code."""
        rows = self._increasing(rows)
        if not self._dealt[rows].all():
            raise InputError("a game has not been dealt: call reset() first")
        return rows

    def __reduce__(self) -> tuple[Any, ...]:
        data = b"".join(part.data for part in self._bytes())
        return _restore, (self.game, self.size, data, seal_of(self.game, data))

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

    def _observe(
        self, kernel: Any, kind: Any, rows: ArrayLike | None, seats: ArrayLike | None, *more: Any
    ) -> np.ndarray:
        rows = self.checked(rows)
        seats = whole_numbers(self.seats[rows] if seats is None else seats, len(rows), "seats")
        if len(rows) and not 0 <= seats.min() <= seats.max() < self.game.players:
            raise InputError(f"the seats are 0 to {self.game.players - 1}")
        out = np.empty((len(rows), self.game.observation_size), kind)
        call(kernel, self.game.content, self.states, rows, seats, out, *more)
        return out

    def _by_seat(self, kernel: Any, kind: Any, rows: ArrayLike | None) -> np.ndarray:
        rows = self.checked(rows)
        out = np.zeros((len(rows), self.game.players), kind)
        call(kernel, self.game.content, self.states, rows, out.reshape(-1))
        return out


def _restore(game: Game, size: int, data: bytes, seal: bytes) -> Batch:
    check_seal(game, data, seal)
    batch, rest = Batch(game, size), np.frombuffer(data, np.uint8)
    for part in batch._bytes():
        part[:], rest = np.split(rest, [len(part)])
    return batch
