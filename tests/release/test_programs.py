"""The last release's programs run unchanged. One that still ships as it was has its own test."""

import runpy
import sys
from pathlib import Path

import pytest

from tests.test_manual import ROOT, python_in
from turncoat import Game
from turncoat.cli import main
from turncoat.core import registry
from turncoat.evaluation import evaluate

PROGRAMS = Path(__file__).with_name("programs")
EXAMPLES = PROGRAMS / "examples"
TODAYS_PAGES = {"\n".join(python_in(p)) for p in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]}
REWRITTEN = [p for p in sorted(PROGRAMS.glob("manual/*.py")) if p.read_text() not in TODAYS_PAGES]
UPGRADE_STEPS = {
    "start_from_a_position": ('Game("dead-of-winter")', 'Game("dead-of-winter", revision=1)')
}
"""As the changelog gives them."""


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch):
    def as_a_script(path, *words):
        monkeypatch.setattr(sys, "argv", [str(path), *words])
        return runpy.run_path(str(path), run_name="__main__")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_registered", {})
    return as_a_script


@pytest.mark.parametrize("path", REWRITTEN, ids=lambda path: path.stem)
def test_a_page_of_its_manual_runs(path, run):
    if step := UPGRADE_STEPS.get(path.stem):
        (upgraded := Path(path.name)).write_text(path.read_text().replace(*step))
        path = upgraded
    assert run(path)["__file__"] == str(path)


@pytest.mark.parametrize("game", ["dorasure", "dead-of-winter"])
def test_its_language_model_plays_a_whole_game(game, run, capsys):
    run(EXAMPLES / "language_model.py", game)
    assert "; 0 replies unread" in capsys.readouterr().out


def test_its_pettingzoo_loop_pays_every_agent(run, capsys):
    run(EXAMPLES / "pettingzoo_loop.py")
    assert len(capsys.readouterr().out.splitlines()) == 3


def test_its_bot_plays_without_a_forfeit():
    results = evaluate("dorasure", f"{EXAMPLES / 'custom_bot.py'}:Cautious", games=10)
    assert (results.results[0].games, results.forfeited_games) == (10, 0)


def test_its_pack_of_cards_is_valid():
    assert main(["content", "check", str(EXAMPLES / "custom_card.toml")]) == 0


def test_its_attention_network_trains():
    network = f"{EXAMPLES / 'attention_network.py'}:SeatAttention"
    quick = ["--steps", "200", "--set", "games=2", "--set", "eval_games=2", "--quiet"]
    assert main(["train", "dead-of-winter", "--role", "both", "--network", network, *quick]) == 0


def test_its_third_game_is_searched_and_evaluated():
    engine = runpy.run_path(str(PROGRAMS / "kuhn.py"))["ENGINE"]
    results = evaluate(Game(engine), ["expert", "search:50"], games=10)
    assert ({result.games for result in results.results}, results.forfeited_games) == ({10}, 0)
