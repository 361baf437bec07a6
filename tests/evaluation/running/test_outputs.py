"""Every refusal comes before the first game, and before anything is replaced."""

import os
import threading

import pytest

from tests.evaluation import bots
from turncoat.errors import InputError
from turncoat.evaluation import evaluate
from turncoat.evaluation.battle import solver
from turncoat.evaluation.reports import html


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
