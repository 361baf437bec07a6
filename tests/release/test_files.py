"""What the last release stored opens, and means what it meant."""

import json
import shutil
from pathlib import Path

import pytest

from turncoat import Game
from turncoat.cli import main
from turncoat.evaluation import evaluate, read_replay, read_results, resolve

FILES = Path(__file__).with_name("files")
NAMES_NOW = {"trained": "trained-1"}
every_replay = pytest.mark.parametrize(
    "path", sorted(FILES.glob("replays/*.json")), ids=lambda path: path.stem
)
both_games = pytest.mark.parametrize("name", ["dorasure", "dead-of-winter"])


@every_replay
def test_a_replay_verifies_and_its_agents_would_play_it_again(path):
    replay = read_replay(path)
    game = replay.make_game()
    agents = [resolve(NAMES_NOW.get(name, name), game) for name in replay.agents]
    state = game.new(replay.seed)
    for action in replay.actions:
        assert agents[state.seat].act(state.view()) == action
        state.step(action)
    assert state.rewards() == replay.result.rewards


@pytest.mark.parametrize(("name", "number"), [("dorasure", 3), ("dead-of-winter", 6)])
def test_a_whole_exported_pack_still_gives_its_games(name, number):
    pack, replay = FILES / f"{name}.toml", read_replay(FILES / f"replays/{name}-{number}.json")
    assert main(["content", "check", str(pack)]) == 0
    assert Game(name, pack, **replay.make_game().options).content_hash == replay.content_hash
    assert Game(name, pack).new(0).legal_actions()


@both_games
def test_the_first_suite_gives_the_stored_scores(name):
    def scores(results):
        return [(each.role, each.win_rate, each.outcomes) for each in results.results]

    stored = read_results(FILES / f"standard-1-{name}.json")
    again = evaluate(name, ["expert"], suite="standard-1", games=20)
    assert (scores(again), again.content_hash) == (scores(stored), stored.content_hash)


def test_a_run_is_extended_under_its_own_rules_and_then_plays(tmp_path):
    folder = shutil.copytree(FILES / "run", tmp_path / "run")
    before = json.loads((folder / "run.json").read_text())
    words = ["train", "dead-of-winter", "--out", str(folder), "--resume", "--steps", "6000"]
    assert main([*words, "--quiet"]) == 0
    after = json.loads((folder / "run.json").read_text())
    assert (after["recipe"]["steps"], after["content_hash"]) == (6000, before["content_hash"])
    assert after["options"].get("revision", 0) == 0
    for run in (FILES / "run", folder):
        assert evaluate("dead-of-winter", [run], role="traitor", games=5).results[0].games == 5
