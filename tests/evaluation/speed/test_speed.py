"""The benchmark runs and reports. How fast anything is, no test says."""

import json

import pytest

from tests.tables import both_games, game_at
from turncoat.cli import main
from turncoat.compiler import settings, verified
from turncoat.evaluation.speed import bots, ours, report, timing
from turncoat.evaluation.speed.run import benchmark, ratios


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(ours, "GAMES", 16)
    monkeypatch.setattr(bots, "GAMES", 20)


@both_games
def test_the_benchmark_reports_speeds_and_the_size_of_a_state(name, tmp_path, capsys, small):
    files = ["--json", str(tmp_path / "b.json"), "--plot", str(tmp_path / "b.svg")]
    assert main(["bench", name, "--seconds", "0.01", "--repeats", "2", *files]) == 0
    document = json.loads((tmp_path / "b.json").read_text())
    assert document["games"][name]["state_bytes"] <= (2048 if name == "dorasure" else 8192)
    revised = ["vector to the revision before"] * (name == "dead-of-winter")
    assert len(document["results"]) == 7 + len(revised)
    assert list(document["games"][name]["ratios"])[1:] == [
        *revised,
        "vector with extras to without",
        "vector among trained to among expert",
    ]
    for row in document["results"]:
        assert 0 < row["lowest"] <= row["decisions_per_second"] <= row["highest"]
    assert "vector to the writing limit" in capsys.readouterr().out
    assert (tmp_path / "b.svg").read_text().count("<svg") == 1


def test_a_game_from_outside_is_timed_with_users_bots_and_said_to_run_checked(small, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr(verified, "edited", list)
    document = benchmark([game_at("kuhn")], False, False, 0.01, 2, with_bots=True)
    assert list(document["games"]["kuhn"]["ratios"])[1:] == [
        "vector with extras to without",
        "time to evaluate a Python act, to the built-in random",
        "time to evaluate a torch act_batch, to the built-in random",
    ]
    assert settings.UNCHECKED or "the rules of kuhn are not" in report.checks_note(document)


def test_the_report_names_the_edited_rules_that_ran_checked():
    document = {"games": {"dorasure": {"checked": False}}, "edited": []}
    assert report.checks_note(document) == ""
    note = report.checks_note(document | {"edited": ["turncoat.dorasure.bots"]})
    assert "ran with checks" in note
    assert "turncoat.dorasure.bots changed" in note


def test_the_report_on_both_games_cuts_no_word_at_80_columns(monkeypatch, capsys):
    name = "vector to itself with compilation off"
    game = {"state_bytes": 232, "ratios": {name: 0.0593}, "ratio_ranges": {name: [0.0544, 0.0613]}}
    games = {"dorasure": game, "dead-of-winter": game}
    monkeypatch.setenv("COLUMNS", "80")
    report.print_report({"results": [], "games": games, "repeats": 5, "seconds": 0.5})
    assert {*name.split(), "0.0593", "(0.0544", "0.0613)"} <= set(capsys.readouterr().out.split())


def test_a_machine_that_slows_down_changes_speeds_but_not_ratios(monkeypatch):
    clock = [0.0]

    def loop(name, cost):
        def advance():
            clock[0] += cost * (1 + clock[0])
            return 1

        return timing.Loop("game", name, 1, 1, advance)

    monkeypatch.setattr(timing.time, "perf_counter", lambda: clock[0])
    loops = [loop(ours.VECTOR, 4e-4), loop(ours.WRITING, 1e-4)]
    timing.race(loops, 0.5, 3)
    assert loops[0].rates[0] > 1.5 * loops[0].rates[-1]
    ((lowest, highest),) = ratios("game", loops)["ratio_ranges"].values()
    assert 0.25 <= lowest <= highest < 0.26


def test_bad_flags_are_refused_before_any_timing(capsys):
    for flags in (["--seconds", "0"], ["--plot", "x.gif"], ["--json", "."]):
        assert main(["bench", *flags]) == 2
        assert flags[0] in capsys.readouterr().err
