"""Claims and suspicions: on a player's own turn, and in the speeches before a vote to exile."""

from turncoat.compiler.language import rule
from turncoat.core.events import Log, emit
from turncoat.dead_of_winter.actions import Act
from turncoat.dead_of_winter.content import Content
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.board import clockwise, members, next_among
from turncoat.dead_of_winter.rules.crisis import claim, possible_claims
from turncoat.dead_of_winter.rules.steps import push, top
from turncoat.dead_of_winter.rules.votes import ask_next_voter
from turncoat.dead_of_winter.state import NONE, Do, State


@rule
def nameable(state: State, content: Content, seat: int) -> int:
    """Whom a player may name as their suspect, once a turn or speech. Their own seat withdraws."""
    spent = top(state).extra > 0 if top(state).kind == Do.SPEAK else state.turn.named_suspect
    if content.cooperative or not content.talk or spent:
        return 0
    named = state.seats[seat].conduct.suspect
    if named == NONE:
        return members(state) & ~(1 << seat)
    return (members(state) | (1 << seat)) & ~(1 << named)


@rule
def has_more_to_say(state: State, content: Content, seat: int) -> bool:
    return nameable(state, content, seat) | possible_claims(state, content, seat) != 0


@rule
def name_suspect(state: State, log: Log, seat: int, named: int) -> None:
    if top(state).kind == Do.SPEAK:
        top(state).extra = 1
    else:
        state.turn.named_suspect = True
    state.seats[seat].conduct.suspect = NONE if named == seat else named
    emit(log, Saw.SUSPECTS, seat, state.seats[seat].conduct.suspect)


@rule
def say(state: State, content: Content, log: Log, seat: int, action: int) -> None:
    """Make a claim, or name a suspect. The turn or the speech goes on."""
    if action < Act.SUSPECT:
        claim(state, content, log, seat, action - Act.CLAIM)
    else:
        name_suspect(state, log, seat, clockwise(state, seat, action - Act.SUSPECT))


@rule
def ask_speaker(state: State, seat: int) -> None:
    push(state, Do.SPEAK, seat, 0, NONE).optional = True


@rule
def open_vote(state: State, content: Content) -> None:
    """W20: the accused may speak before the ballots, and then each other player."""
    if content.talk and content.profile.speeches_before_votes:
        ask_speaker(state, state.accused)
    else:
        ask_next_voter(state)


@rule
def end_speech(state: State, content: Content, seat: int) -> None:
    """An exile speaks too, unless exile took it out of the game."""
    gone = content.objectives[state.objective].exiles_leave
    speakers = members(state) if gone else (1 << state.players) - 1
    speaker = next_among(state, speakers, clockwise(state, seat, 1))
    if speaker == state.accused:
        ask_next_voter(state)
    else:
        ask_speaker(state, speaker)
