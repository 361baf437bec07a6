"""What a player decides beside a delegate: crisis cards, talk and exile, in few questions."""

from collections.abc import Iterator, Sequence

from turncoat.core.social import Choice, Topic
from turncoat.dead_of_winter.actions import Act, split
from turncoat.dead_of_winter.rules.board import relative
from turncoat.dead_of_winter.rules.crisis import contributable_gear, worth
from turncoat.dead_of_winter.rules.exile import accusable
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import NONE, Do, State
from turncoat.dead_of_winter.text.narration import player
from turncoat.dead_of_winter.text.prompts import meaning, question
from turncoat.dead_of_winter.text.wording import Wording


def topics(view: State, legal: Sequence[int], words: Wording) -> list[Topic]:
    """On a turn, cards are asked for when the delegate would give some, and talk comes last."""
    kind = Do(top(view).kind)
    if kind == Do.TURN:
        cards = list(_cards(view, words)) if Act.CONTRIBUTE in legal else []
        return [
            Topic(
                "cards",
                "Which cards do you put on the crisis this turn?",
                [Choice("Put no card on the crisis"), *cards],
                (Act.CONTRIBUTE, Act.PASS),
            ),
            Topic(
                "talk",
                "Your turn is ending. What do you tell the table, and do you call a vote?",
                [Choice("None of these"), *_talk(view, legal, words)],
                (Act.PASS,),
            ),
        ]
    if kind == Do.SPEAK:
        choices = [Choice("None of these"), *_talk(view, legal, words)]
        return [Topic("speech", question(view, words), choices, (Act.PASS,))]
    if view.accused == NONE:
        return []
    ballots = [Choice(meaning(view, words, action), ((action,),), "ballot") for action in legal]
    return [Topic(kind.name, question(view, words), ballots, legal)]


def _cards(view: State, words: Wording) -> Iterator[Choice]:
    """Of several cards of one item, the rules take those of the hand first, in its order."""
    hand, content = view.seats[view.seat].hand, words.content
    by_item: dict[int, list[int]] = {}
    for card in list(hand.cards)[: hand.count]:
        by_item.setdefault(content.cards[card].item, []).append(card)
    named = {item: list(map(words.card, cards)) for item, cards in by_item.items()}
    spare = contributable_gear(view, content, view.seat)
    for gear in list(view.gear)[: view.gear_count]:
        item = content.cards[gear.card].item
        if spare >> item & 1 and view.survivors[gear.bearer].owner == view.seat:
            by_item.setdefault(item, []).append(gear.card)
            named.setdefault(item, []).append(f"an equipped {words.items[item]} (face up)")
    for item, cards in by_item.items():
        for count in range(1, len(cards) + 1):
            total = sum(worth(view, content, card) for card in cards[:count])
            effect = f"helps by {total}" if total > 0 else f"harms by {-total}"
            text = f"Put {' and '.join(named[item][:count])} on the crisis [{effect}]"
            yield Choice(text, ((Act.CONTRIBUTE, Act.ITEM + item),) * count, words.items[item])


def _talk(view: State, legal: Sequence[int], words: Wording) -> Iterator[Choice]:
    for action in legal:
        if (act := split(action)[0]) in (Act.CLAIM, Act.SUSPECT):
            yield Choice(meaning(view, words, action), ((action,),), act.name)
    accused = accusable(view, words.content, view.seat) if Act.CALL_VOTE in legal else 0
    for seat in range(view.players):
        if accused >> seat & 1:
            move = Act.CALL_VOTE, Act.PLAYER + relative(view, view.seat, seat)
            yield Choice(f"Call a vote to exile {player(seat)}", (move,), "vote")
