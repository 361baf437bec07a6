"""Whatever chooses actions, and the compiled baselines."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from turncoat.core.batch import Batch, whole_numbers
from turncoat.core.compiler.native import call
from turncoat.core.engine import Bot, C, Engine, Mask, S, whim_bits
from turncoat.core.errors import InputError, suggestion
from turncoat.core.game import Game
from turncoat.core.kernels import bot_rows, specialiser
from turncoat.core.legal import packing
from turncoat.core.rules import entry, local_ints
from turncoat.core.state import State, View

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


class CompiledAgent(Agent):
    """Runs the `Bot` that is a game's baseline of this name."""

    def __init__(self, game: Game, name: str) -> None:
        self.bot = random_bot(game.engine) if name == "random" else game.engine.bots[name]
        self._origin = game, name

    def __reduce__(self) -> tuple[Any, ...]:
        return baseline, self._origin

    def act(self, view: View) -> int:
        if not view.legal_actions:
            raise InputError(f"seat {view.seat} has nothing to decide")
        return int(call(self.bot, view.record, view.game.content, view.action_mask))

    def choose(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        rows = batch.checked(rows)
        if batch.done[rows].any():
            raise InputError("a finished game has nothing to decide")
        actions = np.empty(len(rows), np.int64)
        kernel = bot_rows(batch.game.engine, self.bot).choose
        call(kernel, batch.game.content, batch.states, batch.masks, rows, actions)
        return actions

    def play(self, batch: Batch, seats: np.ndarray) -> int:
        seats = whole_numbers(seats, batch.size, "seats").astype(np.uint8)
        kernel = bot_rows(batch.game.engine, self.bot).play
        return int(call(kernel, batch.game.content, batch.log, batch.states, batch.masks, seats))

    def play_alone(self, state: State, seats: int) -> None:
        while not state.done and seats >> state.seat & 1:
            state.run(bot_rows(state.game.engine, self.bot).play_alone, seats)


@functools.cache
def random_bot(engine: Engine[Any, Any]) -> Bot[Any, Any]:
    masks = packing(len(engine.action_names))
    pack, pick, words = masks.pack, masks.pick, masks.words

    @specialiser(engine)
    @entry
    def random(view: S, content: C, mask: Mask) -> int:
        legal = local_ints(words)
        pack(mask, legal)
        return pick(legal, whim_bits(view))

    return random


def baseline_names(game: Game) -> list[str]:
    return ["random", *game.engine.bots]


def baseline(game: Game, name: str) -> CompiledAgent:
    """`random`, or one of the game's rule-based bots."""
    if name not in baseline_names(game):
        raise InputError(f"there is no baseline {name!r}; {suggestion(name, baseline_names(game))}")
    return CompiledAgent(game, name)


def play_out(batch: Batch, agents: Agent | Sequence[tuple[Agent, np.ndarray]]) -> None:
    """Play every game to its end, with one agent, or with each agent in its own seats."""
    if isinstance(agents, Agent):
        agents = [(agents, np.full(batch.size, ALL_SEATS, np.uint8))]
    while not batch.done.all():
        if not sum(agent.play(batch, seats) for agent, seats in agents):
            raise InputError("a seat has no agent")
