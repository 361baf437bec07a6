"""One entry run by several threads at once, again and again.

Waking a thread can take as long as stepping a thousand games, and so can passing it the GIL. So a
helper waits for its next call in compiled code, and goes to sleep only if none comes soon.
"""

import ctypes
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any

import numpy as np

from turncoat.compiler import native, settings
from turncoat.compiler.language import call_address, entry, swap_if
from turncoat.compiler.records import Array, aligned, i64
from turncoat.compiler.sources import Function

PATIENCE = 4000
"""How often an idle helper offers its core to others before it sleeps: about a millisecond."""

# A thread's post, on cache lines of its own, and the values of its signal.
WORDS = 16
SIGNAL, TRAMPOLINE, FRAME, STATUS, DISMISSED = range(5)
AWAY, IDLE, CALLED, BUSY = range(4)
Mailbox = Annotated[Array[i64], WORDS]


@entry
def _attend(mailbox: Array[i64], give_way: int) -> None:
    waited = 0
    while (waited < PATIENCE and not mailbox[DISMISSED]) or not swap_if(mailbox, IDLE, AWAY):
        if swap_if(mailbox, CALLED, BUSY):
            mailbox[STATUS], waited = call_address(mailbox[TRAMPOLINE], mailbox[FRAME]), 0
            swap_if(mailbox, BUSY, IDLE)
        else:
            call_address(give_way, 0)
            waited += 1


@entry
def _lead(mailboxes: Array[Mailbox], give_way: int) -> int:
    """Call the helpers and work with them. Gives the place of one who raised, or else -1."""
    for place in range(1, len(mailboxes)):
        mailboxes[place][STATUS] = 0
        swap_if(mailboxes[place], IDLE, CALLED)
    mailboxes[0][STATUS], raised = call_address(mailboxes[0][TRAMPOLINE], mailboxes[0][FRAME]), -1
    for place, mailbox in enumerate(mailboxes):
        swap_if(mailbox, CALLED, IDLE)
        while swap_if(mailbox, BUSY, BUSY):
            call_address(give_way, 0)
        raised = place if mailbox[STATUS] > 0 else raised
    return raised


def _address(function: Any) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def _give_way() -> int:
    """The system's function by which a thread offers its core to others."""
    if sys.platform == "win32":
        return _address(ctypes.windll.kernel32.SwitchToThread)
    return _address(ctypes.CDLL(None).sched_yield)


class ThreadPool:
    """An entry with its first arguments fixed for each thread, the calling thread's first.

    A helper who comes late is not waited for, so the entry must be able to do all the work alone.
    """

    def __init__(self, function: Function, leading: Sequence[Sequence[Any]]) -> None:
        self._pool: ThreadPoolExecutor | None = None
        self._alone: Callable[..., None] | None = None
        if len(leading) == 1 or settings.INTERPRETED:
            self._alone = native.bind(function, *leading[0])
            return
        trampolines, self._frames, setters = zip(
            *(native.prepared(function, *own) for own in leading), strict=True
        )
        mailboxes = aligned((len(leading), WORDS), np.int64)
        mailboxes[:, SIGNAL], mailboxes[:, TRAMPOLINE] = AWAY, _address(trampolines[0])
        mailboxes[:, FRAME] = [ctypes.addressof(frame.memory) for frame in self._frames]
        self._setters, self._lead = setters[0], native.bind(_lead, mailboxes, _give_way())
        self._helpers = [
            (mailbox, native.bind(_attend, mailbox, _give_way())) for mailbox in mailboxes[1:]
        ]

    def run(self, *trailing: Any) -> None:
        """Call with the other arguments, and return when every thread is done with them."""
        if self._alone:
            return self._alone(*trailing)
        for mailbox, attend in self._helpers:
            if mailbox.item(SIGNAL) == AWAY:
                self._pool = self._pool or ThreadPoolExecutor(len(self._helpers))
                mailbox[SIGNAL], mailbox[DISMISSED] = IDLE, False
                self._pool.submit(attend)
        for frame in self._frames:
            for put, value in zip(self._setters, trailing, strict=True):
                put(frame, value)
        if (place := self._lead()) >= 0:
            native.raise_from(self._frames[place])

    def close(self) -> None:
        if self._pool:
            for mailbox, _ in self._helpers:
                mailbox[DISMISSED] = True
            self._pool.shutdown()
            self._pool = None
