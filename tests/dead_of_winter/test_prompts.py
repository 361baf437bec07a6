import re

import pytest

from tests.tables import game_at
from turncoat.adapters.text import prompt
from turncoat.agents.language.prompts import past
from turncoat.dead_of_winter.events import Saw
from turncoat.evaluation import resolve

TABLES = pytest.mark.parametrize("table", ["winter", "winter-3-rulebook"])


@TABLES
def test_the_rules_give_each_items_symbol_and_each_decks_cards(table):
    game = game_at(table)
    rules, words = game.narrator.rules(), game.narrator.words
    assert "- padlock:" in rules.partition("the symbol tool:")[2].partition("With the symbol")[0]
    assert all(re.search(rf"^- {name}[: ]", rules, re.M) for name in words.items.values())
    dealt = game.new(0).record
    for place, line in enumerate(rules.partition("The decks at the start:\n")[2].splitlines()):
        if place:
            assert line.startswith(f"- {words.places[place].capitalize()}:")
            assert sum(map(int, re.findall(r"\d+", line))) == dealt.decks[place].count


def test_a_card_in_the_hand_shows_its_symbol():
    state = game_at("winter").new(0)
    while not state.record.round:
        state.step(state.legal_actions()[0])
    state = state.edited(hands={0: ["padlock", "food-2"]})
    told = prompt(state.view(0), rules=False)
    assert "padlock (police station) [tool]" in told and "[food, worth 2]" in told


@TABLES
def test_the_history_leaves_out_only_dice_and_what_the_next_line_says(table):
    game = game_at(table)
    resolve("veteran", game).play_alone(state := game.new(0), 0xFF)
    view = state.view(0)
    lines = list(filter(None, past(view)))
    told, left_out = " ".join(lines), set()
    for event, sentence in zip(view.all_events, view.history, strict=True):
        before, found, rest = told.partition(sentence)
        if found and len(before) < 200:
            told = rest
        else:
            left_out.add(event.kind)
    assert left_out <= {Saw.ROLLED, Saw.SPENT_DIE, Saw.HELD_DIE, Saw.EXPOSED, Saw.PLAYED}
    assert len(lines) < 0.7 * len(view.history)
    rolls = [event.a for event in view.all_events if event.kind == Saw.ROLLED]
    dice = " ".join(re.sub(r"player \d", "", line) for line in lines if line.startswith("Action"))
    assert list(map(int, re.findall(r"\d", dice))) == rolls
