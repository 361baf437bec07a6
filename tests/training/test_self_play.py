"""Learning works: self-play finds Kuhn poker's equilibrium, and each part does its job."""

import numpy as np
import pytest

from tests import kuhn_exploitability as exact
from tests.kuhn import BET, KING, PASS
from tests.tables import game_at
from tests.training.tiny import tiny
from turncoat.agents.policy import load_policy
from turncoat.evaluation.speed.training import _Imagined, compare, scaling
from turncoat.training import train

JACK, QUEEN = 0, 1
KUHN = game_at("kuhn")


def strategy(policy):
    return lambda view: policy.inspect(view).probabilities


def best_response(policy, seat):
    return exact.best_response(strategy(policy), seat)


def betting(policy, seat, card, *actions):
    return exact.betting(strategy(policy), seat, card, *actions)


def trained(folder, role="both", **changes):
    return load_policy(train(KUHN, folder, role, tiny(**changes), quiet=True), KUHN)


def test_self_play_reaches_the_equilibrium_of_kuhn_poker(tmp_path):
    policy = trained(
        tmp_path,
        steps=1_000_000,
        games=1024,
        batch_size=512,
        league={"current": 1},
        sample=True,
        learning_rate=(5e-4, 1e-5),
        critic_rate=(3e-3, 3e-4),
        entropy=(0.3, 0.1),
    )
    # Uniform play gives away 0.46 of a chip a hand, and any play that never mixes at least 0.08.
    assert (best_response(policy, 0) + best_response(policy, 1)) / 2 < 0.05
    assert betting(policy, 1, JACK, PASS) == pytest.approx(1 / 3, abs=0.12)
    assert betting(policy, 1, QUEEN, BET) == pytest.approx(1 / 3, abs=0.15)
    assert betting(policy, 1, KING, BET) > 0.97
    assert betting(policy, 1, JACK, BET) < 0.05


@pytest.mark.parametrize("guided", [False, True])
def test_one_role_learns_to_exploit_a_baseline_that_never_calls_a_bluff(tmp_path, guided):
    shares = {"actor_share": 0.2, "critic_share": 0.5} if guided else {}
    settings = {"steps": 60_000, "games": 256, "learning_rate": (5e-3, 1e-3), **shares}
    policy = trained(tmp_path, "loyal", league={"expert": 1}, guided=guided, **settings)
    assert betting(policy, 0, JACK) > 0.9
    assert betting(policy, 0, QUEEN, PASS, BET) < 0.5


def test_cloning_imitates_the_expert_and_the_belief_head_finds_the_traitor(tmp_path):
    rates = {"cloning_rate": 0.01, "learning_rate": (1e-9, 1e-9), "critic_rate": (0.01, 0.01)}
    policy = trained(tmp_path, steps=16_000, cloning_steps=8000, **rates)
    for seat, actions in ((0, ()), (1, (PASS,)), (1, (BET,))):
        odds = [betting(policy, seat, card, *actions) for card in (JACK, QUEEN, KING)]
        assert odds == pytest.approx([0, 0, 1], abs=0.1)
    assert policy.inspect(KUHN.new(0).view()).suspicion == pytest.approx([0, 1], abs=0.05)


def test_a_belief_head_that_was_not_trained_gives_no_suspicions(tmp_path):
    assert trained(tmp_path, steps=1, belief=0).inspect(KUHN.new(0).view()).suspicion.size == 0


def test_the_speed_comparison_measures_both_trainers():
    figures = compare(KUHN, 0.01)
    assert np.isfinite(figures["ratio"])
    assert figures["ratio"] == figures["steps_per_second"] / figures["stock_steps_per_second"]
    assert 0 < figures["environment_share"] < 1
    (found,) = scaling(KUHN, 0.01).values()
    assert all(0 < ratio < np.inf for ratio in found.values())


def test_the_bound_for_many_cores_is_the_longest_chain_or_the_work_shared_out(monkeypatch):
    clock, cores = [0], _Imagined(4)
    monkeypatch.setattr("time.thread_time", lambda: clock[0])

    def work(seconds):
        if isinstance(seconds, list):
            return work(1), cores.map(work, seconds)
        clock[0] += seconds

    cores.map(work, [[5, 5, 5, 5], 2])
    assert clock[0] - cores.saved[0] == 6
    cores.map(work, [1] * 12)
    assert clock[0] - cores.saved[0] == 6 + 3
