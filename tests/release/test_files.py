"""What earlier releases stored opens, and means what it meant."""

import json
import shutil
from pathlib import Path

import pytest

from tests.tables import game_at
from turncoat import Game
from turncoat.cli import main
from turncoat.evaluation import evaluate, read_replay, read_results, resolve
from turncoat.training import SelfPlayPPO, train
from turncoat.training.runs.plan import read_plan

FILES = Path(__file__).with_name("files")
SECOND = FILES / "1cf5b64"
OPINIONS = json.loads((SECOND / "opinions.json").read_text())
every_replay = pytest.mark.parametrize(
    "path", sorted(FILES.glob("**/replays/*.json")), ids=lambda path: path.stem
)
both_games = pytest.mark.parametrize("name", ["dorasure", "dead-of-winter"])


@every_replay
def test_a_replay_verifies_and_its_agents_would_play_it_again(path):
    replay = read_replay(path)
    game = replay.make_game()
    then = {"trained": "trained-2" if SECOND in path.parents else "trained-1"}
    agents = [resolve(then.get(name, name), game) for name in replay.agents]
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


def test_a_whole_pack_of_revision_1_still_gives_its_games():
    replay = read_replay(SECOND / "replays" / "dead-of-winter-wiki.json")
    game = Game("dead-of-winter", SECOND / "dead-of-winter.toml", **replay.make_game().options)
    assert game.content_hash == replay.content_hash


def game_of(name):
    winter = Game("dead-of-winter", revision=1, betrayer="always")
    return winter if "winter" in name else game_at("kuhn")


@pytest.mark.parametrize("name", OPINIONS)
def test_a_policy_has_the_opinion_that_it_had(name, monkeypatch):
    monkeypatch.chdir(SECOND)
    game, then = game_of(name), OPINIONS[name]
    now = resolve(name, game).inspect(game.new(then["seed"]).view())
    found = now.value, now.probabilities.max()
    assert found == pytest.approx((then["value"], then["likeliest"]), abs=1e-5)


@pytest.mark.parametrize("name", ["run-league", "run-winter", "torch:run-extractor"])
def test_a_run_resumes_from_its_weights_and_trains_on(name, tmp_path):
    folder = shutil.copytree(SECOND / name.removeprefix("torch:"), tmp_path / "run")
    game = Game("dead-of-winter") if "winter" in name else game_at("kuhn")
    given = {"network": f"{SECOND / 'mine.py'}:Mine"} if "torch" in name else {}
    rows, view = (folder / "progress.csv").read_text().count("\n"), OPINIONS[name]["seed"]

    def value():
        return (
            resolve(f"torch:{folder}", game_of(name)).inspect(game_of(name).new(view).view()).value
        )

    train(game, folder, resume=True, quiet=True, **given)
    assert value() == pytest.approx(OPINIONS[name]["value"], abs=1e-3)
    longer = read_plan(folder).recipe.changed({"steps": 2000})
    train(game, folder, recipe=longer, resume=True, quiet=True, **given)
    assert (folder / "progress.csv").read_text().count("\n") > rows
    assert value() != OPINIONS[name]["value"]


@pytest.mark.parametrize("name", ["model.zip", "model-extractor.zip"])
def test_a_saved_model_loads_and_trains_on(name):
    model, view = SelfPlayPPO.load(SECOND / name), game_at("kuhn").new(0).view()
    assert model.agent().inspect(view).value == pytest.approx(OPINIONS[f"sb3:{name}"]["value"])
    assert (model.num_timesteps >= 1000, len(model.past)) == (True, 2)
    assert model.learn(200, reset_num_timesteps=False).num_timesteps >= 1200
