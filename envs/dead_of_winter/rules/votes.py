"""Simultaneous votes, as a run of sealed decisions."""

from turncoat.compiler.language import rule
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import has, members, next_among, tally
from turncoat.dead_of_winter.rules.steps import NO_OR_YES, push
from turncoat.dead_of_winter.state import NONE, Do, State


@rule
def ask_next_voter(state: State) -> bool:
    """W21: exiles do not vote. Say whether anyone was left to ask."""
    voter = next_among(state, members(state) & ~state.voted, state.turn.seat)
    if voter != NONE:
        push(state, Do.VOTE, voter, NO_OR_YES, NONE)
    return voter != NONE


@rule
def open_ballots(state: State, log: Log) -> int:
    """Show every vote, and give the ayes less the noes."""
    margin = 0
    for seat in range(state.players):
        if has(state.voted, seat):
            player = state.seats[seat]
            aye = player.secrets.ballot
            margin += 1 if aye else -1
            emit(log, Saw.VOTED, seat, 1 if aye else 0)
            if state.accused != NONE:
                votes = player.conduct.votes_against if aye else player.conduct.votes_for
                votes[state.accused] = tally(votes[state.accused], 1)
            player.secrets.ballot = False
    state.voted = 0
    return margin


@rule
def tie_breaker(state: State, content: Content) -> int:
    """W20: the first player, or if that is an exile who may not, the next player in the colony."""
    if content.profile.exiles_break_ties and not content.objectives[state.objective].exiles_leave:
        return state.first_player
    return next_among(state, members(state), state.first_player)


@rule
def cast(state: State, content: Content, log: Log, seat: int, aye: bool) -> int:
    """Cast a vote. Give 1 or 0 if that decides it, or else `NONE`."""
    state.seats[seat].secrets.ballot = aye
    state.voted |= 1 << seat
    if ask_next_voter(state):
        return NONE
    margin = open_ballots(state, log)
    if margin == 0:
        push(state, Do.BREAK_TIE, tie_breaker(state, content), NO_OR_YES, NONE)
        return NONE
    return 1 if margin > 0 else 0
