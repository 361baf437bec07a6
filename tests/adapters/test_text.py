import itertools
import pickle
import threading
from unittest.mock import Mock

import pytest

from tests.examples import run_example
from tests.tables import both_games, every_table, game_at
from turncoat.adapters.text import TextAgent, ThreadedTextAgent, moves, parse, prompt
from turncoat.agents.base import play_out
from turncoat.agents.baselines import baseline
from turncoat.agents.language.prompts import past
from turncoat.cli import main
from turncoat.core.batch import Batch
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, read_results

EXAMPLE = run_example("language_model.py")
stand_in = EXAMPLE["stand_in"]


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


def listening(prompts):
    """A model that plays at random, and keeps its prompts."""

    def model(question):
        prompts.append(question)
        return stand_in(question)

    return model


def events_in(question):
    return question.partition("# Recent events\n")[2].partition("\n\n# The table")[0].splitlines()


@pytest.mark.parametrize("table", ["dorasure", "winter"])
@pytest.mark.parametrize("recall", [0, 40, None])
def test_a_model_is_told_every_event_since_it_was_last_asked(table, recall):
    game, prompts, skipped, longest = game_at(table), [], 0, 0
    agent, expert = TextAgent(listening(prompts), recall=recall), baseline(game, "expert")
    for seed in range(10):
        state, heard = game.new(seed), 0
        while not state.done:
            view, asked = state.view(), len(prompts)
            state.step((expert if view.seat else agent).act(view))
            skipped += view.seat == 0 and len(prompts) == asked
            if len(prompts) > asked:
                story = list(filter(None, past(view)))
                told, new = events_in(prompts[-1]), sum(map(bool, past(view)[heard:]))
                least = len(story) if recall is None else min(max(new, recall), len(story))
                assert least <= len(told) <= least + (recall or 0)
                assert told == story[len(story) - len(told) :]
                heard, longest = len(view.history), max(longest, new)
        if table == "dorasure" or (skipped and longest > 40):
            return
    pytest.fail("no game had both a forced move and a long wait")


def test_prompts_share_the_rules_and_usually_their_old_events():
    game, prompts = game_at("winter"), []
    TextAgent(listening(prompts)).play_alone(game.new(0), 0b1111)
    (prefix,) = {question.prefix for question in prompts}
    assert game.narrator.rules() in prefix
    assert all(question.startswith(prefix) for question in prompts)
    assert pickle.loads(pickle.dumps(prompts[0])).prefix == prefix

    prompts.clear()
    state, agent = game.new(0), TextAgent(listening(prompts))
    while not state.done:
        state.step((baseline(game, "expert") if state.seat else agent).act(state.view()))
    starts = [question.partition("\n\n# The table")[0] for question in prompts]
    grown = [later.startswith(earlier) for earlier, later in itertools.pairwise(starts)]
    assert sum(grown) > len(grown) / 2


@pytest.mark.parametrize("kind", [TextAgent, ThreadedTextAgent])
def test_an_evaluation_asks_what_a_loop_of_ones_own_asks(kind):
    game, evaluated, looped = game_at("dorasure"), [], []
    evaluate(game, kind(listening(evaluated)), games=1, seed=5)
    TextAgent(listening(looped)).play_alone(game.new(5), 0b1111)
    assert evaluated == looped
    assert len(events_in(looped[-1])) >= 40


def test_a_batch_that_keeps_no_events_still_plays_and_warns():
    batch = Batch(game_at("kuhn"), 2)
    batch.reset([0, 1])
    with pytest.warns(UserWarning, match="told no events"):
        play_out(batch, TextAgent(stand_in))
    assert batch.done.all()


def test_a_failed_call_is_repeated_after_ever_longer_pauses(monkeypatch):
    view, pauses = game_at("kuhn").new(0).view(), []
    monkeypatch.setattr(threading.Event, "wait", lambda _, seconds: pauses.append(seconds))
    replies = [TimeoutError(), ConnectionError(), "shrug", OSError(), "bet"]
    agent = TextAgent(Mock(side_effect=replies), retries=2)
    assert agent.act(view) == 1
    assert (agent.calls, agent.failed, agent.unread, pauses) == (5, 3, 1, [0.5, 1, 0.5])

    agent = TextAgent(Mock(side_effect=OSError("down")), fallback="random", retries=3, pause=25)
    with pytest.raises(OSError, match="down"):
        agent.act(view)
    assert (agent.calls, agent.fallbacks, pauses[3:]) == (4, 0, [25, 50, 60])


def test_threads_ask_at_once_and_score_as_one_does():
    meeting, lock, arrived, busy, most = threading.Barrier(4), threading.Lock(), [], [], []

    def model(question):
        with lock:
            arrived.append(question)
            busy.append(question)
            most.append(len(busy))
            early = len(arrived) <= 4
        if early:
            meeting.wait(120)
        with lock:
            busy.remove(question)
        return stand_in(question)

    agents = {"many": ThreadedTextAgent(model, threads=4, retries=0), "one": TextAgent(stand_in)}
    results = evaluate(game_at("kuhn"), agents, role="loyal", games=40)
    many, one = results.results
    assert (many.win_rate, many.outcomes) == (one.win_rate, one.outcomes)
    assert (results.forfeited_games, max(most), agents["many"].calls) == (0, 4, len(arrived))


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [(OSError("down"), "OSError: down"), ("shrug", "no move in 3 tries"), (SystemExit(), "end")],
)
def test_a_move_that_fails_on_a_thread_costs_its_own_game_alone(trouble, reason):
    game = game_at("dorasure")
    doomed, fail = prompt(game.new(0).view()), Mock(side_effect=[trouble] * 3)

    def model(question):
        return fail() if question.startswith(doomed) else stand_in(question)

    results = evaluate(game, ThreadedTextAgent(model, retries=2, pause=0), games=3)
    assert results.forfeited_games == 1
    assert reason in results.forfeits[0].reason
    assert fail.call_count == (1 if isinstance(trouble, SystemExit) else 3)


def test_ctrl_c_waits_for_no_call_and_starts_no_more():
    game, release, callers = game_at("kuhn"), threading.Event(), []

    def model(question):
        callers.append(threading.current_thread())
        release.wait(120)
        return "shrug"

    def interrupt(thread):
        while not callers:
            release.wait(0.01)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(threading.Thread, "join", interrupt)
        ThreadedTextAgent(model, threads=1).act_batch([game.new(n).view() for n in range(5)])
    assert callers[0].is_alive() and callers[0].daemon
    release.set()
    callers[0].join()
    assert len(callers) == 1


def test_the_command_line_takes_a_threaded_class(tmp_path):
    (tmp_path / "bot.py").write_text(
        "import threading\n"
        "from turncoat.adapters.text import ThreadedTextAgent\n"
        "def ask(prompt):\n"
        "    assert threading.current_thread().daemon and '# Recent events' in prompt\n"
        "    return 'Move: 1'\n"
        "class Bot(ThreadedTextAgent):\n"
        "    def __init__(self):\n"
        "        super().__init__(ask, threads=2, retries=0)\n"
    )
    words = ["dorasure", f"{tmp_path}/bot.py:Bot", "--games", "2", "--json", f"{tmp_path}/r.json"]
    assert main(["eval", *words]) == 0
    assert read_results(tmp_path / "r.json").forfeited_games == 0


@pytest.mark.parametrize(
    "settings",
    [
        {"model": "gpt"},
        {"tries": 0},
        {"retries": -1},
        {"recall": 1.5},
        {"pause": float("nan")},
        {"threads": 0},
        {"threads": 10**6},
    ],
    ids=str,
)
def test_a_wrong_setting_is_refused_by_name(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        ThreadedTextAgent(**{"model": stand_in} | settings)


def test_a_misspelt_fallback_is_refused_before_any_call():
    agent = TextAgent(stand_in, fallback="randon")
    with pytest.raises(InputError, match="random"):
        agent.act(game_at("kuhn").new(0).view())
    assert agent.calls == 0


@both_games
def test_the_example_plays_a_whole_game(name, capsys):
    EXAMPLE["play"](stand_in, name)
    assert "; 0 replies unread." in capsys.readouterr().out
