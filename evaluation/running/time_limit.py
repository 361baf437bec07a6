"""A time limit on moves. The bot runs in a process of its own, which can be killed if it hangs."""

import contextlib
import signal
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from typing import Any, NoReturn

import cloudpickle

from turncoat.agents.names import resolve
from turncoat.compiler.records import from_bytes
from turncoat.core.game import Game
from turncoat.core.state import View
from turncoat.errors import InputError
from turncoat.evaluation.running.processes import start_pool
from turncoat.evaluation.running.referee import BotFailure, Refereed

LOADING_SECONDS = 120
GRACE_SECONDS = 2
"""How long after the limit a bot that cannot be interrupted is killed."""


class Timed(Refereed):
    """A user's bot that forfeits if a move takes more than `limit` seconds, or its process dies."""

    def __init__(self, spec: Any, game: Game, limit: float) -> None:
        self._spec, self._game, self._limit = spec, game, limit
        self._luck: int | None = None
        _rehearse(game)
        self._pool = self._start()

    def begin(self, luck: int) -> None:
        self._luck = luck

    def act(self, view: View) -> int:
        self._pool = self._pool or self._start()
        luck, self._luck = self._luck, None
        try:
            move = self._pool.submit(_move, bytes(view.record), view.seat, luck, self._limit)
            return int(move.result(self._limit + GRACE_SECONDS))
        except (TimeoutError, BrokenExecutor) as error:
            self.close()
            timed_out = isinstance(error, TimeoutError)
            raise (_late(self._limit) if timed_out else BotFailure("its process died")) from None

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
        self._pool = None

    def _start(self) -> Any:
        try:
            packed = cloudpickle.dumps((self._spec, self._game))
        except Exception as error:
            raise InputError(f"a timed bot must be picklable; give its class ({error})") from None
        self._pool = start_pool(1)
        try:
            self._pool.submit(_load, packed).result(LOADING_SECONDS)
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
    _ = view.observation, view.text, state.roles()
    while not state.done:
        state.step(state.legal_actions()[0])
    state.rewards()


# The rest runs in the bot's process.

_bot: Refereed
_game: Game


class _TimeUp(KeyboardInterrupt):
    """Like Ctrl-C, it passes through a bot's `except Exception` and through the referee."""


def _load(packed: bytes) -> None:
    global _bot, _game
    spec, _game = cloudpickle.loads(packed)
    _bot = Refereed(resolve(spec, _game))
    _rehearse(_game)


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


def _move(record: bytes, seat: int, luck: int | None, limit: float) -> int:
    if luck is not None:
        _bot.begin(luck)
    view = View(_game, from_bytes(_game.engine.state, record), seat)
    start = time.perf_counter()
    with contextlib.suppress(_TimeUp), _alarm(limit):
        action = _bot.act(view)
        if time.perf_counter() - start <= limit:
            return action
    raise _late(limit)
