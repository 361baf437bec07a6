"""The questions of a turn that the rules answer unasked, but that a person should see."""

from collections.abc import Iterator

from turncoat.compiler.records import from_bytes
from turncoat.core.events import kept_log
from turncoat.dead_of_winter.rules.board import has
from turncoat.dead_of_winter.rules.flow import OPEN, decide, forced_answer, naming, take_step
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import NONE, Do, State
from turncoat.dead_of_winter.text.risks import risk
from turncoat.dead_of_winter.text.wording import Wording

NAMING = {
    Do.EQUIP,
    Do.CONTRIBUTE,
    Do.DONATE,
    Do.SPEND,
    Do.HANDED_ITEM,
    Do.RECEIVER,
    Do.VICTIM,
    Do.ACCUSED,
    Do.MARK,
}
"""Their answer names the card that is given up, or whom the action falls on."""


def skipped(state: State, words: Wording, action: int, seats: int) -> Iterator[tuple[State, int]]:
    """It follows the action as far as the first step that is no part of it."""
    if not has(seats, state.turn.seat):
        return
    state, log, content = from_bytes(State, state), kept_log(), words.content
    if (choice := decide(state, content, log, action)) != OPEN:
        take_step(state, content, log, choice)
    while not (state.done or state.bereft):
        step = top(state)
        if step.kind >= Do.BEGIN_ROUND and step.kind != Do.KEEP_PULLING:
            return
        choice = forced_answer(state, content, step) if step.kind < Do.BEGIN_ROUND else NONE
        if choice == OPEN:
            return
        if choice != NONE and has(seats, step.seat):
            state.seat, mimics = step.seat, step.kind == Do.MODEL and choice != step.who
            if step.kind in NAMING or mimics or risk(state, words, naming(state, step, choice)):
                yield from_bytes(State, state), log.count
        take_step(state, content, log, choice)
