"""A time limit on moves. The bot runs in a process of its own, which can be killed if it hangs."""

import contextlib
import functools
import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from typing import Any, NoReturn

import cloudpickle
import numpy as np

from turncoat.agents.language.transcripts import Consultation, record, recording
from turncoat.agents.user_code import contained
from turncoat.agents.views import Views
from turncoat.core.batch import Batch
from turncoat.core.game import Game
from turncoat.core.state import View
from turncoat.errors import InputError
from turncoat.evaluation.running.processes import start_pool
from turncoat.evaluation.running.referee import BotFailure, Moves, Refereed, refereed

LOADING_SECONDS = 120
GRACE_SECONDS = 2
"""How long after the limit a bot that cannot be interrupted is killed."""


class Timed(Refereed):
    """A user's bot that forfeits if a move takes more than `limit` seconds, or its process dies.

    A call of `act_batch` has the limit once for each of its decisions, and they all forfeit if it
    is late. The process is sent nothing but views.
    """

    def __init__(self, spec: Any, game: Game, limit: float) -> None:
        self._spec, self._game, self._limit = spec, game, limit
        self._luck, self._begun = 0, False
        _rehearse(game)
        self._pool = self._start()

    def begin(self, luck: int) -> None:
        self._luck, self._begun = luck, False

    def move(self, view: View, row: int) -> int:
        return self._timed(1, _move, view.to_bytes(), row)

    def moves(self, batch: Batch, rows: np.ndarray) -> Moves:
        if self.batch_size is None:
            return super().moves(batch, rows)
        try:
            return self._timed(len(rows), _moves, [batch.view(r).to_bytes() for r in rows], rows)
        except BotFailure as failure:
            return Moves.failed(len(rows), str(failure))

    def _timed(self, decisions: int, *task: Any) -> Any:
        self._pool = self._pool or self._start()
        if not self._begun:
            self._await(LOADING_SECONDS, _begin, self._luck)
            self._begun = True
        seconds = decisions * self._limit + GRACE_SECONDS
        answer, consultations = self._await(seconds, _within, decisions, self._limit, *task)
        for consultation in consultations:
            record(consultation)
        if isinstance(answer, BotFailure):
            raise answer
        return answer

    def _await(self, seconds: float, *task: Any) -> Any:
        try:
            return self._pool.submit(*task).result(seconds)
        except (TimeoutError, BrokenExecutor) as error:
            self.close()
            timed_out = isinstance(error, TimeoutError)
            raise (_late(self._limit) if timed_out else BotFailure("its process died")) from None

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
        self._pool, self._begun = None, False

    def _start(self) -> Any:
        try:
            packed = cloudpickle.dumps((self._spec, self._game))
        except Exception as error:
            raise InputError(f"a timed bot must be picklable; give its class ({error})") from None
        self._pool = start_pool(1)
        try:
            loading = self._pool.submit(_load, packed)
            self.batch_size, self.is_model = loading.result(LOADING_SECONDS)
        except BaseException as error:
            self.close()
            if isinstance(error, TimeoutError | BrokenExecutor):
                raise InputError(
                    f"the bot died, or took over {LOADING_SECONDS} s, to load"
                ) from None
            raise
        return self._pool


def _late(limit: float) -> BotFailure:
    return BotFailure(f"it took more than the limit of {limit:g} s over a move")


def _rehearse(game: Game) -> None:
    """Use all that a view offers, so that compiling it is never charged to a bot."""
    view = game.new(0).view()
    state = view.sample_state(0)
    _ = view.observation, view.text, view.history, state.roles()
    view.field(next(iter(game.observation_fields)))
    while not state.done:
        state.step(state.legal_actions()[0])
    state.rewards()


# The rest runs in the bot's process.

_bot: Any
_game: Game


class _TimeUp(KeyboardInterrupt):
    """Like Ctrl-C, it passes through a bot's `except Exception` and through the referee."""


def _load(packed: bytes) -> tuple[int | None, bool]:
    global _bot, _game
    spec, _game = cloudpickle.loads(packed)
    _bot = refereed(spec, _game)
    _rehearse(_game)
    return _bot.batch_size, _bot.is_model


@contextlib.contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Interrupt the bot where the system can, which spares a new process for the next game."""

    def ring(*_: Any) -> NoReturn:
        raise _TimeUp

    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _begin(luck: int) -> None:
    with contained():
        _bot.begin(luck)


def _move(view: bytes, row: int) -> Callable[[], int]:
    return functools.partial(_bot.move, View.from_bytes(_game, view), row)


def _moves(views: list[bytes], rows: np.ndarray) -> Callable[[], Moves]:
    unpacked = Views.of([View.from_bytes(_game, view) for view in views], rows)
    return functools.partial(_bot.answer, unpacked)


def _within(
    decisions: int, limit: float, prepare: Callable[..., Any], *sent: Any
) -> tuple[Any, list[Consultation]]:
    """The answer or a `BotFailure`. The clock starts once the views are unpacked."""
    decide, start = prepare(*sent), time.perf_counter()
    with recording() as asked, contained(), contextlib.suppress(_TimeUp), _alarm(decisions * limit):
        try:
            answer = decide()
        except BotFailure as failure:
            return failure, asked
        if time.perf_counter() - start <= decisions * limit:
            return answer, asked
    return _late(limit), asked
