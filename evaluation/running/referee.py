"""Users' bots under a referee: one that raises or plays an illegal action forfeits that game."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from turncoat.agents.base import Agent
from turncoat.agents.generators import generators_kept, luck_of, seed_generators
from turncoat.agents.language.agent import ModelAgent
from turncoat.agents.language.calls import ModelUnavailable
from turncoat.agents.names import resolve
from turncoat.agents.python_agent import BatchAgent, PythonAgent, as_actions, python_agent
from turncoat.agents.user_code import describe_failure
from turncoat.agents.views import Views
from turncoat.core.batch import Batch
from turncoat.core.game import Game
from turncoat.core.state import View, illegal_action
from turncoat.core.talk import Move

_LOADING_SEED = 0


class BotFailure(Exception):
    """A user's bot failed to move. The message says how."""


class Moves(NamedTuple):
    """An action for each of some decisions, but for those whose places have a reason instead.

    Attributes:
        spoken: By place, the legal actions that came with words.
    """

    actions: np.ndarray
    failures: dict[int, str]
    spoken: dict[int, Move]

    @classmethod
    def failed(cls, count: int, reason: str) -> "Moves":
        return cls(np.zeros(count, np.int64), dict.fromkeys(range(count), reason), {})


class Refereed(Agent):
    """A user's bot, whose every failure is caught and described.

    Attributes:
        batch_size: How many games it plays at once, or `None` if it has no `act_batch`.
        is_model: Whether it is a language model's agent.
    """

    batch_size: int | None = None
    is_model = False

    @abstractmethod
    def begin(self, luck: int) -> None:
        """Start a game, or a batch of them, with this seed for the global generators."""

    @abstractmethod
    def move(self, view: View, row: int) -> int:
        """A legal action in one of the games in play, or else a `BotFailure`."""

    def moves(self, batch: Batch, rows: np.ndarray) -> Moves:
        moves = Moves(np.zeros(len(rows), np.int64), {}, {})
        for place, row in enumerate(rows.tolist()):
            try:
                moves.actions[place] = move = self.move(batch.view(row), row)
                if isinstance(move, Move):
                    moves.spoken[place] = move
            except BotFailure as failure:
                moves.failures[place] = str(failure)
        return moves

    def act(self, view: View) -> int:
        return self.move(view, 0)

    def close(self) -> None:
        """Release whatever the bot holds."""


class RefereedBot(Refereed):
    """A bot with `act`."""

    def __init__(self, agent: PythonAgent) -> None:
        self.agent, self.is_model = agent, is_model(agent.bot)

    def begin(self, luck: int) -> None:
        self.agent.forget()
        seed_generators(luck)

    def move(self, view: View, row: int) -> int:
        return _legal_move(view, lambda: self.agent.ask(view, row))


class RefereedBatchBot(Refereed):
    """A bot with `act_batch`.

    A call that raises is put again one decision at a time, and those that raise again forfeit. If
    none does, all forfeit, so that no failure goes unreported.
    """

    def __init__(self, agent: BatchAgent) -> None:
        self._agent, self.batch_size = agent, agent.batch_size
        self.is_model = is_model(agent.bot)
        self._unmade: str | None = None

    def begin(self, luck: int) -> None:
        """Each batch has a new instance, made alike, and so does not depend on its worker."""
        self._agent.forget()
        seed_generators(_LOADING_SEED)
        try:
            self._agent.instance()
            self._unmade = None
        except BaseException as error:
            self._unmade = reason_for(error)
        seed_generators(luck)

    def move(self, view: View, row: int) -> int:
        return _legal_move(view, lambda: self._agent.act(view))

    def moves(self, batch: Batch, rows: np.ndarray) -> Moves:
        return self.answer(self._agent.views(batch, rows))

    def answer(self, views: Views) -> Moves:
        legal, count = views.action_masks.copy(), len(views)
        if self._unmade is not None:
            return Moves.failed(count, self._unmade)
        answers = self._answers(views)
        actions = as_actions(answers, legal.shape[1])
        wrong = np.flatnonzero((actions < 0) | (legal[np.arange(count), actions] == 0)).tolist()
        failures = {place: _why(answers[place], views[place]) for place in wrong}
        spoken = {n: a for n, a in enumerate(answers) if isinstance(a, Move) and n not in failures}
        return Moves(actions, failures, spoken)

    def _answers(self, views: Views) -> list[Any]:
        games = views.games.copy()
        try:
            return self._agent.answers(views)
        except BaseException as error:
            everyone = [BotFailure(reason_for(error))] * len(games)
        if len(games) == 1:
            return everyone
        alone = [self._answers(Views.of([views[n]], [game]))[0] for n, game in enumerate(games)]
        return alone if any(isinstance(each, BotFailure) for each in alone) else everyone


def is_model(bot: Any) -> bool:
    return issubclass(bot if isinstance(bot, type) else type(bot), ModelAgent)


def _legal_move(view: View, ask: Callable[[], int]) -> int:
    legal = view.action_mask.copy()
    try:
        action = ask()
    except BaseException as error:
        raise BotFailure(reason_for(error)) from None
    if not legal[action]:
        raise BotFailure(str(illegal_action(view.game, view.record, action)))
    return action


def reason_for(error: BaseException) -> str:
    """Ctrl-C and a dead endpoint are no fault of the bot's, and pass through."""
    if isinstance(error, KeyboardInterrupt | ModelUnavailable):
        raise error
    return describe_failure(error)


def _why(answer: object, view: View) -> str:
    if isinstance(answer, BotFailure):
        return str(answer)
    if isinstance(answer, Exception):
        return reason_for(answer)
    return str(illegal_action(view.game, view.record, answer))


def refereed(spec: Any, game: Game) -> RefereedBot | RefereedBatchBot:
    """Load a user's bot. A network that its file makes at random is the same in every process."""
    with generators_kept(_LOADING_SEED):
        agent = python_agent(resolve(spec, game))
    return RefereedBatchBot(agent) if isinstance(agent, BatchAgent) else RefereedBot(agent)


def begin_game(seated: Iterable[Agent], seed: int) -> None:
    """Ready users' bots for the game with this seed. Their luck is not the deal's."""
    luck = luck_of(seed)
    for agent in seated:
        if isinstance(agent, Refereed):
            agent.begin(luck)
