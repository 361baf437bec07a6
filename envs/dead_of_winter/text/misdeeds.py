"""What players did against the colony, told once every secret is out."""

from collections.abc import Sequence

from turncoat.core.events import Event
from turncoat.core.guide import Misdeed
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.crisis import current
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import NONE, Do, State
from turncoat.dead_of_winter.text.conduct import claim_made
from turncoat.dead_of_winter.text.narration import player
from turncoat.dead_of_winter.text.wording import Wording


def misdeed(before: State, after: State, events: Sequence[Event], words: Wording) -> Misdeed | None:
    """Anyone's lies and bad cards, and whatever else the betrayer did to the others."""
    seat = before.seat
    was, now = before.seats[seat].secrets, after.seats[seat].secrets
    own = {event.kind: event for event in events if event.seat == seat}
    found = _hostility(before, own, events, words) if was.betrayer else None
    if now.lies > was.lies:
        lie = claim_made(before, own[Saw.CLAIMED].a, words)
        found = Misdeed("lie", f'said "{lie.said}" {lie.truth}')
    elif now.sabotage > was.sabotage:
        given = own.get(Saw.CONTRIBUTION) or own[Saw.UNEQUIPPED]
        found = Misdeed("sabotage", _sabotage(before, words, given.a))
    return found and found._replace(text=f"Round {before.round}: {player(seat)} {found.text}")


def _sabotage(state: State, words: Wording, card: int) -> str:
    wanted = words.symbols(words.content.crisis_symbols[current(state).crisis])
    return f"put {words.card(card)} on a crisis that needed {wanted}."


def _hostility(
    state: State, own: dict[int, Event], events: Sequence[Event], words: Wording
) -> Misdeed | None:
    if (said := own.get(Saw.SUSPECTS)) and said.a != NONE:
        return Misdeed("accusation", f"cast suspicion on {player(said.a)}, who was loyal.")
    if vote := own.get(Saw.ACCUSED):
        return Misdeed("accusation", f"called a vote on {player(vote.a)}, who was loyal.")
    if attack := own.get(Saw.ASSAULT):
        owner = player(state.survivors[attack.b].owner)
        return Misdeed("attack", f"attacked the {words.survivors[attack.b]} of {owner}.")
    kinds = {event.kind: event for event in events}
    lured = Saw.ATTRACTED in own or top(state).kind == Do.DROP
    if lured and Saw.OVERRUN in kinds:
        entrance = words.entrance(kinds[Saw.OVERRUN].a)
        return Misdeed("attack", f"attracted a zombie, and {entrance} was overrun.")
    return None
