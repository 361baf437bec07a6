import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.tables import game_at
from turncoat.adapters.text import TextAgent, moves, parse
from turncoat.agents.language.endpoint import CUT_OFF
from turncoat.agents.language.prompts import INSTRUCTION, SEVERAL, SPEAKING, forms_of
from turncoat.agents.language.replies import read_chances, read_choice
from turncoat.errors import InputError

REAL = json.loads(Path(__file__).with_name("smollm2_replies.json").read_text("utf-8"))
MOVES = {
    7: ("move_to_7", "Move to C3 (forest)"),
    8: ("move_to_8", "Move to C4 (forest, beside site 2)"),
    20: ("rest", "Rest"),
    21: ("adventure", "Go on an adventure"),
    30: ("boost_1", "Spend 1 and roll 4 dice"),
}
VIEW = SimpleNamespace(
    seat=0,
    record=None,
    text="Player 0, the Prince.\n  Move 3, combat 3, explore 1.",
    legal_actions=list(MOVES),
    game=SimpleNamespace(
        action_names={action: name for action, (name, _) in MOVES.items()},
        narrator=SimpleNamespace(action=lambda record, action: MOVES[action][1]),
    ),
)


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("2", 8),
        (" [2]. ", 8),
        ("Move 2", 8),
        ("Move: 3", 20),
        ("**Move:** `3`", 20),
        ("Move:\n3", 20),
        ("Move: 3 because I am hurt.\nGood luck!", 20),
        ("Move: 1 is tempting, with 4 dice.\r\nFinal answer: 4", 21),
        ('```json\n{"reason": "2 is bad", "action": 5}\n```', 30),
        ("<think>Move: 1</think>rest", 20),
        ("5. Spend 1 and roll 4 dice", 30),
        ("spend 1 and roll 4 dice", 30),
        ("Move: Move to C3 (forest)", 7),
        ("MOVE_TO_8", 8),
        ("I choose 4", 21),
        ("My answer is 4.", 21),
        ("Move: 3\nThis move is safe.", 20),
        ("Move: 3\n\nI am hurt.\n\nMove: ", 20),
        ("1. Move to C3 (forest)\n2. Move to C4\n3. Rest\n\nMove: 4", 21),
        ("1. I am hurt.\n2. The Town is near.\n3. Move: 3", 20),
        ("Move: 2\nThis move is 1 step closer to the site.", 8),
        ("Move: 2\nThe other action: 3 steps away.", 8),
        ("Move: 2\nIf I choose 3, the dragon wakes.", 8),
        ("Move: 2 (it is 1 step closer)", 8),
        ('{"move": 2, "reason": "the other action is 3 steps away"}', 8),
        ('{"move": "Rest", "reason": "At first, move: 4. Then not."}\nGood luck!', 20),
        ('{"move": 2, "reason": "the other action is 3 st', 8),
        ("Move: \\boxed{2}", 8),
        ("So the answer is $\\boxed{2}$.", 8),
        ("<answer>2</answer>", 8),
        ("<answer>\nMove: 2\n</answer>", 8),
        ("I think... Move: 1", 7),
        ("I will go with Move: 1", 7),
        ("I am hurt.\nRest", 20),
        ("3\nI am hurt.", 20),
        ("Move: Move to C4", 8),
        ("Move: 3\nSay: Move: 4", 20),
    ],
)
def test_replies_are_read_forgivingly(reply, action):
    assert parse(reply, VIEW) == action


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "0",
        "-1",
        "7",
        "1.5",
        "1 or 2",
        "forest",
        "Move to C5 (forest)",
        "rest, or go on an adventure",
        "I do not want to rest",
        "Rest is good.\nMove: 9",
        "Move: 3\nNo, my answer is 9",
        "3 heroes are left, so I need to think about",
        "I should avoid Go on an adventure",
        "I should avoid:\nGo on an adventure",
        "Two are bad.\n- Rest",
        "Move: anything but Go on an adventure",
        "Move: not 2",
        "Move: 2\nIf that fails, move: 3",
        "Move: 2\nOn reflection, I choose 3.",
        "Move: 2 is a mistake",
        "Move: 2?",
        "Move: 2, or 3",
        "Move: 2, no wait, 3",
        "Move: 2-3",
        f"Move: 1{CUT_OFF}",
        "Move: 1 and roll 4 dice",
        "Move: rest?",
        "I will not make this move: 3",
        "What if I choose 3",
        "I think I will rest now.",
        "go on an adventur",
        '{"move": null, "reason": "3"}',
        '{"move": [2, 3]}',
        "2\n3",
        '{"' * 100_000,
        "* " * 100_000,
        SEVERAL + SPEAKING,
        "Move: 1. Rest",
        "I choose move 2 rather than rest",
        "<think>Move: 1 would be",
        "Player 0, the Prince.\n  Move 3, combat 3, expl",
        "1. Move to C3 (forest)\n2. Move to C4 (forest, beside site 2)\n3",
        "Move 1: a forest.\nMove 2: another forest.",
        INSTRUCTION,
        "9" * 5000,
        None,
    ],
    ids=lambda reply: repr(reply)[:30],
)
def test_a_reply_that_names_no_single_move_is_never_guessed_at(reply):
    with pytest.raises(InputError):
        parse(reply, VIEW)


@pytest.mark.parametrize(
    ("menu", "reply", "number"),
    [(asked["menu"], *case) for asked in REAL["questions"] for case in asked["replies"]],
    ids=lambda value: repr(value)[:20],
)
def test_a_real_models_reply_is_read_as_the_move_that_it_names_or_asked_again(menu, reply, number):
    try:
        read = read_choice(reply, list(map(forms_of, menu))).places[0] + 1
    except InputError:
        read = None
    assert read == number or (read is None and not reply.startswith("Move:"))


def test_a_model_that_writes_move_and_a_number_means_the_menus():
    """Dead of Winter has an action named `move 1`, which no prompt shows."""
    state = game_at("winter").new(0)
    while "move 1" not in [state.game.action_names[a] for a in state.legal_actions()]:
        state.step(state.legal_actions()[0])
    view = state.view()
    assert (
        TextAgent(lambda _: "move 1").act(view) == parse("Move 1", view) == next(iter(moves(view)))
    )


@pytest.mark.parametrize(
    "reply",
    ['Say: "Trust me."\nMove: 3', "Move: 3\n**Say:** Trust me.", '{"move": 3, "say": "Trust me."}'],
)
def test_a_line_for_the_table_goes_with_the_move(reply):
    move = parse(f"<think>\nSay: I am the betrayer.</think>{reply}", VIEW)
    assert (move, move.say) == (20, "Trust me.")


@pytest.mark.parametrize("reply", ["Move: 4, 2", "Move: 2 and 4.", '{"move": [2, 4]}'])
def test_several_moves_are_read_where_they_were_asked_for(reply):
    menu = [forms_of(words) for _, words in MOVES.values()]
    assert read_choice(reply, menu, several=True).places == [1, 3]


@pytest.mark.parametrize(
    "reply",
    [
        "Player 1: 30%\nPlayer 2: 5 %",
        "At first, player 1: 90%.\n- **Player 1:** 30% (gave a bad card)\n- **Player 2**: 0.05",
        "Player 1: 30%, Player 2: 5%.",
        '{"player 1": 0.3, "player 2": 0.05}',
    ],
)
def test_chances_are_read_by_seat(reply):
    assert read_chances(reply, [1, 2]) == {1: 0.3, 2: 0.05}


@pytest.mark.parametrize(
    "line", ["", "Player 2: 30", "Player 2: 130%", "Player 2: 1 card was bad", "Player 2: 10-20%"]
)
def test_a_missing_or_doubtful_chance_is_unread(line):
    with pytest.raises(InputError, match="Player 2"):
        read_chances(f"Player 1: 30%\n{line}", [1, 2])
