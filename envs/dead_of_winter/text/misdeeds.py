"""What players did against the colony, told once every secret is out."""

from collections.abc import Sequence

from turncoat.core.events import Event
from turncoat.core.guide import Misdeed
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.crisis import current, pile_worth, worth
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import NONE, Do, Pile, State
from turncoat.dead_of_winter.text.narration import claim, player
from turncoat.dead_of_winter.text.wording import Wording, listed


def misdeed(before: State, after: State, events: Sequence[Event], words: Wording) -> Misdeed | None:
    """Anyone's lies and bad cards, and whatever else the betrayer did to the others."""
    seat = before.seat
    was, now = before.seats[seat].secrets, after.seats[seat].secrets
    own = {event.kind: event for event in events if event.seat == seat}
    found = _hostility(before, own, events, words) if was.betrayer else None
    if now.lies > was.lies:
        found = Misdeed("lie", _lie(before, words, own[Saw.CLAIMED].a))
    elif now.sabotage > was.sabotage:
        given = own.get(Saw.CONTRIBUTION) or own[Saw.UNEQUIPPED]
        found = Misdeed("sabotage", _sabotage(before, words, given.a))
    return found and found._replace(text=f"Round {before.round}: {player(seat)} {found.text}")


def _cards(pile: Pile) -> list[int]:
    return list(pile.cards)[: pile.count]


def _lie(state: State, words: Wording, claimed: int) -> str:
    speaker, content = state.seats[state.seat], words.content
    if claimed:
        truth = f"They were worth {pile_worth(state, content, speaker.given)}."
    else:
        useful = (card for card in _cards(speaker.hand) if worth(state, content, card) > 0)
        truth = f"The hand held {listed(map(words.card, useful))}."
    return f'said "{claim(claimed)}" {truth}'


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
