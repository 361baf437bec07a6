"""What is worth knowing of each answer to a question, for one who cannot see the whole table."""

from turncoat.dead_of_winter.actions import Act, split
from turncoat.dead_of_winter.content import SURVIVOR_POWERS
from turncoat.dead_of_winter.rules.board import entrances_of, total
from turncoat.dead_of_winter.rules.crisis import worth
from turncoat.dead_of_winter.rules.steps import top
from turncoat.dead_of_winter.state import Do, State
from turncoat.dead_of_winter.text.narration import counted
from turncoat.dead_of_winter.text.wording import Wording


def answer_note(view: State, words: Wording, action: int) -> str:
    kind, (act, number), me = top(view).kind, split(action), view.seats[view.seat]
    if kind == Do.DRAFT:
        return words.power(SURVIVOR_POWERS + me.secrets.offered[number])
    if act == Act.ITEM and kind == Do.CONTRIBUTE:
        held = [*list(me.hand.cards)[: me.hand.count], *(gear.card for gear in view.gear)]
        card = next(card for card in held if words.content.cards[card].item == number)
        added = worth(view, words.content, card)
        return f"helps by {added}" if added > 0 else f"harms by {-added}"
    if act == Act.ITEM:
        return words.power(number)
    if act == Act.PLACE:
        return counted(total(view.zombies, entrances_of(1 << number)), "zombie")
    if act == Act.ENTRANCE:
        free = words.content.entrance_spaces[number] - view.zombies[number]
        free -= view.barricades[number]
        return f"{counted(view.zombies[number], 'zombie')}, {free} free"
    return ""
