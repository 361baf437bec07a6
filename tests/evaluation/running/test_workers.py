import os
import signal

import pytest

from tests.evaluation import bots
from tests.evaluation.hostages import hostage_in, when_caught
from turncoat.evaluation import evaluate
from turncoat.evaluation.running import pool as workers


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
