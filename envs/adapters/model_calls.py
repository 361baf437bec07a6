"""Asking a language model for a move: again if a call or a reply fails, and many at once."""

import logging
import queue
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from turncoat.adapters.replies import ReplyReader
from turncoat.errors import InputError

LONGEST_PAUSE = 60.0

_log = logging.getLogger("turncoat")


class Prompt(str):
    """The text of a question.

    Attributes:
        prefix: Its start, which is the same for every seat and deal of one `Game`, for a cache.
    """

    prefix = ""

    @classmethod
    def of(cls, prefix: str, rest: str) -> "Prompt":
        prompt = cls(prefix + rest)
        prompt.prefix = prefix
        return prompt

    def followed_by(self, more: str) -> "Prompt":
        return self.of(self.prefix, self.removeprefix(self.prefix) + more)


class Question(NamedTuple):
    prompt: Prompt
    reader: ReplyReader


@dataclass
class Answer:
    """How one question went.

    Attributes:
        action: None if no reply named a move, or if there is an `error`.
        error: What the model raised, once it had been called often enough.
        complaint: What was wrong with the last unread reply.
    """

    action: int | None = None
    error: BaseException | None = None
    complaint: str = ""
    calls: int = 0
    failed: int = 0
    unread: int = 0


class Caller(NamedTuple):
    """A model, and how patient to be with it. `TextAgent` describes the settings."""

    model: Callable[[str], str]
    tries: int
    retries: int
    pause: float

    def ask(self, question: Question, stopped: threading.Event) -> Answer:
        answer, prompt = Answer(), question.prompt
        while answer.unread < self.tries and not stopped.is_set():
            try:
                reply = self._call(prompt, answer, stopped)
            except Exception as error:
                answer.error = error
                break
            try:
                answer.action = question.reader.action(reply)
                break
            except InputError as error:
                answer.unread += 1
                answer.complaint = f"Your last reply ended {str(reply)[-200:]!r}, but {error}."
                prompt = question.prompt.followed_by(f"\n\n{answer.complaint}")
        return answer

    def ask_all(self, questions: Sequence[Question], threads: int) -> list[Answer]:
        """The threads are daemons, unlike an executor's, so that Ctrl-C waits for no slow call."""
        answers, stopped = [Answer() for _ in questions], threading.Event()
        waiting: queue.SimpleQueue[int | None] = queue.SimpleQueue()

        def serve() -> None:
            while not stopped.is_set() and (place := waiting.get()) is not None:
                try:
                    answers[place] = self.ask(questions[place], stopped)
                except BaseException as error:
                    answers[place].error = error

        pool = [threading.Thread(target=serve, daemon=True) for _ in questions[:threads]]
        for place in (*range(len(questions)), *[None] * len(pool)):
            waiting.put(place)
        try:
            for thread in pool:
                thread.start()
            for thread in pool:
                thread.join()
        finally:
            stopped.set()
        return answers

    def _call(self, prompt: Prompt, answer: Answer, stopped: threading.Event) -> str:
        retries, pause = self.retries, self.pause
        while True:
            answer.calls += 1
            try:
                return self.model(prompt)
            except Exception as error:
                answer.failed += 1
                if not retries:
                    raise
                _log.warning("the model raised %.200r; calling it again in %g s", error, pause)
                if stopped.wait(pause):
                    raise
            retries, pause = retries - 1, min(2 * pause, LONGEST_PAUSE)
