"""A game that cannot be won without memory. Alone, or at a table of four with two traitors.

Each seat is privately told one of four words at the deal. No observation holds it. After some
rounds of noise each seat names a word, and wins if that is its own.
"""

from typing import Annotated, Literal

from tests import kuhn
from turncoat.compiler.language import entry
from turncoat.compiler.records import Array, Record, i8, u8
from turncoat.core.dice import below
from turncoat.core.engine import BaseState, Engine, Mask, Options
from turncoat.core.events import Log, emit
from turncoat.core.observations import Shown
from turncoat.core.packs import Pack

WORDS, ROUNDS, SEATS = 4, 4, 4
TOLD, NOISE = 0, 1


class State(BaseState):
    words: Annotated[Array[i8], SEATS]
    named: Annotated[Array[i8], SEATS]
    traitors: Annotated[Array[i8], SEATS]


class Content(Record):
    unused: i8


class Observation(Record):
    round: Annotated[Array[u8], ROUNDS + 1, Shown(1, "The round, one-hot")]
    traitors: Annotated[Array[u8], SEATS, Shown(1, "For a traitor, both of them, clockwise")]


class RecallOptions(Options):
    players: Literal[1, 4] = 1

    @property
    def cooperative(self):
        return self.players == 1


@entry
def redeal(state: State, content: Content, seat: int) -> None:
    for other in range(state.players):
        if other != seat:
            state.words[other] = below(state.dice, 0, WORDS)
    if state.players == SEATS and not state.traitors[seat]:
        ally = (seat + 1 + below(state.dice, 0, SEATS - 1)) % SEATS
        for other in range(SEATS):
            state.traitors[other] = int(other != seat and other != ally)


@entry
def reset(state: State, content: Content, log: Log) -> None:
    first = below(state.dice, 0, state.players)
    state.words[first] = below(state.dice, 0, WORDS)
    redeal(state, content, first)
    for seat in range(state.players):
        emit(log, TOLD, seat, state.words[seat], seen_by=1 << seat)


@entry
def write_mask(state: State, content: Content, mask: Mask) -> None:
    """The second round is forced, so that some events come with no choice."""
    for word in range(1 if state.turns // state.players == 1 else WORDS):
        mask[word] = 1


@entry
def apply(state: State, content: Content, log: Log, action: int) -> None:
    for _ in range(2):
        emit(log, NOISE, state.seat, below(state.dice, 0, WORDS))
    state.named[state.seat] = action
    state.turns += 1
    state.done = state.turns == ROUNDS * state.players
    if not state.done:
        state.seat = state.turns % state.players


@entry
def observe(state: State, content: Content, seat: int, out: Observation) -> None:
    out.round[state.turns // state.players] = 1
    for distance in range(state.players if state.traitors[seat] else 0):
        out.traitors[distance] = state.traitors[(seat + distance) % state.players]


@entry
def conceal(state: State, content: Content, seat: int) -> None:
    knows = seat >= 0 and state.traitors[seat] != 0
    for other in range(SEATS):
        if other != seat:
            state.words[other] = state.named[other] = 0
        if not knows:
            state.traitors[other] = 0


@entry
def reward(state: State, content: Content, seat: int) -> float:
    return 1.0 if state.named[seat] == state.words[seat] else 0.0


@entry
def role(state: State, content: Content, seat: int) -> int:
    return state.traitors[seat]


@entry
def summarise(state: State, content: Content, out: kuhn.Summary) -> None:
    out.outcome = 0


class Narrator:
    def rules(self):
        return "Name the word that you were told."

    def text(self, view, seat):
        return f"Turn {view.turns}."

    def action(self, view, action):
        return ENGINE.action_names[action]

    def event(self, event):
        return f"Seat {event.seat} {'is told' if event.kind == TOLD else 'hears'} {event.a}."


ENGINE = Engine(
    name="recall",
    version=0,
    state=State,
    content=Content,
    observation=Observation,
    summary=kuhn.Summary,
    action_names=("north", "east", "south", "west"),
    outcomes=("named",),
    options=RecallOptions,
    pack=Pack,
    pack_file=kuhn.ENGINE.pack_file,
    build_content=lambda pack, options: Content(),
    narrator=lambda pack, options, content: Narrator(),
    reset=reset,
    write_mask=write_mask,
    apply=apply,
    observe=observe,
    conceal=conceal,
    redeal=redeal,
    reward=reward,
    role=role,
    summarise=summarise,
    bots={},
)
