"""What each observer remembers of the cards in others' hands and in shuffled decks.

A sighting says that a card is surely there. It turns negative, or doubtful, when the card may have
gone unseen: from a hand onto the crisis, or from a deck into a hand. Memory can only forget.
"""

from turncoat.compiler.language import clear, rule
from turncoat.dead_of_winter.rules.board import has
from turncoat.dead_of_winter.state import MAX_SIGHTINGS, OBSERVERS, Sightings, State


@rule
def remember(sightings: Sightings, card: int) -> None:
    for index in range(MAX_SIGHTINGS):
        if sightings.cards[index] == 0:
            sightings.cards[index] = card
            return


@rule
def forget(sightings: Sightings, card: int) -> bool:
    """Drop one sighting, and say whether there was one."""
    for index in range(MAX_SIGHTINGS):
        if sightings.cards[index] == 0:
            break
        if sightings.cards[index] == card:
            for later in range(index + 1, MAX_SIGHTINGS):
                sightings.cards[later - 1] = sightings.cards[later]
            sightings.cards[MAX_SIGHTINGS - 1] = 0
            return True
    return False


@rule
def forget_either(sightings: Sightings, card: int) -> None:
    """Drop a sure sighting of a card, or else a doubtful one."""
    if not forget(sightings, card):
        forget(sightings, -card)


@rule
def set_doubt(sightings: Sightings, doubtful: bool) -> None:
    for index in range(MAX_SIGHTINGS):
        card = abs(sightings.cards[index])
        sightings.cards[index] = -card if doubtful else card


@rule
def saw_enter(state: State, holder: int, card: int, observers: int) -> None:
    for observer in range(OBSERVERS):
        if has(observers, observer) and observer != holder:
            remember(state.knowledge[observer].hands[holder], card)


@rule
def saw_leave(state: State, holder: int, card: int, observers: int) -> None:
    """A card leaves a hand. Those who do not see which can be sure of none that is left."""
    for observer in range(OBSERVERS):
        if has(observers, observer):
            forget_either(state.knowledge[observer].hands[holder], card)
        else:
            clear(state.knowledge[observer].hands[holder])


@rule
def saw_held(state: State, holder: int, card: int, observers: int) -> None:
    """A card is shown and put back. It may be one that was seen before."""
    for observer in range(OBSERVERS):
        if has(observers, observer):
            forget_either(state.knowledge[observer].hands[holder], card)
    saw_enter(state, holder, card, observers)
