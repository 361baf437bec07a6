"""The rules. A leader picks a team, all vote on it, and its members play in secret."""

from resistance.state import NEEDED, Act, Content, Phase, Saw, State
from turncoat.compiler.language import count_bits, entry, lowest_bit, rule
from turncoat.core.dice import below
from turncoat.core.engine import Mask, Role
from turncoat.core.events import Log, emit

DEAL = 0
"""The dice's stream for this kind of chance."""


@rule
def has(seats: int, seat: int) -> bool:
    return seat >= 0 and seats >> seat & 1 == 1


@rule
def failures(state: State) -> int:
    count = 0
    for mission in state.missions:
        count += mission.sabotages > 0
    return count


@rule
def draw_spies(state: State, content: Content) -> int:
    spies = 0
    while count_bits(spies) < content.spies:
        spies |= 1 << below(state.dice, DEAL, state.players)
    return spies


@rule
def next_leader(state: State) -> None:
    state.seat = state.leader = (state.leader + 1) % state.players
    state.phase, state.team = Phase.PICK, 0
    state.turns += 1


@rule
def ask(state: State, phase: int, seats: int) -> None:
    state.phase, state.waiting, state.seat = phase, seats, lowest_bit(seats)


@entry
def reset(state: State, content: Content, log: Log) -> None:
    state.spies = draw_spies(state, content)
    for seat in range(state.players):
        if has(state.spies, seat):
            emit(log, Saw.SPY, seat, seen_by=state.spies)
    state.leader = below(state.dice, DEAL, state.players)
    next_leader(state)


@entry
def write_mask(state: State, content: Content, mask: Mask) -> None:
    if state.phase == Phase.PICK:
        for place in range(state.players):
            mask[Act.PICK + place] = not has(state.team, (state.seat + place) % state.players)
    elif state.phase == Phase.VOTE:
        mask[Act.APPROVE] = mask[Act.REJECT] = 1
    else:
        # A loyal member is asked too, or the order of decisions would show who is not.
        mask[Act.SUPPORT], mask[Act.SABOTAGE] = 1, has(state.spies, state.seat)


@rule
def pick(state: State, content: Content, log: Log, seat: int) -> None:
    state.team |= 1 << seat
    emit(log, Saw.PICKED, state.seat, seat)
    if count_bits(state.team) == content.team_sizes[state.played]:
        ask(state, Phase.VOTE, (1 << state.players) - 1)


@rule
def count_votes(state: State, content: Content, log: Log, approvals: int) -> None:
    for seat in range(0 if content.open_votes else state.players):
        emit(log, Saw.VOTED, seat, has(approvals, seat))
    if 2 * count_bits(approvals) > state.players:
        state.rejections = 0
        ask(state, Phase.MISSION, state.team)
    else:
        state.rejections += 1
        state.done = state.rejections == content.rejections
        next_leader(state)


@rule
def end_mission(state: State, log: Log, sabotages: int) -> None:
    mission = state.missions[state.played]
    mission.team, mission.sabotages = state.team, sabotages
    state.played += 1
    emit(log, Saw.RETURNED, a=state.played, b=sabotages)
    state.done = max(failures(state), state.played - failures(state)) == NEEDED
    next_leader(state)


@entry
def apply(state: State, content: Content, log: Log, action: int) -> None:
    seat = state.seat
    if state.phase == Phase.PICK:
        pick(state, content, log, (seat + action - Act.PICK) % state.players)
        return
    chosen = action in (Act.APPROVE, Act.SABOTAGE)
    state.choices |= chosen << seat
    state.waiting ^= 1 << seat
    if state.phase == Phase.MISSION:
        emit(log, Saw.PLAYED, seat, chosen, seen_by=1 << seat)
    elif content.open_votes:
        emit(log, Saw.VOTED, seat, chosen)
    if state.waiting:
        state.seat = lowest_bit(state.waiting)
        return
    choices, state.choices = state.choices, 0
    if state.phase == Phase.VOTE:
        count_votes(state, content, log, choices)
    else:
        end_mission(state, log, count_bits(choices))


@entry
def role(state: State, content: Content, seat: int) -> int:
    return Role.TRAITOR if has(state.spies, seat) else Role.LOYAL


@entry
def reward(state: State, content: Content, seat: int) -> float:
    loyal_win = state.played - failures(state) == NEEDED
    return 1.0 if loyal_win != has(state.spies, seat) else 0.0
