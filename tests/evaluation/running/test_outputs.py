"""Every refusal comes before the first game, and before anything is replaced."""

import os
import threading

import pytest

from tests.evaluation import bots
from turncoat.cli import main
from turncoat.errors import InputError
from turncoat.evaluation import evaluate
from turncoat.evaluation.battle import solver
from turncoat.evaluation.reports import html
from turncoat.evaluation.running.outputs import PLOT_KIND, REPORT_KINDS, check_outputs, held_file


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    monkeypatch.setattr(html, "plots", lambda results: {})


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Unpicklable(bots.First):
    def __init__(self):
        self.lock = threading.Lock()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"battles": 2}, "the solver's limit"),
        ({"agents": Unpicklable(), "workers": 2}, "cannot be sent to workers"),
        ({"agents": Unpicklable(), "time_limit": 1}, "must be picklable"),
        ({"csv": "."}, "should be a file"),
        ({"csv": "out/results.json"}, "would replace another file"),
        ({"csv": "x" * 250}, "too long"),
        ({"replays": "out/games.csv"}, "should be a folder"),
        ({"ray": "http://127.0.0.1:1"}, "cannot reach a Ray cluster"),
    ],
)
def test_a_refused_run_plays_nothing_and_keeps_the_last(options, message, tmp_path, monkeypatch):
    if "ray" in options:
        pytest.importorskip("ray")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(solver, "MOST_CONDITIONS", 1)
    usual = {"agents": "random", "games": 2, "out": "out", "replays": "replays", "overwrite": True}
    evaluate("dorasure", **usual)
    before, played = contents(tmp_path), []
    with pytest.raises(InputError, match=message):
        evaluate("dorasure", **usual | options, progress=lambda *counts: played.append(counts))
    assert (played, contents(tmp_path)) == ([], before)


def test_a_folder_holds_the_replays_of_one_evaluation(tmp_path):
    (tmp_path / "1-mine.json").write_text("mine")
    evaluate("dorasure", ["random", "greedy"], games=2, replays=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"another evaluation's replays.*--overwrite"):
        evaluate("dorasure", "expert", games=1, replays=tmp_path)
    assert contents(tmp_path) == before
    evaluate("dorasure", "expert", games=1, replays=tmp_path, overwrite=True)
    assert sorted(os.listdir(tmp_path)) == ["1-expert-cooperative-0.json", "1-mine.json"]


def test_a_resumed_run_keeps_its_own_replays_and_refuses_anothers(tmp_path):
    def run(replays, **options):
        return evaluate("dorasure", "random", games=2, replays=tmp_path / replays, **options)

    first = run("own", out=tmp_path / "out")
    assert run("own", out=tmp_path / "out", resume=True) == first
    assert len(os.listdir(tmp_path / "own")) == 2
    run("other", seed=1)
    with pytest.raises(InputError, match="another evaluation's replays"):
        run("other", out=tmp_path / "out", resume=True)


def test_two_runs_cannot_share_a_folder_of_replays(tmp_path):
    def run(**options):
        evaluate("dorasure", "random", games=1, replays=tmp_path, overwrite=True, **options)

    with pytest.raises(InputError, match="is running"):
        run(progress=lambda done, total: run())


@pytest.mark.parametrize("flag", REPORT_KINDS)
def test_a_file_of_another_kind_is_replaced_only_with_overwrite(flag, tmp_path, capsys):
    path, words = tmp_path / "file", ["eval", "dorasure", "random", "--games", "1"]
    for theirs in (b"\x10\0\0\0weights", b'{\n "format": "turncoat-exploitability"}', b"# Notes\n"):
        path.write_bytes(theirs)
        assert main([*words, f"--{flag}", str(path)]) == 2
        assert "a file of another kind: give --overwrite" in capsys.readouterr().err
        assert path.read_bytes() == theirs
    assert main([*words, f"--{flag}", str(path), "--overwrite"]) == 0
    first = path.read_bytes()
    assert main([*words, f"--{flag}", str(path), "--seed", "1"]) == 0
    assert theirs != first != path.read_bytes()


def test_python_and_bench_keep_a_file_of_another_kind(tmp_path, capsys):
    (path := tmp_path / "photo.png").write_bytes(b"\x89PNG mine")
    with pytest.raises(InputError, match="another kind"):
        evaluate("dorasure", "random", games=1, csv=path)
    for flag in ("--json", "--plot"):
        assert main(["bench", flag, str(path)]) == 2
        assert "another kind" in capsys.readouterr().err
    assert path.read_bytes() == b"\x89PNG mine"


@pytest.mark.parametrize("ending", ["png", "svg", "pdf"])
def test_a_plot_replaces_a_plot(ending, tmp_path):
    from matplotlib.figure import Figure

    Figure((1, 1)).savefig(path := tmp_path / f"plot.{ending}")
    check_outputs({"out": path}, [], kinds={"out": PLOT_KIND}, folders=())
    with pytest.raises(InputError, match="would replace an existing file"):
        check_outputs({"out": path}, [], folders=())
    with pytest.raises(InputError, match="another file of this command"):
        check_outputs({"out": path}, [path], overwrite=True, folders=())


def test_two_commands_cannot_work_towards_one_file(tmp_path):
    path = tmp_path / "result.json"
    with held_file(path), pytest.raises(InputError, match="is running"), held_file(path):
        pass
    assert not os.listdir(tmp_path)
