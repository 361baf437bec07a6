"""The record of what models were asked, kept for whoever is running the games.

A model may sit deep inside a user's bot, so it reports here, and not through the bot's answer.
"""

import contextlib
import hashlib
import json
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Completion(str):
    """A reply, with the tokens that its call used. A model may return one in place of a `str`."""

    tokens = (0, 0)

    @classmethod
    def of(cls, text: str, prompt_tokens: int, completion_tokens: int) -> "Completion":
        reply = cls(text)
        reply.tokens = prompt_tokens, completion_tokens
        return reply


class Moment(NamedTuple):
    """Where a question was asked. `deal` is the game's `bot_seed`."""

    deal: int
    seat: int
    step: int


class Call(NamedTuple):
    """A prompt and its reply. `unread` says why it could not be read, if so."""

    prompt: str
    reply: str
    unread: str
    prompt_tokens: int
    completion_tokens: int


@dataclass
class Consultation:
    """How one question went.

    Attributes:
        failed: How many further calls raised.
        fallback: Whether something other than the model gave the answer.
    """

    moment: Moment
    calls: list[Call] = field(default_factory=list)
    failed: int = 0
    fallback: bool = False


def usage_of(consultations: Iterable[Consultation]) -> Counter[str]:
    usage: Counter[str] = Counter()
    for each in consultations:
        usage.update(
            questions=1,
            calls=len(each.calls) + each.failed,
            failed=each.failed,
            unread=sum(bool(call.unread) for call in each.calls),
            fallbacks=int(each.fallback),
            prompt_tokens=sum(call.prompt_tokens for call in each.calls),
            completion_tokens=sum(call.completion_tokens for call in each.calls),
        )
    return usage


class KeptReplies:
    """Replies in a file, so that games which are played again repeat no call that was paid for."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._known: dict[str, Completion] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            # A kill may have cut a line short.
            with contextlib.suppress(ValueError, TypeError):
                key, *reply = json.loads(line)
                self._known[key] = Completion.of(*reply)

    @staticmethod
    def key(moment: Moment, attempt: int, prompt: str) -> str:
        return hashlib.sha256(json.dumps([moment, attempt, prompt]).encode()).hexdigest()[:32]

    def get(self, key: str) -> Completion | None:
        return self._known.get(key)

    def add(self, key: str, reply: str) -> None:
        line = json.dumps([key, reply, *getattr(reply, "tokens", Completion.tokens)])
        with self._lock:
            self._path.parent.mkdir(exist_ok=True)
            with self._path.open("a") as file:
                file.write(f"\n{line}")


@dataclass
class _Recording:
    keeps_text: bool
    replies: KeptReplies | None
    consultations: list[Consultation] = field(default_factory=list)


_open: list[_Recording] = []


@contextlib.contextmanager
def recording(keeps_text: bool = True, replies: Path | None = None) -> Iterator[list[Consultation]]:
    """Collect this process's consultations.

    Args:
        keeps_text: Whether calls keep their prompts and replies, or only their counts.
        replies: A file for `KeptReplies`.
    """
    _open.append(found := _Recording(keeps_text, KeptReplies(replies) if replies else None))
    try:
        yield found.consultations
    finally:
        _open[:] = [each for each in _open if each is not found]


def record(consultation: Consultation) -> None:
    for found in _open[-1:]:
        if not found.keeps_text:
            consultation.calls = [call._replace(prompt="", reply="") for call in consultation.calls]
        found.consultations.append(consultation)


def kept_replies() -> KeptReplies | None:
    return _open[-1].replies if _open else None
