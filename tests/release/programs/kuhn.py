"""Kuhn poker: the smallest game with hidden cards, and one whose equilibrium is known.

Seat 1 has the traitor's role. A reward is (winnings + 2) / 4, so seat 0's equilibrium reward is
(2 - 1/18) / 4.
"""

from pathlib import Path
from typing import Annotated, Literal

from turncoat.compiler.language import entry
from turncoat.compiler.records import Array, Record, i8, u8
from turncoat.core.dice import below
from turncoat.core.engine import BaseState, Engine, Mask, Options
from turncoat.core.events import Log, emit
from turncoat.core.observations import Shown
from turncoat.core.packs import Pack

PASS, BET = 0, 1
HIDDEN, KING = -1, 2
DEALT, ACTED = 0, 1


class State(BaseState):
    cards: Annotated[Array[i8], 2]
    bets: Annotated[Array[i8], 3]


class Content(Record):
    deck: i8


class Observation(Record):
    card: Annotated[Array[u8], 3, Shown(1, "The seat's card, one-hot")]
    actions: Annotated[Array[u8], 6, Shown(1, "Each action so far, one-hot")]


class Summary(Record):
    outcome: i8


class KuhnOptions(Options):
    players: Literal[2] = 2

    @property
    def cooperative(self):
        return False


@entry
def redeal(state: State, content: Content, seat: int) -> None:
    state.cards[1 - seat] = (state.cards[seat] + 1 + below(state.dice, 0, 2)) % content.deck


@entry
def reset(state: State, content: Content, log: Log) -> None:
    state.cards[0] = below(state.dice, 0, content.deck)
    redeal(state, content, 0)
    for seat in range(2):
        emit(log, DEALT, seat, state.cards[seat], seen_by=1 << seat)


@entry
def write_mask(state: State, content: Content, mask: Mask) -> None:
    mask[PASS] = mask[BET] = 1


@entry
def apply(state: State, content: Content, log: Log, action: int) -> None:
    emit(log, ACTED, state.seat, action)
    state.bets[state.turns] = action
    state.turns += 1
    raised = state.bets[0] == PASS and state.bets[1] == BET
    state.done = state.turns == (3 if raised else 2)
    if not state.done:
        state.seat = 1 - state.seat


@entry
def observe(state: State, content: Content, seat: int, out: Observation) -> None:
    out.card[state.cards[seat]] = 1
    for turn in range(state.turns):
        out.actions[2 * turn + state.bets[turn]] = 1


@entry
def conceal(state: State, content: Content, seat: int) -> None:
    for other in range(2):
        if other != seat:
            state.cards[other] = HIDDEN


@entry
def reward(state: State, content: Content, seat: int) -> float:
    bets = state.bets[0] + state.bets[1] + state.bets[2]
    won = seat != state.seat if bets == 1 else state.cards[seat] > state.cards[1 - seat]
    stake = 2 if bets == 2 else 1
    return (2 + (stake if won else -stake)) / 4


@entry
def role(state: State, content: Content, seat: int) -> int:
    return seat


@entry
def summarise(state: State, content: Content, out: Summary) -> None:
    out.outcome = state.bets[0] + state.bets[1] + state.bets[2] == 1


@entry
def greedy(view: State, content: Content, mask: Mask) -> int:
    return BET


@entry
def expert(view: State, content: Content, mask: Mask) -> int:
    return BET if view.cards[view.seat] == KING else PASS


class Narrator:
    def rules(self):
        return "Pass or bet. The higher card wins a showdown."

    def text(self, view, seat):
        return f"Cards {list(view.cards)}, bets {list(view.bets)[: view.turns]}."

    def action(self, view, action):
        return ENGINE.action_names[action]

    def event(self, event):
        return f"Seat {event.seat} {'is dealt' if event.kind == DEALT else 'plays'} {event.a}."


ENGINE = Engine(
    name="kuhn",
    version=0,
    state=State,
    content=Content,
    observation=Observation,
    summary=Summary,
    action_names=("pass", "bet"),
    outcomes=("showdown", "fold"),
    options=KuhnOptions,
    pack=Pack,
    pack_file=Path(__file__).with_suffix(".toml"),
    build_content=lambda pack, options: Content(deck=3),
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
    bots={"greedy": greedy, "expert": expert},
)
