"""Agents that play through a function from a prompt to a reply."""

import functools
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from turncoat.agents.base import Agent
from turncoat.agents.language import prompts
from turncoat.agents.language.calls import LONGEST_PAUSE, Answer, Caller, ModelUnavailable, Question
from turncoat.agents.language.replies import read_chances
from turncoat.agents.language.seat import TextSeat, check_delegation, moment_of
from turncoat.agents.language.transcripts import kept_replies, record, usage_of
from turncoat.core.engine import MAX_PLAYERS
from turncoat.core.spec import GameSpec
from turncoat.core.state import View, is_whole
from turncoat.errors import InputError

MOST_THREADS = 1000
_MOST_SEATS = MOST_THREADS * MAX_PLAYERS
"""How many seats of games in play are remembered: those of the largest batch."""


class ModelAgent(Agent):
    """`TextAgent` describes it. Here, `fallback` and `delegate` are agents, and not names."""

    def __init__(
        self,
        model: Callable[[str], str],
        tries: int = 3,
        fallback: Any = None,
        *,
        delegate: Any = None,
        recall: int | None = prompts.RECENT_EVENTS,
        retries: int = 4,
        pause: float = 0.5,
    ) -> None:
        if not callable(model):
            raise InputError(f"a model is a function from a prompt to a reply, not {model!r:.60}")
        check_count("tries", tries, 1)
        check_count("retries", retries, 0)
        check_recall(recall)
        if not (isinstance(pause, int | float) and 0 <= pause <= LONGEST_PAUSE):
            raise InputError(f"pause should be 0 to {LONGEST_PAUSE:g} seconds, not {pause!r}")
        self.model, self.tries, self.fallback, self.delegate = model, tries, fallback, delegate
        self.recall, self.retries, self.pause = recall, retries, float(pause)
        self.calls = self.failed = self.unread = self.fallbacks = 0
        self._seats: dict[tuple[int, int], TextSeat] = {}

    def act(self, view: View, history: Sequence[str] | None = None) -> int:
        (action,) = self._actions([view], history)
        if isinstance(action, BaseException):
            raise action
        return action

    def suspicion(self, view: View) -> list[float] | None:
        """The model is asked about each other seat. `None` if its replies are unread."""
        return self.suspicions([view])[0]

    def suspicions(self, views: Sequence[View]) -> list[list[float] | None]:
        answers = [Answer.to(self._whom_it_suspects(view)) for view in views]
        self._ask(answers)
        for answer in answers:
            answer.consultation.fallback = answer.meaning is None
            self._count(answer)
        for error in (answer.error for answer in answers if answer.error):
            raise error
        return [
            answer.meaning and [answer.meaning.get(seat, 0.0) for seat in range(view.game.players)]
            for view, answer in zip(views, answers, strict=True)
        ]

    def _player(self, given: Any, game: GameSpec) -> Agent | None:
        """The agent that a `fallback` or a `delegate` stands for."""
        return given

    def _ask(self, answers: Sequence[Answer]) -> None:
        for answer in answers:
            Caller(self.model, self.retries, self.pause).ask(answer, threading.Event())

    def _actions(
        self, views: Sequence[View], history: Sequence[str] | None = None
    ) -> list[int | BaseException]:
        """One decision may take two questions, if the first one's answer is to do nothing."""
        seats = dict(enumerate(map(self._seat, views)))
        found: dict[int, int | BaseException] = {}
        while seats:
            asked = {}
            for row, seat in seats.items():
                try:
                    step = seat.next(views[row], history)
                except Exception as error:
                    found[row] = error
                    continue
                if isinstance(step, Question):
                    asked[row] = Answer.to(step)
                else:
                    found[row] = step
            self._ask(list(asked.values()))
            for row, answer in asked.items():
                if failure := self._settle(seats[row], views[row], answer):
                    found[row] = failure
            seats = {row: seat for row, seat in seats.items() if row not in found}
        return [found[row] for row in range(len(views))]

    def _settle(self, seat: TextSeat, view: View, answer: Answer) -> BaseException | None:
        try:
            if answer.error is None:
                seat.settle(view, answer, self._player(self.fallback, view.game))
        except Exception as error:
            answer.error = error
        self._count(answer)
        return answer.error

    def _count(self, answer: Answer) -> None:
        usage: Counter[str] = usage_of([answer.consultation])
        self.calls += usage["calls"]
        self.failed += usage["failed"]
        self.unread += usage["unread"]
        self.fallbacks += usage["fallbacks"]
        record(answer.consultation)

    def _seat(self, view: View) -> TextSeat:
        """A deal that is seen again at no later step is being played anew."""
        self._player(self.fallback, view.game)  # A wrong name is refused before any call is paid.
        place = view.record.bot_seed, view.seat
        seat = self._seats.pop(place, None)
        if seat is None or seat.step >= view.record.decisions:
            if (delegate := self._player(self.delegate, view.game)) is not None:
                check_delegation(view.game)
            seat = TextSeat(delegate, self.tries, self.recall)
        self._seats[place] = seat
        if len(self._seats) > _MOST_SEATS:
            del self._seats[next(iter(self._seats))]
        return seat

    def _whom_it_suspects(self, view: View) -> Question:
        others = [seat for seat in range(view.game.players) if seat != view.seat]
        events = prompts.window(prompts.past(view), prompts.news(view), self.recall)
        prompt = prompts.composed(view, events, prompts.asking_for_suspicion(view, others))
        read = functools.partial(read_chances, seats=others)
        return Question(moment_of(view), prompt, read, self.tries)


class ThreadedModelAgent(ModelAgent):
    """`ThreadedTextAgent` describes it."""

    def __init__(self, model: Callable[[str], str], *, threads: int = 8, **settings: Any) -> None:
        super().__init__(model, **settings)
        check_count("threads", threads, 1)
        if threads > MOST_THREADS:
            raise InputError(f"threads should be at most {MOST_THREADS}, not {threads}")
        self.threads = threads

    @property
    def batch_size(self) -> int:
        """More games than threads, since some are over, or at a forced move or a chore."""
        return min(self.threads * (4 if self.delegate is None else 16), MOST_THREADS)

    def act_batch(self, views: Iterable[View]) -> list[int | Exception]:
        """An action for each view, or the exception that `act` would have raised."""
        return [
            found
            if isinstance(found, int | Exception)
            else InputError(f"the model tried to end the program: {found!r}")
            for found in self._actions(list(views))
        ]

    def _ask(self, answers: Sequence[Answer]) -> None:
        Caller(self.model, self.retries, self.pause, kept_replies()).ask_all(answers, self.threads)
        for error in (answer.error for answer in answers):
            if isinstance(error, ModelUnavailable):
                raise error


def check_recall(recall: int | None) -> None:
    if recall is not None:
        check_count("recall", recall, 0)


def check_count(name: str, count: int, least: int) -> None:
    if not (is_whole(count) and count >= least):
        raise InputError(f"{name} should be a whole number, {least} or more, not {count!r}")
