"""A fast path for the commonest table: a bot with `act`, and at most one compiled baseline.

Each of the bot's decisions costs one compiled call, which takes its action, lets the baseline
reply and makes the next view. `Agent.play_alone` is the plain path, and gives the same games.
"""

import functools
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from turncoat.agents.baselines import CompiledAgent, baseline
from turncoat.agents.bot_kernels import NoStyle, Style, bot_rows
from turncoat.agents.python_agent import PythonAgent, checked_action
from turncoat.compiler.language import copy, entry, rule
from turncoat.compiler.native import bind
from turncoat.compiler.records import Array, Record, dtype, i64
from turncoat.core.engine import MAX_PLAYERS, C, Engine, Mask, S, StyledBot
from turncoat.core.events import EVENT_SIZE, LOG_LENGTH, Event, Log, check_fit, keep_seen
from turncoat.core.game import Game
from turncoat.core.kernels import specialiser, steps
from turncoat.core.spec import GameSpec
from turncoat.core.state import State, View, illegal_action
from turncoat.core.talk import Remark, heard, remarks_of
from turncoat.evaluation.running.referee import BotFailure, reason_for

MOST_EVENTS = 16 * LOG_LENGTH
"""The plain path finishes a longer game."""

_NO_ACTION, _STOPPED, _ILLEGAL = -1, -1, -2


class Counts(Record):
    """`seats` are the bot's, as bits. Of the game's `events`, each seat has been `told` some."""

    seats: i64
    events: i64
    told: Annotated[Array[i64], MAX_PLAYERS]
    legal: i64


@rule
def _store(log: Log, events: Array[Event], counts: Counts) -> None:
    check_fit(log.count)
    for index in range(log.count):
        copy(events[counts.events + index], log.events[index])
    counts.events += log.count
    log.count = 0


@rule
def _tell(log: Log, events: Array[Event], counts: Counts, seat: int) -> int:
    """Put in the log what the seat has seen and not been told, and give how many events that is."""
    if counts.events - counts.told[seat] > LOG_LENGTH:
        return _STOPPED
    log.count = counts.events - counts.told[seat]
    for index in range(log.count):
        copy(log.events[index], events[counts.told[seat] + index])
    counts.told[seat] = counts.events
    return keep_seen(log, seat)


@functools.cache
def _turn_kernel(engine: Engine[Any, Any], rival: Any) -> Any:
    one, decide = steps(engine), bot_rows(engine, rival).decide
    look, fill_mask, advance = one.look, one.fill_mask, one.advance

    @specialiser(engine, {Style: rival.style if isinstance(rival, StyledBot) else NoStyle})
    @entry
    def turn(
        content: C,
        style: Style,
        log: Log,
        events: Array[Event],
        counts: Counts,
        mask: Mask,
        legal: Array[i64],
        view: S,
        state: S,
        action: int,
    ) -> int:
        log.count = 0
        if action != _NO_ACTION:
            if not mask[action]:
                return _ILLEGAL
            advance(content, log, state, action)
            _store(log, events, counts)
        while not state.done and counts.events + LOG_LENGTH <= len(events):
            fill_mask(content, mask, state)
            if counts.seats >> state.seat & 1:
                look(content, view, state, state.seat)
                counts.legal = 0
                for choice in range(len(mask)):
                    legal[counts.legal] = choice
                    counts.legal += 1 if mask[choice] else 0
                return _tell(log, events, counts, state.seat)
            advance(content, log, state, decide(content, style, view, state, mask))
            _store(log, events, counts)
        return _STOPPED

    return turn


class _MadeView(View):
    """A view whose parts the kernel has made."""

    def __init__(self, game: GameSpec, record: Any, seat: int, seen: bytes, legal: list[int]):
        self.game, self.record, self.seat = game, record, seat
        self._seen, self.legal_actions = seen, legal


class FastTurns:
    """Plays games of one bot beside one baseline, or none, one after another."""

    def __init__(self, game: Game, bot: PythonAgent, rival: CompiledAgent | None) -> None:
        rival, actions = rival or baseline(game, "random"), len(game.action_names)
        self._game, self._bot, self._view = game, bot, game.engine.state()
        self._log, self._counts = Log(), Counts()
        self._log.on = True
        events = np.empty(MOST_EVENTS, dtype(Event))
        mask, legal = np.zeros(actions, np.int8), np.zeros(actions, np.int64)
        kernel, arrays = _turn_kernel(game.engine, rival.bot), (events, self._counts, mask, legal)
        self._turn = bind(kernel, game.content, rival.style, self._log, *arrays, self._view)
        self._events, self._legal = events.view(np.uint8).data, legal.data
        self._told = np.frombuffer(self._log.events, np.uint8).data  # type: ignore[call-overload]

    def play(self, state: State, seats: int) -> tuple[State, BotFailure | None]:
        """Play on from a state that is not used again, until the end or the bot's failure."""
        past, counts, failure = state.packed_events(), self._counts, None
        self._events[: len(past)] = past
        counts.seats, counts.events = seats, len(past) // EVENT_SIZE
        for seat in range(MAX_PLAYERS):
            counts.told[seat] = 0
        remarks: list[Remark] = []
        try:
            self._take_turns(state.record, remarks)
        except BotFailure as error:
            failure = error
        events = self._events[: counts.events * EVENT_SIZE].tobytes()
        after = State(self._game, state.record, (None, events))
        taken = (remark for remark in remarks if remark.step < after.record.decisions)
        return after.with_remarks(tuple(taken)), failure

    def _take_turns(self, record: Any, remarks: list[Remark]) -> None:
        turn, counts, shown = self._turn, self._counts, self._view
        told, legal, copied = self._told, self._legal, type(record).from_buffer_copy
        game, actions = self._bot.own_game(self._game), len(legal)
        seen = [b""] * MAX_PLAYERS
        acts: list[Callable[[View], Any] | None] = [None] * MAX_PLAYERS
        action = _NO_ACTION
        while (count := turn(record, action)) >= 0:
            seat = record.seat
            seen[seat] = events = seen[seat] + told[: count * EVENT_SIZE]
            view = _MadeView(game, copied(shown), seat, events, legal[: counts.legal].tolist())
            if remarks:
                view.talk = heard(remarks)
            try:
                if (act := acts[seat]) is None:
                    act = acts[seat] = self._bot.instance(view, 0).act
                action = act(view)
                if type(action) is not int or not 0 <= action < actions:
                    action = checked_action(action, view)
                    remarks += remarks_of(self._game, record, action)
            except BaseException as error:
                raise BotFailure(reason_for(error)) from None
        if count == _ILLEGAL:
            raise BotFailure(str(illegal_action(self._game, record, action)))
