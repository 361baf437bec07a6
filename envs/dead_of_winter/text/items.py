"""The cards that there are: each item's symbol, worth and use, and what each deck holds."""

from collections import Counter
from collections.abc import Iterable, Iterator

from turncoat.dead_of_winter.content import Card
from turncoat.dead_of_winter.text.wording import Wording, listed
from turncoat.dead_of_winter.vocabulary import COLONY, Symbol, word


def cards_with_symbols(cards: Iterable[int], words: Wording) -> str:
    """As in `2 x padlock (police station) [tool]`."""

    def described(card: int, copies: int) -> str:
        face = words.content.cards[card]
        marks = listed([word(Symbol(face.symbol)), *_worth(face)])
        return f"{f'{copies} x ' * (copies > 1)}{words.card(card)} [{marks}]"

    return listed(described(*pair) for pair in Counter(cards).items())


def glossary(words: Wording) -> Iterator[str]:
    """The items, under their symbols."""
    faces = {card.item: card for card in _cards(words)}
    for symbol in Symbol:
        items = [item for item in sorted(faces) if faces[item].symbol == symbol]
        yield from [f"With the symbol {word(symbol)}:"] * bool(items)
        for item in items:
            marks = listed([*["equipment"] * faces[item].equips, *_worth(faces[item])], "")
            yield f"- {words.items[item]}{f' ({marks})' * bool(marks)}: {words.power(item)}"


def decks(words: Wording) -> Iterator[str]:
    """Each deck as it is at the start, by symbol."""
    for place, name in sorted(words.places.items()):
        held = [card for card in _cards(words) if card.deck == place]
        parts = []
        for symbol in Symbol:
            if alike := [card for card in held if card.symbol == symbol]:
                names = [words.items[card.item] for card in alike]
                which = f" ({listed(names)})" * (names != [word(symbol)] and place != COLONY)
                parts.append(f"{sum(card.copies for card in alike)} {word(symbol)}{which}")
        yield f"- {'Starting cards' if place == COLONY else name.capitalize()}: {listed(parts)}"


def _cards(words: Wording) -> list[Card]:
    return list(words.content.cards)[1 : words.content.card_count + 1]


def _worth(card: Card) -> list[str]:
    return [f"worth {card.worth}"] * (card.worth != 1)
