import random

import numpy as np
import pytest

from tests.evaluation import bots
from tests.tables import game_at
from turncoat.agents.base import Agent
from turncoat.evaluation import evaluate, read_replay
from turncoat.evaluation.running import time_limit as clock


def bot_that(act):
    return type("Bad", (), {"act": lambda self, view: act(view)})


def forge_the_mask(view):
    illegal = int(view.action_mask.argmin())
    view.action_mask[:] = 1
    return illegal


@pytest.mark.parametrize(
    ("act", "reason"),
    [
        (lambda view: 1 / 0, "ZeroDivisionError: division by zero (test_forfeits.py, line"),
        (lambda view: exit(), "SystemExit"),
        (lambda view: None, "not None"),
        (lambda view: True, "not True"),
        (lambda view: 1.0, "not 1.0"),
        (lambda view: -1, "not -1"),
        (lambda view: 10**30, "an action is a whole number"),
        (lambda view: view.action_mask.argmin(), "is illegal for seat"),
        (forge_the_mask, "is illegal for seat"),
    ],
)
def test_a_bot_that_fails_to_move_loses_that_game_and_the_run_goes_on(act, reason):
    results = evaluate("dorasure", [bot_that(act), "expert"], games=25, seed=7)
    bad, expert = results.results
    assert (bad.win_rate, bad.forfeits, bad.losses) == (0, 25, {"forfeit": 1})
    assert (expert.forfeits, results.forfeited_games) == (0, 25)
    assert expert.win_rate > 0
    assert results.forfeits[0].seed == 7
    assert reason in results.forfeits[0].reason


def test_a_subclass_of_agent_forfeits_too():
    class Bad(Agent):
        def act(self, view):
            raise ValueError

    assert evaluate("dorasure", Bad(), games=2).results[0].forfeits == 2


def test_a_forfeit_happens_again_from_its_seed_and_is_saved(tmp_path):
    forfeit = evaluate("dorasure", bots.Fragile, games=20).forfeits[-1]
    again = evaluate("dorasure", bots.Fragile, games=1, seed=forfeit.seed, replays=tmp_path)
    assert forfeit.seed > 0
    assert again.forfeits == [forfeit]
    [replay] = map(read_replay, tmp_path.iterdir())
    assert (len(replay.actions), replay.verify().seat) == (forfeit.decision, forfeit.seat)
    assert "KeyError" in replay.note


def test_an_opponent_s_forfeit_is_a_win_and_is_laid_at_its_door():
    results = evaluate(game_at("kuhn"), "expert", others=bot_that(lambda view: 9), games=4)
    assert [(result.win_rate, result.forfeits) for result in results.results] == [(1, 0)] * 2
    assert {(forfeit.agent, forfeit.by) for forfeit in results.forfeits} == {("expert", "Bad")}


def test_the_caller_s_random_generators_are_left_alone():
    def draws(between):
        random.seed(1)
        np.random.seed(1)
        between()
        return random.random(), np.random.random()

    assert draws(lambda: evaluate("dorasure", bots.Dicey, games=1)) == draws(lambda: None)


def test_a_time_limit_changes_nothing_for_a_bot_within_it():
    free, timed = (
        evaluate("dorasure", bots.named("Fragile"), games=8, time_limit=limit)
        for limit in (None, 60)
    )
    assert (timed.results, timed.forfeits) == (free.results, free.forfeits)


@pytest.mark.parametrize(
    ("bot", "limit", "reason"),
    [("Sleeper", 0.05, "limit of 0.05 s"), ("Stubborn", 0.05, "limit of"), ("Crasher", 60, "died")],
)
def test_under_a_time_limit_a_bot_cannot_hang_or_end_the_run(bot, limit, reason, monkeypatch):
    monkeypatch.setattr(clock, "GRACE_SECONDS", 0.3)
    results = evaluate("dorasure", bots.named(bot), games=2, time_limit=limit)
    assert [reason in forfeit.reason for forfeit in results.forfeits] == [True, True]
