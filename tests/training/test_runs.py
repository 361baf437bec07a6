"""Run folders: nothing is lost, and nothing is overwritten."""

import csv
import errno
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.ray_cluster import ray_cluster  # noqa: F401
from tests.tables import game_at
from tests.training import extractors
from tests.training.tiny import tiny, weights
from turncoat import Game
from turncoat.agents.policy import load_policy
from turncoat.errors import InputError
from turncoat.training import trainer
from turncoat.training.rollouts import play_here
from turncoat.training.runs import Run
from turncoat.training.trainer import train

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

    def interrupted(matches):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return play_here(matches)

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


@pytest.mark.parametrize("sample", ["run-1", "run-2"])
def test_a_stored_sample_run_can_be_extended(tmp_path, sample):
    folder = Path(shutil.copytree(ROOT / "tests" / "samples" / sample, tmp_path / "run"))
    before, recipe = weights(folder), Run(folder).read_plan().recipe
    longer = recipe.changed({"steps": recipe.steps + 1000}, "the test")
    train(KUHN, folder, recipe=longer, resume=True, quiet=True)
    assert weights(folder) != before
    assert Run(folder).read_plan().recipe == longer


def test_ray_gives_the_same_weights_even_when_a_worker_is_killed(
    ray_cluster,  # noqa: F811
    tmp_path,
    monkeypatch,
):
    game, recipe = game_at("dorasure"), tiny(steps=8000, checkpoint_seconds=0)
    train(game, tmp_path / "here", recipe=recipe, quiet=True)
    killed, save = [], Run.save

    def saving(run, model, plan):
        if not killed:
            killed.extend(ray_cluster.workers())
            for worker in killed:
                ray_cluster.kill_worker(worker)
        save(run, model, plan)

    monkeypatch.setattr(Run, "save", saving)
    train(game, tmp_path / "ray", recipe=recipe, ray=ray_cluster.address, quiet=True)
    assert killed
    assert weights(tmp_path / "ray") == weights(tmp_path / "here")


@pytest.mark.parametrize(
    ("settings", "given"),
    [
        ({"network": "gru", "central_critic": True}, {}),
        ({}, {"network": f"{extractors.__file__}:Busy", "others": f"{extractors.__file__}:Dice"}),
    ],
    ids=["gru", "own"],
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
    monkeypatch.setattr(trainer, "_rehearse", lambda model: None)
    bot = f"{extractors.__file__}:ExitingBot"
    with pytest.raises(InputError, match=r"^the agent .*exitingbot failed: .*os\._exit"):
        train(KUHN, tmp_path, "loyal", tiny(), others=bot, ray=ray_cluster.address, quiet=True)


def test_a_new_run_records_its_revision_and_an_old_one_keeps_its_own(tmp_path):
    game, new = Game("dead-of-winter"), tmp_path / "new"
    train(game, new, "traitor", tiny(steps=1, games=1), quiet=True)
    assert Run(new).read_plan().options == {"revision": game.options["revision"]}
    old = shutil.copytree(ROOT / "tests" / "release" / "files" / "run", tmp_path / "old")
    train(game, old, resume=True, quiet=True)
    assert Run(old).read_plan().options["revision"] == 0
    with pytest.raises(InputError, match="its revision was 0, not 1"):
        train(game.with_options(revision=1), old, resume=True)
