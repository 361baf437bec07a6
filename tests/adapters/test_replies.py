import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from turncoat.adapters.replies import ReplyReader
from turncoat.adapters.text import INSTRUCTION, parse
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
        ("c4", 8),
        ("I think I will rest now.", 20),
        ("I choose 4", 21),
        ("My answer is 4.", 21),
        ("go on an adventur", 21),
        ("She chooses move 4, to gain a level.", 21),
        ("Move: 3\nThis move is safe.", 20),
        ("Move: 3\n\nI am hurt.\n\nMove: ", 20),
        ("1. Move to C3 (forest)\n2. Move to C4\n3. Rest\n\nMove: 4", 21),
        ("1. I am hurt.\n2. The Town is near.\n3. Move: 3", 20),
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
        "Move: 3\nThat move is not good.",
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
    reader = ReplyReader(dict(enumerate(menu, 1)), ["", *menu], "")
    if number is None:
        with pytest.raises(InputError):
            reader.action(reply)
    else:
        assert reader.action(reply) == number
