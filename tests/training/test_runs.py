"""Run folders: nothing is lost, and nothing is overwritten."""

import csv
import errno
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from stable_baselines3.common.callbacks import BaseCallback

from tests.ray_cluster import ray_cluster  # noqa: F401
from tests.tables import game_at
from tests.training import extractors
from tests.training.tiny import stop_after, tiny, weights
from turncoat import Game
from turncoat.agents.policy import load_policy
from turncoat.errors import InputError
from turncoat.evaluation import evaluate
from turncoat.files.tensors import read_tensors
from turncoat.training import Recipe, SelfPlayPPO, shipped_recipe, train
from turncoat.training.rollouts import play_here
from turncoat.training.runs import trainer
from turncoat.training.runs.folder import Run
from turncoat.training.runs.plan import read_plan

KUHN = game_at("kuhn")
ROOT = Path(__file__).parents[2]
SETTINGS = {"steps": 3000, "cloning_steps": 500, "guided": True, "checkpoint_seconds": 0}
RECIPE = tiny(**SETTINGS)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return train(KUHN, tmp_path_factory.mktemp("run"), recipe=RECIPE, quiet=True)


def test_a_run_folder_records_how_it_was_made(unbroken):
    plan = json.loads((unbroken / "run.json").read_text())
    assert plan["recipe"] == RECIPE.model_dump(mode="json")
    assert (plan["game"], plan["role"], plan["content_hash"]) == ("kuhn", "both", KUHN.content_hash)
    assert {"turncoat", "torch", "sb3-contrib"} <= set(plan["versions"])
    rows = list(csv.DictReader((unbroken / "progress.csv").read_text().splitlines()))
    assert int(rows[-1]["steps"]) >= 3000
    assert 0 <= float(rows[-1]["traitor/reward_against_expert"]) <= 1
    (events,) = (unbroken / "tensorboard").iterdir()
    assert b"loyal/value_loss" in events.read_bytes()


def test_another_seed_gives_another_run(unbroken, tmp_path):
    train(KUHN, tmp_path, recipe=tiny(**SETTINGS, seed=1), quiet=True)
    assert weights(tmp_path) != weights(unbroken)


@pytest.mark.parametrize("updates", [0, 2, 14])
def test_a_run_resumed_after_ctrl_c_ends_exactly_as_an_unbroken_one(
    unbroken, tmp_path, monkeypatch, updates
):
    left = iter(range(updates))

    def interrupted(matches, cores):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return play_here(matches, cores)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "play_here", interrupted)
        train(KUHN, tmp_path, recipe=RECIPE, quiet=True)
    train(KUHN, tmp_path, resume=True, quiet=True)
    assert weights(tmp_path) == weights(unbroken)


def test_a_run_killed_at_any_moment_opens_and_resumes(unbroken, tmp_path):
    code = f"""
import sys
from tests.training.test_runs import KUHN, RECIPE, train
train(KUHN, {str(tmp_path)!r}, recipe=RECIPE, resume=sys.argv[1] == "True", quiet=True)
"""
    policy = tmp_path / "policy.safetensors"
    for resume, delay in ((False, 0.013), (True, 0.041)):
        before = policy.stat().st_mtime_ns if resume else None
        with subprocess.Popen([sys.executable, "-c", code, str(resume)], cwd=ROOT) as child:
            while not policy.exists() or policy.stat().st_mtime_ns == before:
                assert child.poll() is None
                time.sleep(0.005)
            time.sleep(delay)
            child.kill()
        assert load_policy(tmp_path, KUHN).act(KUHN.new(0).view()) in (0, 1)
    train(KUHN, tmp_path, resume=True, quiet=True)
    assert weights(tmp_path) == weights(unbroken)
    assert not list(tmp_path.glob("*.part"))


@pytest.mark.parametrize("writes", [7, 8, 9])
def test_a_full_disk_leaves_the_last_checkpoint_whole(unbroken, tmp_path, monkeypatch, writes):
    left, write = iter(range(writes)), Path.write_bytes

    def filling(path, data):
        if next(left, None) is None:
            write(path, data[: len(data) // 2])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"cannot write .*No space"):
        patch.setattr(Path, "write_bytes", filling)
        train(KUHN, tmp_path, recipe=RECIPE, quiet=True)
    load_policy(tmp_path, KUHN)
    train(KUHN, tmp_path, resume=True, quiet=True)
    assert weights(tmp_path) == weights(unbroken)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"recipe": RECIPE}, "already holds a run; add --resume"),
        ({"resume": True, "role": "loyal"}, "its role was both, not loyal"),
        ({"resume": True, "recipe": tiny(**SETTINGS, seed=4)}, "its seed was 0, not 4"),
    ],
)
def test_an_existing_run_is_left_as_it_was(unbroken, arguments, message):
    before = contents(unbroken)
    with pytest.raises(InputError, match=message):
        train(KUHN, unbroken, **arguments)
    assert contents(unbroken) == before


def test_a_folder_of_other_files_or_in_use_is_refused(unbroken, tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(InputError, match="not an empty folder"):
        train(KUHN, tmp_path, recipe=RECIPE)
    with pytest.raises(InputError, match="no run to resume"):
        train(KUHN, tmp_path, resume=True)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]
    with Run(unbroken).claimed(), pytest.raises(InputError, match="another process"):
        train(KUHN, unbroken, resume=True)


@pytest.mark.parametrize("damage", ["cut", "zeroed", "resized", "removed"])
def test_a_checkpoint_that_cannot_be_used_is_refused(unbroken, tmp_path, damage):
    folder = Path(shutil.copytree(unbroken, tmp_path / "run"))
    checkpoint, plan = folder / "checkpoint.safetensors", folder / "run.json"
    if damage == "cut":
        checkpoint.write_bytes(checkpoint.read_bytes()[:-1])
    elif damage == "zeroed":
        checkpoint.write_bytes(checkpoint.read_bytes()[:-4000] + bytes(4000))
    elif damage == "removed":
        checkpoint.unlink()
    else:
        plan.write_text(plan.read_text().replace("      64\n", "      128\n"))
    with pytest.raises(InputError, match=r"checkpoint\.safetensors"):
        train(KUHN, folder, resume=True)


@pytest.mark.parametrize("sample", ["run-1", "run-2", "run-3"])
def test_a_stored_sample_run_can_be_extended(tmp_path, sample):
    folder = Path(shutil.copytree(ROOT / "tests" / "samples" / sample, tmp_path / "run"))
    before, recipe = weights(folder), read_plan(folder).recipe
    longer = recipe.changed({"steps": recipe.steps + 1000}, "the test")
    train(KUHN, folder, recipe=longer, resume=True, quiet=True)
    assert weights(folder) != before
    assert read_plan(folder).recipe.steps == longer.steps
    assert longer.stages or read_plan(folder).recipe == longer


def test_ray_gives_the_same_weights_even_when_a_worker_is_killed(
    ray_cluster,  # noqa: F811
    tmp_path,
    monkeypatch,
):
    game, recipe = game_at("dorasure"), tiny(steps=8000, checkpoint_seconds=0)
    train(game, tmp_path / "here", recipe=recipe, quiet=True)
    killed, save = [], Run.save

    def saving(run, model):
        if not killed:
            killed.extend(ray_cluster.workers())
            for worker in killed:
                ray_cluster.kill_worker(worker)
        save(run, model)

    monkeypatch.setattr(Run, "save", saving)
    train(game, tmp_path / "ray", recipe=recipe, ray=ray_cluster.address, quiet=True)
    assert killed
    assert weights(tmp_path / "ray") == weights(tmp_path / "here")


@pytest.mark.parametrize(
    ("settings", "given"),
    [
        ({"network": "gru", "eval_every": 200, "eval_games": 40}, {}),
        ({}, {"network": f"{extractors.__file__}:Busy", "others": f"{extractors.__file__}:Dice"}),
        (
            {"actor": [128, 128], "critic": [128, 64], "cloning_steps": 100},
            {"network": extractors.Suspects},
        ),
    ],
    ids=["gru", "extractor", "whole"],
)
def test_ray_gives_the_same_weights_for_any_network_and_opponent(
    ray_cluster,  # noqa: F811
    tmp_path,
    settings,
    given,
):
    given = given | {"recipe": tiny(steps=400, games_at_once=40, **settings), "quiet": True}
    train(KUHN, tmp_path / "here", **given)
    train(KUHN, tmp_path / "ray", ray=ray_cluster.address, **given)
    assert weights(tmp_path / "ray") == weights(tmp_path / "here")


def test_a_failure_on_a_ray_worker_is_reported_as_it_would_be_here(
    ray_cluster,  # noqa: F811
    tmp_path,
    monkeypatch,
):
    monkeypatch.setattr(SelfPlayPPO, "rehearse", lambda model: setattr(model, "_rehearsed", 1))
    bot = f"{extractors.__file__}:ExitingBot"
    with pytest.raises(InputError, match=r"^the agent .*exitingbot failed: .*os\._exit"):
        train(KUHN, tmp_path, "loyal", tiny(), others=bot, ray=ray_cluster.address, quiet=True)


def test_a_new_run_records_its_revision_and_an_old_one_keeps_its_own(tmp_path):
    game, new = Game("dead-of-winter"), tmp_path / "new"
    train(game, new, "traitor", tiny(steps=1, games=1), quiet=True)
    assert read_plan(new).options == {"revision": game.options["revision"]}
    old = shutil.copytree(ROOT / "tests" / "release" / "files" / "run", tmp_path / "old")
    train(game, old, resume=True, quiet=True)
    assert read_plan(old).options["revision"] == 0
    with pytest.raises(InputError, match="its revision was 0, not 1"):
        train(game.with_options(revision=1), old, resume=True)


def rows_of(folder):
    return list(csv.DictReader((folder / "progress.csv").read_text().splitlines()))


@pytest.mark.parametrize(("game", "steps"), [("dead-of-winter", 15_000), ("dorasure", 3000)])
def test_a_short_run_takes_about_the_steps_that_were_asked_for(tmp_path, game, steps):
    recipe = shipped_recipe(game, "both" if "winter" in game else "cooperative")
    train(game, tmp_path, recipe=recipe.changed({"steps": steps, "eval_every": 0}), quiet=True)
    assert steps <= int(rows_of(tmp_path)[-1]["steps"]) < 1.25 * steps


STAGES = [
    {"steps": 1000, "league": {"expert": 1}},
    {"steps": 1500, "games": 32, "exploiters": 2, "league.current": 1, "league.past": 1},
    {"steps": 1000, "learning_rate": 1e-4, "exploiter.actor": [128], "guided": True},
]


def test_stages_each_change_the_one_before_and_resume_anywhere(tmp_path):
    recipe = Recipe(stages=STAGES, games=64, cloning_steps=400, actor=[64], batch_size=128)
    given, seen = {"role": "loyal", "recipe": recipe, "quiet": True}, {}

    def watch(scope, _):
        model = scope["self"]
        now = model.phase().recipe.games, model.league.odds["current"], model.cloning
        return seen.setdefault(model.stage, now)

    train(KUHN, tmp_path / "whole", callback=watch, **given)
    assert seen == {0: (64, 0, True), 1: (32, 1, False), 2: (32, 1, False)}
    assert 3500 <= int(rows_of(tmp_path / "whole")[-1]["steps"]) < 3600
    assert load_policy(tmp_path / "whole", KUHN).networks[0].guide == "expert"
    train(KUHN, tmp_path / "parts", callback=stop_after(5), **given)
    for updates in (20, 35, 50, 10**3):
        train(KUHN, tmp_path / "parts", resume=True, quiet=True, callback=stop_after(updates))
    assert weights(tmp_path / "parts") == weights(tmp_path / "whole")
    assert {name[:5] for name in weights(tmp_path / "whole") if "past" in name} == {
        "past0",
        "past1",
        "past2",
    }

    train(KUHN, tmp_path / "whole", recipe=recipe.changed({"steps": 3800}), resume=True, quiet=True)
    stages = read_plan(tmp_path / "whole").recipe.stages
    assert [stage["steps"] for stage in stages] == [1000, 1500, 1300]


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        ({"league": {"expret": 1}}, "did you mean 'expert'"),
        ({"mix": [{"plaers": 2}]}, "did you mean 'players'"),
        ({"shaping": {"nothing": 1}}, "no field 'nothing'"),
        ({"teacher": "expret", "anchor": 1}, "teacher: .*did you mean 'expert'"),
        ({"exploiters": 1, "exploiter": {"actor": []}}, "at least one hidden layer"),
    ],
)
def test_a_late_stage_that_does_not_fit_is_refused_before_there_is_a_run(tmp_path, stage, message):
    with pytest.raises(InputError, match=message):
        train(KUHN, tmp_path / "run", "loyal", Recipe(stages=[{"steps": 9}, {"steps": 9} | stage]))
    assert not (tmp_path / "run").exists()


def test_evaluations_are_listed_change_no_weight_and_keep_the_best_policy(tmp_path):
    """The second stage unlearns the bluff that beats `expert`."""
    cloning = {"cloning_steps": 4000, "cloning_rate": 0.02, "cloning_batch_size": 32, "anchor": 50}
    stages = [{"steps": 8000}, {"steps": 4000} | cloning]
    recipe = Recipe(stages=stages, games=256, batch_size=128, learning_rate=5e-3, actor=[64])
    given = {"role": "loyal", "others": "expert", "quiet": True}
    watched = recipe.changed({"eval_every": 4000, "eval_games": 4000})
    run = train(KUHN, tmp_path / "watched", recipe=watched, **given)
    assert weights(run) == weights(train(KUHN, tmp_path / "plain", recipe=recipe, **given))
    rows = [row for row in rows_of(run) if row["eval/wins"]]
    assert [int(row["steps"]) // 4000 for row in rows] == [1, 2, 3]
    rates = [float(row["eval/wins"]) for row in rows]
    assert rates[-1] == pytest.approx(float(rows[0]["eval/wins_of_expert"]), abs=0.01)
    agents = {"best": run / "best.safetensors", "last": run}
    best, last = evaluate(KUHN, agents, role="loyal", others="expert", games=4000).results
    assert (best.win_rate, last.win_rate) == pytest.approx((max(rates), rates[-1]), abs=0.02)
    assert best.win_rate > last.win_rate + 0.01


def test_a_callback_sees_the_final_weights_and_what_it_records_is_listed(tmp_path):
    class Records(BaseCallback):
        def _on_step(self):
            self.logger.record("mine/steps", np.int64(self.num_timesteps))
            self.logger.record("mine/words", "no number")
            self.model.agent().save(tmp_path / "seen.safetensors")
            return True

    run = train(KUHN, tmp_path / "run", recipe=RECIPE, callback=Records(), quiet=True)
    assert (tmp_path / "seen.safetensors").read_bytes() == (run / "policy.safetensors").read_bytes()
    assert rows_of(run)[-1]["mine/steps"] == rows_of(run)[-1]["steps"]


def test_a_checkpoint_may_be_larger_than_a_policy_file(unbroken, tmp_path, monkeypatch):
    folder = shutil.copytree(unbroken, tmp_path / "run")
    monkeypatch.setattr(read_tensors, "__defaults__", (True, 1000))
    train(KUHN, folder, resume=True, quiet=True)
    assert weights(folder) == weights(unbroken)
