"""What a seat may know: its observation, hiding the rest, and dealing the rest afresh."""

from typing import Annotated

from resistance.rules import DEAL, draw_spies, has
from resistance.state import MISSIONS, SEATS, Content, Phase, State
from turncoat.compiler.language import count_bits, entry, rule
from turncoat.compiler.records import Array, Record, u8
from turncoat.core.dice import below
from turncoat.core.observations import Shown


class MissionSeen(Record):
    team: Annotated[Array[u8], SEATS, Shown(1, "Who went")]
    sabotages: Annotated[u8, Shown(2, "How many of them sabotaged it")]


class Observation(Record):
    """Seats count clockwise from the observer's own."""

    seated: Annotated[Array[u8], SEATS, Shown(1, "Which seats are taken")]
    spies: Annotated[Array[u8], SEATS, Shown(1, "The spies, if the observer is one")]
    leader: Annotated[Array[u8], SEATS, Shown(1, "The leader, one-hot")]
    team: Annotated[Array[u8], SEATS, Shown(1, "The team so far")]
    approvals: Annotated[Array[u8], SEATS, Shown(1, "Who is known to approve of it")]
    phase: Annotated[Array[u8], len(Phase), Shown(1, "The phase, one-hot")]
    rejections: Annotated[u8, Shown(5, "Teams rejected in a row")]
    missions: Annotated[Array[MissionSeen], MISSIONS]


@rule
def known_spies(state: State, seat: int) -> int:
    return state.spies if has(state.spies, seat) else 0


@rule
def visible_choices(state: State, content: Content, seat: int) -> int:
    """The seats whose pending choices this one can see."""
    if content.open_votes and state.phase == Phase.VOTE:
        return (1 << state.players) - 1
    return 1 << seat if seat >= 0 else 0


@rule
def show(state: State, seat: int, seats: int, out: Array[u8]) -> None:
    for place in range(state.players):
        out[place] = has(seats, (seat + place) % state.players)


@entry
def observe(state: State, content: Content, seat: int, out: Observation) -> None:
    show(state, seat, (1 << state.players) - 1, out.seated)
    show(state, seat, known_spies(state, seat), out.spies)
    show(state, seat, 1 << state.leader, out.leader)
    show(state, seat, state.team, out.team)
    if state.phase == Phase.VOTE:
        show(state, seat, state.choices & visible_choices(state, content, seat), out.approvals)
    out.phase[state.phase], out.rejections = 1, state.rejections
    for number, mission in enumerate(state.missions):
        show(state, seat, mission.team, out.missions[number].team)
        out.missions[number].sabotages = mission.sabotages


@entry
def conceal(state: State, content: Content, seat: int) -> None:
    state.spies = known_spies(state, seat)
    state.choices &= visible_choices(state, content, seat)


@rule
def could_be(state: State, spies: int) -> bool:
    """Whether these spies would account for every sabotage."""
    fits = True
    for mission in state.missions:
        fits &= count_bits(mission.team & spies) >= mission.sabotages
    return fits


@entry
def redeal(state: State, content: Content, seat: int) -> None:
    while not state.spies:
        spies = draw_spies(state, content)
        state.spies = spies if could_be(state, spies) and not has(spies, seat) else 0
    if state.phase != Phase.PICK:
        able = (1 << state.players) - 1 if state.phase == Phase.VOTE else state.team & state.spies
        hidden = able & ~state.waiting & ~visible_choices(state, content, seat)
        state.choices |= hidden & below(state.dice, DEAL, 1 << state.players)
