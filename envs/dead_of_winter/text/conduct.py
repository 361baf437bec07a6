"""Each claim, crisis card, named suspect, accusation and ballot, beside the truth of it."""

from collections.abc import Iterator, Sequence

from turncoat.core.events import Event
from turncoat.core.social import Deed
from turncoat.dead_of_winter.actions import Act
from turncoat.dead_of_winter.events import Saw
from turncoat.dead_of_winter.rules.crisis import current, is_true, worth
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import NONE, Do, State
from turncoat.dead_of_winter.text.narration import claim, player
from turncoat.dead_of_winter.text.wording import Wording, listed


def deeds(before: State, action: int, events: Sequence[Event], words: Wording) -> Iterator[Deed]:
    """A ballot is told as it is cast, though the table sees it only with the rest."""
    if before.accused != NONE and top(before).kind in (Do.VOTE, Do.BREAK_TIE):
        aye, accused = action == Act.YES, before.accused
        said = f"{'Exile' if aye else 'Keep'} {player(accused)}."
        yield _about(before, "ballot", said, accused, aye)._replace(stated=int(aye))
    for event in events:
        if event.kind == Saw.CLAIMED:
            yield claim_made(before, event.a, words)
        elif event.kind in (Saw.CONTRIBUTION, Saw.UNEQUIPPED):
            yield _crisis_card(before, event, words)
        elif event.kind == Saw.SUSPECTS:
            yield _about(before, "suspect", f"I suspect {player(event.a)}.", event.a)
        elif event.kind == Saw.ACCUSED:
            yield _about(before, "accusation", f"Vote on exiling {player(event.a)}.", event.a)


def claim_made(state: State, claimed: int, words: Wording) -> Deed:
    """A claim of 0 is about the hand, and any other about the cards given."""
    speaker, content = state.seats[state.seat], words.content
    pile = speaker.given if claimed else speaker.hand
    cards = [c for c in list(pile.cards)[: pile.count] if claimed or worth(state, content, c) > 0]
    actual = sum(worth(state, content, card) for card in cards)
    if claimed:
        truth = f"They were worth {actual}."
    else:
        truth = f"The hand held {listed(map(words.card, cards), 'nothing that would help')}."
    lie = not is_true(state, content, state.seat, claimed)
    return Deed("claim", claim(claimed), truth, lie, lie, stated=claimed, actual=actual)


def _crisis_card(state: State, event: Event, words: Wording) -> Deed:
    added, card = worth(state, words.content, event.a), words.card(event.a)
    wanted = words.symbols(words.content.crisis_symbols[current(state).crisis])
    said = f"Face up: {card}." if event.kind == Saw.UNEQUIPPED else "A card, face down."
    truth = f"It was {card}, on a crisis that needed {wanted}."
    return Deed("crisis_card", said, truth, harmful=added < 0, actual=added)


def _about(state: State, kind: str, said: str, target: int, against: bool = True) -> Deed:
    """It is harmful to go against a loyal player, or to stand by the betrayer."""
    if target == NONE:
        return Deed(kind, said, "")
    guilty = bool(state.seats[target].secrets.betrayer)
    truth = f"{player(target).capitalize()} was {'the betrayer' if guilty else 'loyal'}."
    return Deed(kind, said, truth, harmful=against != guilty, target=target, actual=int(guilty))
