"""The stack of pending steps, which lets one rule interrupt another."""

from turncoat.compiler.language import clear, rule
from turncoat.dead_of_winter.state import MAX_STEPS, NONE, State, Step

NO_OR_YES = 0b11


@rule
def push(state: State, kind: int, seat: int, options: int, who: int) -> Step:
    """Make a step the next one. A question with one public answer will be answered unasked."""
    assert state.depth < MAX_STEPS, "too many pending steps"
    step = state.steps[state.depth]
    state.depth += 1
    step.kind, step.seat, step.options, step.who = kind, seat, options, who
    return step


@rule
def schedule(state: State, kind: int, seat: int) -> Step:
    """Make an automatic step the next one."""
    return push(state, kind, seat, 0, NONE)


@rule
def top(state: State) -> Step:
    """The next step: between actions, the question being asked."""
    return state.steps[state.depth - 1]


@rule
def pop(state: State) -> None:
    state.depth -= 1
    clear(state.steps[state.depth])


@rule
def note(state: State, trigger: int, who: int, place: int) -> None:
    """Record what the present action did, for the waiting crossroads card."""
    state.turn.happened |= 1 << trigger
    state.turn.subject, state.turn.place = who, place
