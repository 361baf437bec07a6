"""The single-file PPO, on the vector environment's public names alone."""

import runpy
import sys

import pytest

import turncoat
from tests import kuhn
from tests.examples import EXAMPLES, run_example
from tests.kuhn_exploitability import betting, exploitability
from tests.tables import WINTER
from turncoat.core import registry

JACK = 0


def test_it_reaches_the_equilibrium_of_kuhn_poker(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    turncoat.register(kuhn.ENGINE)
    example = run_example("cleanrl_ppo.py")
    agent = example["train"](example["Args"]("turncoat/Kuhn-v0"))

    def strategy(view):
        return agent.policy(view.observation, view.action_mask).probs.tolist()

    assert exploitability(lambda view: [0.5, 0.5]) == pytest.approx(11 / 24)
    assert exploitability(strategy) < 0.05
    assert betting(strategy, 1, JACK, kuhn.PASS) == pytest.approx(1 / 3, abs=0.12)


def test_it_trains_and_is_evaluated_on_dead_of_winter(monkeypatch, capsys):
    words = f"--env-id {WINTER} --num-envs 16 --num-steps 64 --total-steps 4096 --eval-games 4"
    monkeypatch.setattr(sys, "argv", ["cleanrl_ppo.py", *words.split()])
    agent = runpy.run_path(str(EXAMPLES / "cleanrl_ppo.py"), run_name="__main__")["agent"]
    assert all(weights.isfinite().all() and weights.grad.any() for weights in agent.parameters())
    printed = capsys.readouterr().out
    assert "reward by seat" in printed
    assert "Agent" in printed
