"""The last release's programs run unchanged."""

import runpy
import sys
from pathlib import Path

import pytest

import turncoat
from turncoat.cli import main
from turncoat.core.agents import baseline, play_out
from turncoat.core.batch import Batch
from turncoat.core.search import SearchAgent
from turncoat.evaluation import evaluate
from turncoat.training.policy import load_policy
from turncoat.training.recipe import Recipe
from turncoat.training.trainer import train

PROGRAMS = Path(__file__).with_name("programs")
EXAMPLES = PROGRAMS / "examples"


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch):
    def as_a_script(path, *words):
        monkeypatch.setattr(sys, "argv", [str(path), *words])
        return runpy.run_path(str(path), run_name="__main__")

    monkeypatch.chdir(tmp_path)
    return as_a_script


@pytest.mark.parametrize("path", sorted(PROGRAMS.glob("manual/*.py")), ids=lambda path: path.stem)
def test_a_snippet_of_its_manual_runs(path, run):
    assert run(path)["__file__"] == str(path)


@pytest.mark.parametrize("game", ["dorasure", "dead-of-winter"])
def test_its_language_model_plays_a_whole_game(game, run, capsys):
    run(EXAMPLES / "language_model.py", game)
    assert "; 0 replies unread" in capsys.readouterr().out


def test_its_pettingzoo_loop_pays_every_agent(run, capsys):
    run(EXAMPLES / "pettingzoo_loop.py")
    assert len(capsys.readouterr().out.splitlines()) == 3


def test_its_maskable_ppo_trains_a_model_that_eval_takes(run):
    run(EXAMPLES / "maskable_ppo.py")
    assert main(["eval", "dorasure", "sb3:dorasure.zip", "--games", "20"]) == 0


def test_its_bot_plays_without_a_forfeit():
    results = evaluate("dorasure", f"{EXAMPLES / 'custom_bot.py'}:Cautious", games=10)
    assert (results.results[0].games, results.forfeited_games) == (10, 0)


def test_its_pack_of_cards_is_valid():
    assert main(["content", "check", str(EXAMPLES / "custom_card.toml")]) == 0


def test_its_third_game_is_played_searched_trained_on_and_evaluated(tmp_path):
    engine = runpy.run_path(str(PROGRAMS / "kuhn.py"))["ENGINE"]
    game = turncoat.Game(engine)
    batch = Batch(game, 8)
    batch.reset(range(8))
    play_out(batch, baseline(game, "expert"))
    assert batch.rewards().sum(axis=1).tolist() == [1] * 8
    assert SearchAgent(game, 50).act(game.new(0).view()) in (0, 1)

    recipe = Recipe(steps=1000, games=64, batch_size=128, actor=[64], critic=[64])
    folder = train(game, tmp_path / "run", "both", recipe, quiet=True)
    assert load_policy(folder, game).inspect(game.new(0).view()).probabilities.sum() > 0.999
    assert {result.games for result in evaluate(game, [folder], games=10).results} == {10}

    env = turncoat.aec_env(engine)
    env.reset(seed=0)
    env.step(1)
    assert [event.kind for event in env.unwrapped.game_state.events(0)] == [0, 1]
