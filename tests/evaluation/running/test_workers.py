import os
import signal
import subprocess
import sys

import pytest

from tests.evaluation import bots
from tests.evaluation.hostages import hostage_in, when_caught
from turncoat.evaluation import evaluate
from turncoat.evaluation.running import pool as workers
from turncoat.evaluation.running import processes


def run(folder, *arguments, **options):
    results = evaluate(*arguments, csv=folder / "games.csv", **options)
    return results.to_json(), (folder / "games.csv").read_bytes()


def test_any_number_of_workers_writes_the_same_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_WORTH_A_POOL_SECONDS", 0)
    one, automatic = (
        run(tmp_path, "dead-of-winter", "random", others="greedy", games=1100, workers=count)
        for count in (1, None)
    )
    assert one == automatic


def test_a_killed_worker_loses_no_game_and_counts_none_twice(tmp_path):
    agents = [hostage_in(tmp_path), bots.named("Fragile")]
    alone = run(tmp_path, "dorasure", agents, games=95)
    with when_caught(tmp_path, lambda pid: os.kill(pid, signal.SIGKILL)):
        assert run(tmp_path, "dorasure", agents, games=95, workers=2) == alone


def test_a_bot_that_keeps_killing_its_worker_stops_the_run_with_advice(monkeypatch):
    monkeypatch.setattr(workers, "ATTEMPTS", 2)
    with pytest.raises(ChildProcessError, match="seed 5; with a time limit"):
        evaluate("dorasure", bots.named("Crasher"), games=1, seed=5, workers=2)


def test_there_are_no_more_workers_than_cores(monkeypatch):
    sizes, start_pool = [], processes.start_pool
    monkeypatch.setattr(workers, "usable_cores", lambda: 1)
    monkeypatch.setattr(processes, "start_pool", lambda n: sizes.append(n) or start_pool(n))
    with pytest.warns(UserWarning, match="not 500"):
        evaluate("dorasure", "random", games=1500, workers=500)
    assert sizes == [1]


def test_workers_end_with_a_parent_that_was_killed_as_they_started():
    """Nobody collects the parent until its pipe closes, and the worker holds that open."""
    script = (
        "import os, time; from turncoat.evaluation.running.processes import start_pool\n"
        "pool = start_pool(1); pool.submit(time.sleep, 600); os.kill(os.getpid(), 9)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as parent:
        parent.communicate(timeout=120)
    assert parent.returncode == -signal.SIGKILL
