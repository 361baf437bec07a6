from types import SimpleNamespace

import pytest

from tests.examples import run_example
from tests.tables import both_games, every_table, game_at
from turncoat.adapters.text import TextAgent, moves, parse, prompt
from turncoat.agents.baselines import baseline
from turncoat.errors import InputError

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
        "9" * 5000,
        None,
    ],
    ids=lambda reply: repr(reply)[:30],
)
def test_a_reply_that_names_no_single_move_is_never_guessed_at(reply):
    with pytest.raises(InputError):
        parse(reply, VIEW)


@every_table
def test_every_move_can_be_named_and_the_prompt_holds_nothing_hidden(table):
    game = game_at(table)
    state, agent = game.new(0), baseline(game, "random")
    while not state.done and state.record.decisions < 100:
        view, twin = state.view(), state.resample(state.seat, seed=1)
        for number, (action, words) in enumerate(moves(view).items(), 1):
            for reply in (f"Move: {number}", f"Move: {words}", game.action_names[action]):
                assert parse(reply, view) == action
        assert prompt(view) == prompt(twin.view())
        state.step(agent.act(view))


def test_the_prompt_has_the_rules_history_table_and_moves():
    state = game_at("dorasure").new(0)
    view, history = state.view(), state.history(state.seat)
    for part in (state.game.narrator.rules(), history[-1], view.text, *moves(view).values()):
        assert part in prompt(view, history)
    assert state.game.narrator.rules() not in prompt(view, rules=False)


def test_a_model_is_told_its_mistake_and_then_replaced():
    view, asked = game_at("kuhn").new(0).view(), []

    def model(question):
        asked.append(question)
        return "bet" if len(asked) == 2 else "shrug"

    agent = TextAgent(model)
    assert (agent.act(view), agent.unread) == (1, 1)
    assert "'shrug', but that names no legal move" in asked[1]
    with pytest.raises(InputError, match="no move in 3 tries"):
        agent.act(view)
    assert TextAgent(model, fallback=baseline(view.game, "greedy")).act(view) == 1


@both_games
def test_the_example_plays_a_whole_game(name, capsys):
    example = run_example("language_model.py")
    example["play"](example["stand_in"], name)
    assert "; 0 replies unread." in capsys.readouterr().out
