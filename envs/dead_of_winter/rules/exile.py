"""W20: exile."""

from turncoat.compiler.language import count_bits, lowest_bit, nth_bit, rule
from turncoat.core.dice import below
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.content import EXILE_GOALS, Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import (
    change_morale,
    end_game,
    members,
    open_places,
    survivors_of,
    tally,
)
from turncoat.dead_of_winter.rules.goals import own_goals
from turncoat.dead_of_winter.rules.steps import push, schedule
from turncoat.dead_of_winter.rules.survivors import die, leave_game, travel
from turncoat.dead_of_winter.rules.talk import open_vote
from turncoat.dead_of_winter.state import NONE, Do, Ending, Purpose, State, Step, Stream
from turncoat.dead_of_winter.vocabulary import COLONY, MAX_MORALE


@rule
def accusable(state: State, content: Content, seat: int) -> int:
    """Once a turn, a player may call a vote on another. W32: not in a cooperative game."""
    silenced = state.seats[seat].exiled and not content.profile.exiles_call_votes
    if content.cooperative or state.turn.called_vote or silenced:
        return 0
    return members(state) & ~(1 << seat)


@rule
def call_vote(state: State, content: Content, log: Log, seat: int, accused: int) -> None:
    conduct = state.seats[seat].conduct
    conduct.accusations[accused] = tally(conduct.accusations[accused], 1)
    state.turn.called_vote, state.accused = True, accused
    emit(log, Saw.ACCUSED, seat, accused)
    open_vote(state, content)


@rule
def takes_exile_objective(state: State, content: Content, seat: int) -> bool:
    player = state.seats[seat]
    draws = player.revealed or (player.exiled and content.profile.betrayer_draws_exile_objective)
    return draws and not content.objectives[state.objective].exiles_leave


@rule
def draw_exile_objective(state: State, content: Content, seat: int) -> None:
    left = (1 << content.exile_count) - 1
    for other in range(state.players):
        held = state.seats[other].secrets.exile_objective
        if held:
            left &= ~(1 << (held - EXILE_GOALS))
    card = nth_bit(left, below(state.dice, Stream.ROLES, count_bits(left)))
    state.seats[seat].secrets.exile_objective = EXILE_GOALS + card


@rule
def count_exiles(state: State, betrayers: bool) -> int:
    """How many betrayers, or how many others, are in exile."""
    found = 0
    for seat in range(state.players):
        if state.seats[seat].exiled and state.seats[seat].secrets.betrayer == betrayers:
            found += 1
    return found


@rule
def exile(state: State, content: Content, log: Log, seat: int) -> None:
    """A loyal exile must show their objective, so everyone learns whether this was the betrayer."""
    player = state.seats[seat]
    secrets = player.secrets
    player.exiled = True
    player.revealed = content.profile.betrayer_revealed or not secrets.betrayer
    emit(log, Saw.EXILED, seat, 1 if secrets.betrayer else 0)
    if player.revealed:
        emit(log, Saw.REVEALED, seat, secrets.objective)
    if takes_exile_objective(state, content, seat):
        draw_exile_objective(state, content, seat)
        emit(log, Saw.SECRET_OBJECTIVE, seat, own_goals(state, seat)[0], 0, 0, 0, 1 << seat)
    while content.objectives[state.objective].exiles_leave and player.party:
        emit(log, Saw.RETIRED, seat, lowest_bit(player.party))
        leave_game(state, content, lowest_bit(player.party))
    schedule(state, Do.BANISH, seat)
    end_by_exiles(state, content, log)


@rule
def end_by_exiles(state: State, content: Content, log: Log) -> None:
    """W30."""
    profile, loyal = content.profile, count_exiles(state, False)
    if loyal >= 2 and (profile.two_wrong_exiles_end_morale or not profile.any_two_exiles_end):
        change_morale(state, log, -MAX_MORALE)
        state.ending = Ending.TWO_EXILES
    elif profile.any_two_exiles_end and loyal + count_exiles(state, True) >= 2:
        end_game(state, Ending.TWO_EXILES)


@rule
def banish_next(state: State, content: Content, log: Log, seat: int) -> None:
    """An exile's survivors leave the colony one by one. With no room, one swaps places or dies."""
    inside = state.seats[seat].party & state.present[COLONY]
    if inside:
        schedule(state, Do.BANISH, seat)
        places = open_places(state, content, seat)
        outside = survivors_of(state, members(state)) & ~state.present[COLONY]
        if places:
            push(state, Do.REFUGE, seat, places, lowest_bit(inside))
        elif outside and content.profile.exiles_swap_places:
            push(state, Do.PASSED, seat, outside, lowest_bit(inside)).purpose = Purpose.SWAP
        else:
            die(state, content, log, lowest_bit(inside))


@rule
def swap_places(state: State, content: Content, log: Log, step: Step, other: int) -> None:
    """A colony member's survivor comes home unharmed, and the exile's takes its place."""
    place = state.survivors[other].place
    travel(state, content, log, other, COLONY, True)
    travel(state, content, log, step.who, place, False)


@rule
def close_exile_vote(state: State, content: Content, log: Log, carried: bool) -> None:
    accused, state.accused = state.accused, NONE
    if carried:
        exile(state, content, log, accused)
    else:
        emit(log, Saw.SPARED, accused)
