"""Asking a language model a question: again if a call or a reply fails, and many at once."""

import logging
import queue
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from turncoat.agents.language.prompts import Prompt
from turncoat.agents.language.transcripts import Call, Completion, Consultation, KeptReplies, Moment
from turncoat.errors import InputError

LONGEST_PAUSE = 60.0

_log = logging.getLogger("turncoat")


class ModelUnavailable(InputError):
    """A model cannot be reached, or refuses its prompts. No game is lost by it: the run stops."""


class Question(NamedTuple):
    """`read` gives a reply's meaning, or raises an `InputError`; up to `tries` replies are read."""

    moment: Moment
    prompt: Prompt
    read: Callable[[str], Any]
    tries: int


@dataclass
class Answer:
    """One question, as it is being answered.

    Attributes:
        meaning: `None` until a reply has been read.
        error: What the model raised, once it had been called often enough.
    """

    question: Question
    consultation: Consultation
    meaning: Any = None
    error: BaseException | None = None

    @classmethod
    def to(cls, question: Question) -> "Answer":
        return cls(question, Consultation(question.moment))

    @property
    def is_open(self) -> bool:
        return self.meaning is None and len(self.consultation.calls) < self.question.tries

    @property
    def complaint(self) -> str:
        """What was wrong with the last reply."""
        last = self.consultation.calls[-1]
        return f"Your last reply ended {last.reply[-200:]!r}, but {last.unread}."

    @property
    def prompt(self) -> Prompt:
        first = self.question.prompt
        return first.followed_by(f"\n\n{self.complaint}") if self.consultation.calls else first

    def hear(self, reply: str) -> None:
        prompt, unread = str(self.prompt), ""
        try:
            self.meaning = self.question.read(reply)
        except InputError as error:
            unread = str(error)
        tokens = reply.tokens if isinstance(reply, Completion) else Completion.tokens
        self.consultation.calls.append(Call(prompt, str(reply), unread, *tokens))


class Caller(NamedTuple):
    """A model, and how patient to be with it. `TextAgent` describes the settings."""

    model: Callable[[str], str]
    retries: int
    pause: float
    kept: KeptReplies | None = None

    def ask(self, answer: Answer, stopped: threading.Event) -> None:
        while answer.is_open and not stopped.is_set():
            try:
                answer.hear(self._reply(answer, stopped))
            except Exception as error:
                answer.error = error
                if isinstance(error, ModelUnavailable):
                    stopped.set()
                return

    def ask_all(self, answers: Sequence[Answer], threads: int) -> None:
        """The threads are daemons, unlike an executor's, so that Ctrl-C waits for no slow call."""
        stopped = threading.Event()
        waiting: queue.SimpleQueue[Answer | None] = queue.SimpleQueue()

        def serve() -> None:
            while not stopped.is_set() and (answer := waiting.get()) is not None:
                try:
                    self.ask(answer, stopped)
                except BaseException as error:
                    answer.error = error

        pool = [threading.Thread(target=serve, daemon=True) for _ in answers[:threads]]
        for each in (*answers, *[None] * len(pool)):
            waiting.put(each)
        try:
            for thread in pool:
                thread.start()
            for thread in pool:
                thread.join()
        finally:
            stopped.set()

    def _reply(self, answer: Answer, stopped: threading.Event) -> str:
        if self.kept is None:
            return self._call(answer, stopped)
        key = self.kept.key(answer.question.moment, len(answer.consultation.calls), answer.prompt)
        if (known := self.kept.get(key)) is not None:
            return known
        if isinstance(reply := self._call(answer, stopped), str):
            try:
                self.kept.add(key, reply)
            except OSError as error:
                raise ModelUnavailable(f"cannot keep a model's reply: {error}") from None
        return reply

    def _call(self, answer: Answer, stopped: threading.Event) -> str:
        retries, pause = self.retries, self.pause
        while True:
            try:
                return self.model(answer.prompt)
            except Exception as error:
                answer.consultation.failed += 1
                if not retries or isinstance(error, ModelUnavailable):
                    raise
                _log.warning("the model raised %.200r; calling it again in %g s", error, pause)
                if stopped.wait(pause):
                    raise
            retries, pause = retries - 1, min(2 * pause, LONGEST_PAUSE)
