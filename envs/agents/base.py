"""The interface of whatever chooses actions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from turncoat.core.batch import Batch
from turncoat.core.state import State, View
from turncoat.errors import InputError

ALL_SEATS = 0xFF


class Agent(ABC):
    """A player. Only `act` is required; the rest exist to be overridden with faster forms."""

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

    def play_alone(self, state: State, seats: int) -> None:
        """`play` for a single game."""
        while not state.done and seats >> state.seat & 1:
            state.step(self.act(state.view()))


def play_out(batch: Batch, agents: Agent | Sequence[tuple[Agent, np.ndarray]]) -> None:
    """Play every game to its end, with one agent, or with each agent in its own seats."""
    if isinstance(agents, Agent):
        agents = [(agents, np.full(batch.size, ALL_SEATS, np.uint8))]
    while not batch.done.all():
        if not sum(agent.play(batch, seats) for agent, seats in agents):
            raise InputError("a seat has no agent")
