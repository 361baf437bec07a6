"""Bots with `act_batch` under evaluation: the same games, forfeits and limits as with `act`."""

import numpy as np
import pytest

from tests.evaluation import bots
from tests.tables import game_at
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, read_replay
from turncoat.evaluation.running import time_limit


def batch_bot(act_batch, **attributes):
    return type("Bot", (), {"act_batch": lambda self, views: act_batch(views), **attributes})


def figures(table, bot, **options):
    results = evaluate(game_at(table), {"bot": bot}, **{"games": 6, **options})
    return results.results, [(f.seed, f.seat, f.decision) for f in results.forfeits]


@pytest.mark.parametrize("table", ["dorasure", "winter", "kuhn"])
def test_a_bot_with_a_memory_plays_the_same_games_by_either_method(table):
    singly = figures(table, bots.Remembers)
    assert singly[1] == []
    assert singly != figures(table, bots.First)
    for bot in (bots.RemembersEach, bots.RemembersEach(), bots.named("RemembersEach")):
        assert figures(table, bot) == singly


def test_two_users_bots_meet_by_either_method():
    def met(agent, others):
        return figures("winter", agent, others=others, games=3)

    singly = met(bots.Remembers, bots.First)
    assert met(bots.RemembersEach, bots.First) == singly
    assert met(bots.Remembers, bots.FirstOfEach) == singly
    assert met(bots.RemembersEach, bots.FirstOfEach) == singly


@pytest.mark.parametrize("bot", ["Remembers", "RemembersEach", "Sampler"])
def test_a_timed_bots_process_is_shown_the_same(bot):
    spec = bots.named(bot)
    assert figures("dorasure", spec, games=2, time_limit=60) == figures("dorasure", spec, games=2)


def test_each_call_has_every_game_in_play_up_to_the_size_asked_for():
    sizes = []

    def act_batch(views):
        sizes.append(len(views))
        return views.action_masks.argmax(axis=1)

    figures("winter", batch_bot(act_batch), games=30, role="traitor")
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] == 30
    sizes.clear()
    figures("winter", batch_bot(act_batch, batch_size=4), games=10, role="traitor")
    assert max(sizes) == 4


def test_a_bot_that_samples_is_repeatable_for_any_workers_and_rivals():
    def sampled(agents, **where):
        return evaluate("dorasure", agents, games=20, **where).results[0]

    alone = sampled([bots.named("Sampler")])
    assert sampled([bots.named("Sampler"), bots.Dicey]) == alone
    assert sampled([bots.named("Sampler")], workers=2) == alone


def is_unlucky(observation):
    return int(observation.sum() * 1000) % 97 == 0


class FailsAtTimes(bots.First):
    def act(self, view):
        return None if is_unlucky(view.observation) else super().act(view)


def raising(views):
    views.observations.flags.writeable = False
    if any(map(is_unlucky, views.observations)):
        raise KeyError("unlucky")
    return views.action_masks.argmax(axis=1)


def giving(wrong):
    return lambda views: [
        wrong(mask) if is_unlucky(seen) else mask.argmax()
        for seen, mask in zip(views.observations, views.action_masks, strict=True)
    ]


def forging_the_mask(views):
    actions = giving(np.argmin)(views)
    views.action_masks[:] = 1
    return actions


@pytest.mark.parametrize(
    ("act_batch", "reason"),
    [
        (raising, "KeyError: 'unlucky' (test_batched_bots.py, line"),
        (giving(lambda mask: TimeoutError("no reply")), "TimeoutError: no reply"),
        (giving(np.argmin), "is illegal for seat"),
        (giving(lambda mask: -1), "not -1"),
        (giving(lambda mask: 10**30), "an action is a whole number"),
        (giving(lambda mask: 1.0), "not 1.0"),
        (forging_the_mask, "is illegal for seat"),
    ],
)
def test_only_the_games_at_fault_are_forfeited(act_batch, reason, tmp_path):
    expected = figures("dorasure", FailsAtTimes, games=12)
    assert 0 < len(expected[1]) < 12
    bot = batch_bot(act_batch)
    assert figures("dorasure", bot, games=12) == expected
    results = evaluate("dorasure", bot, games=12, replays=tmp_path, keep="forfeited")
    assert reason in results.forfeits[0].reason
    saved = [
        (r.seed, r.verify().seat, len(r.actions)) for r in map(read_replay, tmp_path.iterdir())
    ]
    assert sorted(saved) == expected[1]


@pytest.mark.parametrize(
    ("act_batch", "reason"),
    [
        (lambda views: None, "should return a list or an array, not None"),
        (lambda views: [], "returned 0 actions for 1 decisions"),
        (lambda views: views.action_masks[:1].argmax(axis=1), "returned 1 actions for 5 decisions"),
        (lambda views: views.action_masks.argmax(axis=1, keepdims=True), "not ["),
        (lambda views: exit(), "SystemExit"),
    ],
)
def test_a_call_that_fails_as_a_whole_forfeits_all_its_games(act_batch, reason):
    results = evaluate("dorasure", [batch_bot(act_batch), "expert"], games=5)
    assert [result.forfeits for result in results.results] == [5, 0]
    assert reason in results.forfeits[0].reason


def test_a_class_that_cannot_be_made_forfeits():
    bot = batch_bot(lambda views: [], __init__=lambda self: np.load("no-such-weights"))
    [result], _ = figures("dorasure", bot)
    assert result.forfeits == 6


@pytest.mark.parametrize("size", [0, 2.5, "many"])
def test_a_bad_batch_size_is_refused(size):
    with pytest.raises(InputError, match="batch_size is a whole number"):
        evaluate("dorasure", batch_bot(lambda views: [], batch_size=size))


@pytest.mark.parametrize(
    ("bot", "limit", "reason"),
    [("SleepsForEach", 0.02, "limit of 0.02 s"), ("CrashesForEach", 60, "died")],
)
def test_under_a_time_limit_it_cannot_hang_or_end_the_run(bot, limit, reason, monkeypatch):
    monkeypatch.setattr(time_limit, "GRACE_SECONDS", 0.3)
    results = evaluate("dorasure", bots.named(bot), games=3, time_limit=limit)
    assert [reason in forfeit.reason for forfeit in results.forfeits] == [True] * 3
