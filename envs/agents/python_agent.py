"""Users' own bots: any class or object with `act(view)`."""

import inspect
from pathlib import Path
from typing import Any

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.user_code import describe_failure as describe_failure
from turncoat.agents.user_code import load_module
from turncoat.core.batch import Batch
from turncoat.core.state import View, illegal_action, is_whole
from turncoat.errors import InputError, suggestion


class PythonAgent(Agent):
    """Plays a user's bot.

    A class gets a new instance for each seat of each game, so that what one seat remembers never
    reaches another. An object is used as it is.
    """

    def __init__(self, bot: Any) -> None:
        if not callable(getattr(bot, "act", None)):
            raise InputError(f"{bot!r} is not an agent: give a name, or a class with act(view)")
        if isinstance(bot, type):
            try:
                inspect.signature(bot).bind()
            except TypeError as error:
                raise InputError(f"{bot.__name__}() must need no arguments: {error}") from None
        self.bot = bot
        self._seated: dict[tuple[int, int], tuple[int, int, Any]] = {}

    def forget(self) -> None:
        """Start afresh, whatever game comes next."""
        self._seated.clear()

    def act(self, view: View) -> int:
        return self._ask(view, 0)

    def choose(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        return np.array([self._ask(batch.view(row), row) for row in rows], np.int64)

    def _ask(self, view: View, row: int) -> int:
        action = self._instance(view, row).act(view)
        if not (is_whole(action) and 0 <= action < len(view.game.action_names)):
            raise illegal_action(view.game, view.record, action)
        return int(action)

    def _instance(self, view: View, row: int) -> Any:
        if not isinstance(self.bot, type):
            return self.bot
        deal, moment = view.record.bot_seed, view.record.decisions
        last = self._seated.get((row, view.seat))
        same_game = last is not None and last[0] == deal and last[1] <= moment
        instance = last[2] if last and same_game else self.bot()
        self._seated[row, view.seat] = deal, moment, instance
        return instance


def load_class(path: Path, name: str) -> Any:
    """Run a Python file, and take one bot's class from it."""
    members = vars(load_module(path))
    bots = [k for k, value in members.items() if isinstance(value, type) and hasattr(value, "act")]
    if name not in bots:
        hint = suggestion(name, bots) if bots else "add one"
        raise InputError(f"{path} has no class {name!r} with a method act(self, view); {hint}")
    return members[name]
