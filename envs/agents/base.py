"""The interface of whatever chooses actions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from turncoat.core.batch import Batch
from turncoat.core.spec import GameSpec
from turncoat.core.state import State, View
from turncoat.errors import InputError

ALL_SEATS = 0xFF


class Agent(ABC):
    """A player. Only `act` is required; the rest exist to be overridden with faster forms.

    One with a belief also has `suspicion(view)`: for each seat, the chance that it is a traitor.

    Attributes:
        needs_events: Whether it reads events or history, so that a batch must keep them for it.
        warning: Why its score may mislead. Every report says so beside it.
    """

    needs_events = True
    warning = ""

    @abstractmethod
    def act(self, view: View) -> int:
        """The action to take, seeing only this view."""

    def choose(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        """An action for the deciding seat in each of these unfinished games."""
        return np.array([self.act(batch.view(row)) for row in rows], np.int64)

    def play(self, batch: Batch, seats: np.ndarray) -> int:
        """Act in every game while one of `seats` is deciding, and return how many actions it took.

        `seats` is a `uint8` for each game, with a bit for each seat.
        """
        taken = 0
        while len(rows := batch.waiting(seats)):
            batch.step(self.choose(batch, rows), rows)
            taken += len(rows)
        return taken

    def play_until(self, batch: Batch, seats: np.ndarray, turns: np.ndarray) -> int:
        """`play`, but a seat makes no choice once its game has begun `turns[game, seat]` turns."""
        taken = 0
        while len(rows := batch.waiting(seats)):
            early = batch.states["turns"][rows] < turns[rows, batch.seats[rows]]
            if not len(rows := rows[early | (batch.masks[rows].sum(axis=1) == 1)]):
                break
            batch.step(self.choose(batch, rows), rows)
            taken += len(rows)
        return taken

    def play_alone(self, state: State, seats: int) -> None:
        """`play` for a single game."""
        while not state.done and seats >> state.seat & 1:
            state.step(self.act(state.view()))


def seat_bits(seats: np.ndarray) -> np.ndarray:
    """From flags by game and seat to the `seats` that `Agent.play` takes."""
    return np.packbits(seats, axis=1, bitorder="little")[:, 0]


def play_seats(batch: Batch, agents: Sequence[tuple[Agent, np.ndarray]]) -> None:
    """Let each agent play its own seats, until none of those is deciding in any game."""
    # An agent that has just played has nothing left until another has moved.
    idle = turn = 0
    while idle < len(agents):
        agent, seats = agents[turn % len(agents)]
        idle, turn = 1 if agent.play(batch, seats) else idle + 1, turn + 1


def play_out(batch: Batch, agents: Agent | Sequence[tuple[Agent, np.ndarray]]) -> None:
    """Play every game to its end, with one agent, or with each agent in its own seats."""
    if isinstance(agents, Agent):
        agents = [(agents, np.full(batch.size, ALL_SEATS, np.uint8))]
    play_seats(batch, agents)
    if not batch.done.all():
        raise InputError("a seat has no agent")


class OwnGames:
    """One bot's own copies of the games that it plays.

    Whatever the bot does to a copy reaches no rival, and no hidden card passes through one.
    """

    def __init__(self) -> None:
        self._copies: WeakKeyDictionary[GameSpec, GameSpec] = WeakKeyDictionary()

    def game(self, game: GameSpec) -> GameSpec:
        if (own := self._copies.get(game)) is None:
            if game in self._copies.values():
                return game
            own = self._copies[game] = game.clone()
        return own

    def view(self, view: View) -> View:
        """The same view, from now on with the bot's own copy as its `game`."""
        view.game = self.game(view.game)
        return view

    def __reduce__(self) -> tuple[Any, ...]:
        return OwnGames, ()
