"""The benchmark runs and reports. How fast anything is, no test says."""

import json

from tests.tables import both_games
from turncoat.cli import main
from turncoat.evaluation.speed import ours, report, timing
from turncoat.evaluation.speed.run import ratios


@both_games
def test_the_benchmark_reports_speeds_and_the_size_of_a_state(name, tmp_path, capsys):
    files = ["--json", str(tmp_path / "b.json"), "--plot", str(tmp_path / "b.svg")]
    assert main(["bench", name, "--seconds", "0.01", "--repeats", "2", *files]) == 0
    document = json.loads((tmp_path / "b.json").read_text())
    assert document["games"][name]["state_bytes"] <= (2048 if name == "dorasure" else 8192)
    assert len(document["results"]) == 4
    for row in document["results"]:
        assert 0 < row["lowest"] <= row["decisions_per_second"] <= row["highest"]
    assert "vector to the writing limit" in capsys.readouterr().out
    assert (tmp_path / "b.svg").read_text().count("<svg") == 1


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
    for flags, cause in ((["--seconds", "0"], "--seconds"), (["--plot", "x.gif"], "--plot")):
        assert main(["bench", *flags]) == 2
        assert cause in capsys.readouterr().err
