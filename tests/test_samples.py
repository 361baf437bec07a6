"""Files that users may have stored. They are never regenerated.

The sample run and policy are opened by the tests of training.
"""

import json
import shutil
from pathlib import Path

import pytest

from turncoat import Game
from turncoat.adapters.text import TextAgent
from turncoat.core.registry import find_engine
from turncoat.evaluation import evaluate, read_replay, read_results, resolve
from turncoat.evaluation.deduction.scores import Deduction
from turncoat.evaluation.exploitability import Exploit
from turncoat.evaluation.reports.html import page
from turncoat.training.recipe import Recipe

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize("game", ["dorasure", "dorasure-pack", "winter", "winter-pack"])
def test_a_replay_verifies(game):
    replay = read_replay(SAMPLES / f"replay-1-{game}.json")
    assert replay.verify().rewards() == replay.result.rewards


def test_a_replay_keeps_its_talk_and_reasoning():
    replay = read_replay(SAMPLES / "replay-2-talk.json")
    assert [each.say for each in replay.verify().view().talk] == ['I found "nothing" at the café.']
    assert replay.reasoning == {20: "Nobody can check.\nSo I say it.", 30: "Food first."}


@pytest.mark.parametrize("game", ["dorasure", "winter"])
def test_expert_still_plays_as_it_did(game):
    """Guided policies lean on its advice, so a better bot needs a new name."""
    replay = read_replay(SAMPLES / f"replay-1-{game}.json")
    table = replay.verify().game
    state, expert = table.new(replay.seed), resolve("expert", table)
    for action in replay.actions:
        assert expert.act(state.view()) == action
        state.step(action)


@pytest.mark.parametrize(
    ("game", "file", "content_hash"),
    [
        ("dorasure", "pack-1.toml", "d91c3c9c52307944"),
        ("dead-of-winter", "pack-1-winter.toml", "1039444e4809e6e6"),
    ],
)
def test_a_pack_gives_the_same_content(game, file, content_hash):
    then = find_engine(game).options.as_stored({})
    assert Game(game, SAMPLES / file, **then).content_hash == content_hash


def test_a_pack_for_revision_1_gives_the_same_content():
    game = Game("dead-of-winter", SAMPLES / "pack-2-winter.toml", revision=1)
    assert game.content_hash == "92d1e9804fd75183"


def test_a_pack_for_revision_2_gives_the_same_content():
    game = Game("dead-of-winter", SAMPLES / "pack-3-winter.toml", revision=2)
    assert game.content_hash == "1caf71b17b762345"


def test_a_recipe_opens():
    recipe = Recipe().with_file(SAMPLES / "recipe-1.toml")
    assert (recipe.steps, recipe.learning_rate, len(recipe.mix)) == (50_000, (1e-3, 1e-4), 2)


def test_a_recipe_of_version_2_changes_single_entries():
    recipe = Recipe().with_file(SAMPLES / "recipe-2.toml")
    assert recipe.league == Recipe().league | {"expert": 2, "veteran:wary": 1.5}
    assert recipe.entropy == (0.01, 0.01)


def test_a_recipe_of_version_3_has_stages():
    stages = Recipe().with_file(SAMPLES / "recipe-3.toml").each_stage()
    assert [(each.steps, each.league["expert"]) for each in stages] == [(600, 1), (400, 1)]
    assert (stages[1].league["current"], stages[1].learning_rate) == (2, (1e-3, 1e-4))


def test_a_best_responses_finding_opens():
    found = Exploit.model_validate_json((SAMPLES / "exploit-1.json").read_bytes())
    assert (found.agent, found.role, found.exploiter_win_rate) == ("veteran", "loyal", 0.524)
    game, files = Game("dead-of-winter", revision=1), [SAMPLES / "exploit-1.json"]
    results = evaluate(game, "veteran", role="loyal", games=2, exploits=files)
    assert results.exploitability[0].interval == found.interval


def test_results_open_whole():
    results = read_results(SAMPLES / "results-1.json")
    assert json.loads(results.to_json()) == json.loads((SAMPLES / "results-1.json").read_text())
    assert "greedy" in page(results)


def test_results_keep_what_a_language_model_was_asked():
    results = read_results(SAMPLES / "results-3.json")
    assert results.to_json() == (SAMPLES / "results-3.json").read_text()
    assert results.results[0].usage.fallbacks > 0


def test_a_deduction_opens():
    found = Deduction.model_validate_json((SAMPLES / "deduction-1.json").read_bytes())
    assert [score.agent for score in found.results] == ["veteran"]


def test_transcripts_keep_their_keys(tmp_path):
    agent = TextAgent(lambda prompt: "Hmm.", tries=1)
    evaluate("dorasure", agent, games=1, transcripts=tmp_path / "new.jsonl")
    then, now = (
        json.loads(path.read_text())
        for path in (SAMPLES / "transcript-1.jsonl", tmp_path / "new.jsonl")
    )
    assert then.keys() <= now.keys()


def test_an_evaluations_conduct_is_taken_up(tmp_path):
    folder = shutil.copytree(SAMPLES / "evaluation-3", tmp_path / "out")
    progress = json.loads((folder / "progress.json").read_text())
    progress["plan"]["versions"] = evaluate("dorasure", "greedy", games=1).versions
    (folder / "progress.json").write_text(json.dumps(progress))
    game, copy = Game("dead-of-winter", revision=1), tmp_path / "conduct.csv"
    evaluate(game, "veteran", role="traitor", games=1, out=folder, resume=True, conduct=copy)
    assert copy.read_bytes() == (SAMPLES / "evaluation-3" / "conduct.csv").read_bytes()


def test_an_evaluations_progress_opens(tmp_path):
    """Only the release that began an evaluation may finish it, so the sample names this one."""
    folder = shutil.copytree(SAMPLES / "evaluation-1", tmp_path / "out")
    progress = json.loads((folder / "progress.json").read_text())
    progress["plan"]["versions"] = evaluate("dorasure", "greedy", games=1).versions
    (folder / "progress.json").write_text(json.dumps(progress))
    (result,) = evaluate("dorasure", "greedy", games=5, out=folder, resume=True).results
    assert (result.games, result.win_rate) == (5, 0.2)


def test_a_finding_with_its_attempts_opens():
    found = Exploit.model_validate_json((SAMPLES / "exploit-2.json").read_bytes())
    assert [attempt.start for attempt in found.attempts] == ["trained-2", None]
    assert (found.exploiter_win_rate > 0.53, len(found.curve)) == (True, 10)
