"""The rolls that the rules make unasked, because the hero has nothing to spend on them."""

from collections.abc import Iterator

from turncoat.compiler.records import from_bytes
from turncoat.core.events import kept_log
from turncoat.dorasure.content import Content
from turncoat.dorasure.rules.decisions import decide
from turncoat.dorasure.rules.flow import take_step
from turncoat.dorasure.rules.heroes import spendable
from turncoat.dorasure.state import Question, State, Step, ask


def skipped(state: State, content: Content, action: int, seats: int) -> Iterator[tuple[State, int]]:
    state, log = from_bytes(State, state), kept_log()
    decide(state, content, log, action)
    while state.question == Question.NONE and not state.done:
        turn = 1 << state.turn
        boosts = state.steps[state.step_count - 1] == Step.BOOST and state.check.waiting & turn
        if boosts and seats & turn and not spendable(state.heroes[state.turn]):
            asked = from_bytes(State, state)
            asked.check.waiting &= ~turn
            ask(asked, state.turn, Question.BOOST)
            yield asked, log.count
        take_step(state, content, log)
