"""Users' own bots: any class or object with `act(view)` or `act_batch(views)`."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from turncoat.agents.base import Agent, OwnGames
from turncoat.agents.suspicion import suspicion_of
from turncoat.agents.user_code import load_module
from turncoat.agents.views import Views
from turncoat.core.batch import Batch
from turncoat.core.spec import GameSpec
from turncoat.core.state import View, illegal_action, is_whole
from turncoat.core.talk import Move
from turncoat.errors import InputError, suggestion

DEFAULT_BATCH_SIZE, MOST_BATCH_SIZE = 1000, 10_000


class PythonAgent(Agent):
    """Plays a user's bot through its `act`.

    A class gets a new instance for each seat of each game, so that what one seat remembers never
    reaches another. An object is used as it is.
    """

    def __init__(self, bot: Any, method: str = "act") -> None:
        _check(bot, method)
        self.bot, self._own = bot, OwnGames()
        self._seated: dict[tuple[int, int], tuple[int, int, Any]] = {}

    def forget(self) -> None:
        """Start afresh, whatever game comes next."""
        self._seated.clear()

    def act(self, view: View) -> int:
        return self.ask(view, 0)

    def suspicion(self, view: View) -> np.ndarray | None:
        return suspicion_of(self.instance(view, 0), self._own.view(view))

    def choose(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        return np.array([self.ask(batch.view(row), row) for row in rows], np.int64)

    def ask(self, view: View, row: int) -> int:
        """`row` tells apart the games that are in play at once."""
        return checked_action(self.instance(view, row).act(self._own.view(view)), view)

    def own_game(self, game: GameSpec) -> GameSpec:
        return self._own.game(game)

    def instance(self, view: View, row: int) -> Any:
        if not isinstance(self.bot, type):
            return self.bot
        deal, moment = view.record.bot_seed, view.record.decisions
        last = self._seated.get((row, view.seat))
        same_game = last is not None and last[0] == deal and last[1] <= moment
        instance = last[2] if last and same_game else self.bot()
        self._seated[row, view.seat] = deal, moment, instance
        return instance


class BatchAgent(Agent):
    """Plays a user's bot through its `act_batch`. One instance serves all seats and games.

    Attributes:
        batch_size: The most games that the bot wants an evaluation to play at once.
    """

    def __init__(self, bot: Any) -> None:
        _check(bot, "act_batch")
        self.bot, self._own = bot, OwnGames()
        self._instance = None if isinstance(bot, type) else bot
        self._deals: dict[int, int] = {}
        size = getattr(bot, "batch_size", None)
        if isinstance(size, property):
            size = self.instance().batch_size
        if not (size is None or (is_whole(size) and size >= 1)):
            raise InputError(f"a bot's batch_size is a whole number, 1 or more, not {size!r:.60}")
        self.batch_size = min(int(size or DEFAULT_BATCH_SIZE), MOST_BATCH_SIZE)

    def instance(self) -> Any:
        if self._instance is None:
            self._instance = self.bot()
        return self._instance

    def forget(self) -> None:
        """Start afresh, whatever games come next."""
        self._deals.clear()
        if isinstance(self.bot, type):
            self._instance = None

    def act(self, view: View) -> int:
        views = Views.of([self._own.view(view)])
        # A game may be taken up in the middle, as for a hint or a solved battle.
        views.first |= self._deals.get(view.seat) != view.record.bot_seed
        self._deals[view.seat] = view.record.bot_seed
        return checked_action(self.answers(views)[0], view)

    def suspicion(self, view: View) -> np.ndarray | None:
        return suspicion_of(self.instance(), self._own.view(view))

    def choose(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        views = self.views(batch, rows)
        answers = self.answers(views)
        actions = as_actions(answers, len(batch.game.action_names))
        for place in np.flatnonzero(actions < 0):
            checked_action(answers[place], batch.view(rows[place]))
        return actions

    def views(self, batch: Batch, rows: np.ndarray) -> Views:
        return Views.from_batch(batch, rows, self._own)

    def answers(self, views: Views) -> list[Any]:
        """What the bot gives for each row, unchecked: an action, or an exception in its place."""
        count, given = len(views), self.instance().act_batch(views)
        given = given.tolist() if hasattr(given, "tolist") else given
        if not isinstance(given, Iterable) or isinstance(given, str | bytes | Mapping | set):
            raise InputError(f"act_batch should return a list or an array, not {given!r:.60}")
        if len(answers := list(given)) != count:
            raise InputError(f"act_batch returned {len(answers)} actions for {count} decisions")
        return answers


def has_method(bot: Any, name: str) -> bool:
    return callable(getattr(bot, name, None))


def is_users_bot(agent: Agent) -> bool:
    """Whether it plays by `act` or `act_batch`, and so is never handed a whole batch."""
    return isinstance(agent, PythonAgent | BatchAgent) or type(agent).choose is Agent.choose


def python_agent(bot: Any) -> PythonAgent | BatchAgent:
    """A user's bot as an agent. If it has both methods, `act_batch` plays."""
    if isinstance(bot, PythonAgent | BatchAgent):
        return bot
    return BatchAgent(bot) if has_method(bot, "act_batch") else PythonAgent(bot)


def as_actions(answers: list[Any], actions: int) -> np.ndarray:
    """Answers as numbers, with -1 for each that is no action of the game."""
    return np.array(
        [a if (type(a) is int or is_whole(a)) and 0 <= a < actions else -1 for a in answers],
        np.int64,
    )


def checked_action(action: Any, view: View) -> int:
    """A bot's answer as one of the game's actions, legal or not."""
    if (type(action) is int or is_whole(action)) and 0 <= action < len(view.game.action_names):
        return action if isinstance(action, Move) else int(action)
    if isinstance(action, Exception):
        raise action
    raise illegal_action(view.game, view.record, action)


def _check(bot: Any, method: str) -> None:
    if not has_method(bot, method):
        raise InputError(
            f"{bot!r} is not an agent: give a name, or a class with act(view) or act_batch(views)"
        )
    if inspect.isabstract(bot):
        missing = " and ".join(sorted(bot.__abstractmethods__))
        raise InputError(f"{bot.__name__} lacks {missing}; a bot needs no base class")
    if isinstance(bot, type):
        try:
            inspect.signature(bot).bind()
        except TypeError as error:
            raise InputError(f"{bot.__name__}() must need no arguments: {error}") from None


def load_class(path: Path, name: str, methods: Sequence[str] = ("act", "act_batch")) -> Any:
    """Run a Python file, and take from it a class that has one of these methods."""
    members = vars(load_module(path))
    classes = {key: value for key, value in members.items() if isinstance(value, type)}
    bots = [k for k, c in classes.items() if any(has_method(c, method) for method in methods)]
    if name not in bots:
        hint = suggestion(name, bots) if bots else "add one"
        wanted = " or ".join(f"{m}(self, view{'s' * m.endswith('batch')})" for m in methods)
        raise InputError(f"{path} has no class {name!r} with a method {wanted}; {hint}")
    return members[name]
