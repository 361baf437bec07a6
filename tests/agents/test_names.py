import subprocess
import sys

import numpy as np
import pytest

from tests.evaluation import bots
from tests.tables import game_at
from turncoat.agents.base import play_out
from turncoat.agents.names import built_in_names
from turncoat.core.batch import Batch
from turncoat.errors import InputError
from turncoat.evaluation import evaluate, resolve


@pytest.mark.parametrize(
    "spec",
    [
        *("random", "greedy", " Expert ", "search:50", "trained", "trained-1"),
        *(bots.named("First"), bots.First, bots.First(), bots.named("FirstOfEach")),
    ],
)
def test_every_form_gives_an_agent_that_acts_alike_alone_and_in_a_batch(spec):
    game = game_at("dorasure")
    agent, batch = resolve(spec, game), Batch(game, 3, events=True)
    batch.reset([0, 1, 2])
    chosen = agent.choose(batch, np.arange(3))
    assert chosen.tolist() == [agent.act(game.new(seed).view()) for seed in range(3)]
    batch.step(chosen)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("expret", "did you mean 'expert'"),
        ("", "no agent or file"),
        ("search:lots", "whole number"),
        ("search:0", "whole number"),
        ("sb3:missing.zip", "no file 'missing.zip'"),
        ("torch:missing", "no run folder or policy file 'missing'"),
        ("trained-99", "did you mean 'trained"),
        ("model.zip", "write sb3:model.zip"),
        ("missing.py:Bot", "no file 'missing.py'"),
        (bots.__file__, "name the class"),
        (bots.named("Frist"), "did you mean 'First'"),
        (42, "not an agent"),
    ],
)
def test_a_bad_name_says_what_would_be_right(spec, message):
    with pytest.raises(InputError, match=message):
        resolve(spec, game_at("dorasure"))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\nclass Bot(:", r"SyntaxError.*line 2"),
        ("\n\nimport not_installed", r"No module named 'not_installed' \(bot.py, line 3\)"),
        ("raise SystemExit(3)", "SystemExit"),
        ("class Bot: pass", "no class 'Bot' with a method act"),
        ("class Bot:\n def __init__(self, size): pass\n def act(self, v): pass", "no arguments"),
    ],
)
def test_a_broken_bot_file_is_refused_before_any_game(source, message, tmp_path):
    (tmp_path / "bot.py").write_text(source)
    with pytest.raises(InputError, match=message):
        evaluate("dorasure", f"{tmp_path}/bot.py:Bot")


def test_a_bot_file_may_import_its_neighbours_and_use_dataclasses(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "neighbour_of_a_bot.py").write_text("PLACE = -1")
    (tmp_path / "bot.py").write_text(
        "from __future__ import annotations\nimport dataclasses, neighbour_of_a_bot as n\n"
        "@dataclasses.dataclass\nclass Bot:\n place: int = n.PLACE\n"
        " def act(self, view): return view.legal_actions[self.place]\n",
        "utf-8-sig",
    )
    view = game_at("dorasure").new(0).view()
    assert resolve(f"{tmp_path}/bot.py:Bot", view.game).act(view) == view.legal_actions[-1]


def test_an_instance_of_a_class_serves_one_seat_of_one_game():
    served = {}

    class Witness(bots.First):
        def act(self, view):
            served.setdefault(self, set()).add((view.record.bot_seed, view.seat))
            return super().act(view)

    game = game_at("dorasure")
    evaluate(game, Witness, games=3)
    batch = Batch(game, 3)
    batch.reset([1, 2, 3])
    play_out(batch, resolve(Witness, game))
    assert len(served) == 2 * 3 * game.players
    assert {len(places) for places in served.values()} == {1}


def test_the_built_in_names_are_those_that_can_play():
    for table, shipped in (("dorasure", True), ("kuhn", False)):
        game = game_at(table)
        names = built_in_names(game)
        assert {"random", "expert", "search"} <= set(names)
        assert ("trained" in names) == shipped


def test_a_small_evaluation_loads_nothing_heavy():
    script = (
        "import sys; from turncoat.cli import main\n"
        "assert main(['eval', 'dorasure', 'expert', '--games', '5']) == 0\n"
        "assert not {'torch', 'scipy.stats', 'matplotlib', 'ray', 'loky'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
