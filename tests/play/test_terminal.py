import io
import socket

import pytest

from resistance.engine import ENGINE as RESISTANCE
from tests.play.sessions import finished, seated
from tests.tables import both_games, game_at
from turncoat.cli import main
from turncoat.core import registry
from turncoat.core.guide import guide_of
from turncoat.evaluation.replay import read_replay


@pytest.fixture
def play(monkeypatch, capsys):
    def run(typed, *words):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status = main(["play", *map(str, words)])
        said = capsys.readouterr()
        return status, said.out + said.err

    return run


@both_games
def test_a_whole_game_tells_what_the_seat_saw_and_no_more(play, name, tmp_path):
    file = tmp_path / "game.json"
    status, said = play("1\n" * 5000, name, "--seat", 1, "--seed", 424242, "--save", file)
    state = read_replay(file).verify()
    assert status == 0
    who = "person, the betrayer" if state.roles()[1] else "person"
    assert f"Seat 1 ({who}) {'wins' if state.rewards()[1] else 'loses'}." in said
    assert said.count("424242") == 1
    assert said.index("424242") > said.index(f"Seat 1 ({who})")
    seen, everything = set(state.history(1)), set(map(state.game.narrator.event, state.events()))
    assert [sentence for sentence in everything - seen if sentence in said] == []
    guide, events = guide_of(state.game.narrator), state.view(1).all_events
    alone = [
        guide.retold([event], [line])[0]
        for event, line in zip(events, state.history(1), strict=True)
    ]
    untold = {line for line in alone if line in seen and line not in said}
    assert all("lays down" in line for line in untold) and "rolls an action die" not in said


def test_a_person_gives_part_of_a_moves_words_and_speaks(play, tmp_path):
    file = tmp_path / "game.json"
    typed = 'move\nnot c1\nsay: Follow "me".\nc1\nquit\n'
    _, said = play(typed, "dorasure", "--seat", "all", "--seed", 1, "--save", file)
    assert said.count("Sorry") == 2 and "could be any of" in said
    assert 'player 1: "Follow \\"me\\"."' in said and "moves from G1 to C1" in said
    assert read_replay(file).talk == {0: 'Follow "me".'}


def test_mistakes_and_hints_cost_nothing_and_leaving_saves_the_game(play, tmp_path):
    file = tmp_path / "game.json"
    typed = "999\nfly away\nrules\nhint greedy\nhint nobody\n1\nquit\n"
    status, said = play(typed, "dorasure", "--seat", "all", "--seed", 1, "--save", file)
    replay = read_replay(file)
    assert (status, len(replay.actions), said.count("Sorry")) == (0, 1, 3)
    assert "greedy would choose" in said
    assert replay.make_game().narrator.rules() in said

    status, said = play("", "dorasure", "--save", file)
    assert (status, read_replay(file)) == (2, replay)
    assert "exists already" in said


def test_cancel_takes_back_a_half_made_action_and_no_other(play, tmp_path):
    files = tmp_path / "cancelled.json", tmp_path / "plain.json"
    flags = "dead-of-winter", "--seed", 5, "--role", "betrayer", "--save"
    _, said = play("cancel\n2\ncancel\n1\n1\ncancel\nquit\n", *flags, files[0])
    play("1\n1\nquit\n", *flags, files[1])
    assert read_replay(files[0]) == read_replay(files[1])
    assert (said.count("Taken back."), said.count("nothing to cancel")) == (1, 2)
    assert "Secret objective: the betrayer" in said


def test_a_registered_game_is_played_in_a_chosen_role(play, monkeypatch):
    monkeypatch.setitem(registry._registered, "resistance", RESISTANCE)
    status, said = play("hint\n" + "1\n" * 200, "resistance", "--role", "traitor", "--seed", 1)
    assert (status, said.count("the traitor)")) == (0, 2)
    assert "Seat 0 (person, the traitor)" in said


def test_a_long_seed_is_exact(play, tmp_path):
    play("quit\n", "dorasure", "--seed", "1_000_000_000_000_000_001", "--save", tmp_path / "a.json")
    assert read_replay(tmp_path / "a.json").seed == 10**18 + 1


def test_replay_gives_reasons_and_misdeeds_but_not_from_one_seat(capsys, tmp_path):
    session = finished(seated(game_at("winter-5-betrayed"), 0, "random"))
    session.replay().save(file := tmp_path / "game.json")
    for flags, told in (([], True), (["--seat", "0"], False)):
        assert main(["replay", str(file), *flags]) == 0
        said = capsys.readouterr().out
        assert ("the betrayer) " in said, "Missed: " in said, "Lie at step" in said) == (told,) * 3


def test_replay_lists_a_folder_and_names_a_damaged_file(capsys, tmp_path):
    replay = finished(seated(game_at("dorasure"), 0)).replay()
    replay.save(tmp_path / "a.json")
    (tmp_path / "b.json").write_text(replay.to_json()[:200])
    assert main(["replay", str(tmp_path)]) == 0
    whole, damaged = capsys.readouterr().out.splitlines()
    assert whole.startswith("a.json: dorasure ") and "players=4" in whole
    assert replay.result.outcome in whole
    assert damaged.startswith("b.json is cut short")
    assert main(["replay", str(tmp_path / "b.json")]) == 2
    assert "b.json is cut short" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("dorasure --seat 4", "--seat is 0 to 3"),
        ("dorasure --others random greedy", "give one, or 3"),
        ("dorasure --seed -1", "a seed is"),
        ("dead-of-winter --seat all", "only in a cooperative game"),
    ],
)
def test_bad_flags_say_why(play, words, message):
    status, said = play("", *words.split())
    assert status == 2
    assert message in said


def test_serve_names_a_port_that_is_taken(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "is in use" in capsys.readouterr().err
