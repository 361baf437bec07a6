"""A game from outside the package works everywhere by name."""

import dataclasses
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium
import pytest

import turncoat
from resistance.engine import ENGINE
from tests.examples import EXAMPLES
from turncoat.cli import main
from turncoat.core import registry
from turncoat.evaluation import read_replay

KUHN = Path(__file__).parents[1] / "kuhn.py"


@pytest.fixture
def registered(monkeypatch, tmp_path):
    monkeypatch.setattr(registry, "_registered", {})
    monkeypatch.chdir(tmp_path)
    turncoat.register(ENGINE)


def python(folder, *words, site=None):
    variables = os.environ | ({"PYTHONPATH": str(site)} if site else {})
    command = [sys.executable, *words]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_installed_game_is_played_by_workers_and_replayed_and_has_a_gymnasium_id(tmp_path):
    source, site = shutil.copytree(EXAMPLES / "resistance", tmp_path / "source"), tmp_path / "site"
    offline = "--no-deps", "--no-index", "--no-build-isolation"
    python(tmp_path, "-m", "pip", "install", *offline, "--target", site, source)
    shutil.rmtree(source)

    words = "eval resistance expert search:200 --spies 1 --open-votes --players 4 --games 6"
    words += " --workers 2 --replays games --json results.json"
    python(tmp_path, "-m", "turncoat.cli", *words.split(), site=site)
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["options"] == {"players": 4, "spies": 1, "open_votes": True}
    assert [result["games"] for result in results["results"]] == [6] * 4

    replay = next(tmp_path.glob("games/*.json"))
    assert "Verified: resistance" in python(
        tmp_path, "-m", "turncoat.cli", "replay", replay, site=site
    )
    for first in ("gymnasium, turncoat", "gymnasium, resistance.engine"):
        code = f"import {first}; print(gymnasium.make('turncoat/Resistance-v0').reset(seed=0)[1])"
        assert "action_mask" in python(tmp_path, "-c", code, site=site)


def test_a_game_that_a_script_defines_reaches_workers_and_pickles(tmp_path):
    shutil.copy(KUHN.with_suffix(".toml"), tmp_path / "script.toml")
    program = """
import pickle, sys, turncoat
from turncoat.evaluation import evaluate

turncoat.register(ENGINE)
state = turncoat.Game("kuhn").new(3)
assert pickle.loads(pickle.dumps(state)).game.engine is ENGINE
Path("state.pickle").write_bytes(pickle.dumps(state))
here, there = (evaluate("kuhn", ["expert"], games=1200, workers=n).to_json() for n in (1, 2))
assert here == there
print(state.text(0))
"""
    (tmp_path / "script.py").write_text(KUHN.read_text() + program)
    reader = "import pickle; print(pickle.load(open('state.pickle', 'rb')).text(0))"
    assert python(tmp_path, "script.py") == python(tmp_path, "-c", reader) != ""


def test_a_registered_game_is_trained_on_and_its_run_resumed_and_evaluated(registered, tmp_path):
    words = "train resistance --role both --players 4 --out run --quiet --set games=64"
    assert main([*words.split(), "--steps", "3000"]) == 0
    assert main(["train", "resistance", "--out", "run", "--resume", "--steps", "6000"]) == 0
    assert json.loads(Path("run/run.json").read_text())["options"] == {"players": 4}
    words = "eval resistance run --games 4 --replays games --html report.html"
    assert main(words.split()) == 0
    replays = [read_replay(path) for path in tmp_path.glob("games/*.json")]
    assert [sum(replay.verify().roles()) for replay in replays] == [2] * 8


def test_a_registered_game_has_environments_a_pack_and_a_benchmark(registered):
    envs = gymnasium.make_vec("turncoat/Resistance-v0", num_envs=3, role="traitor")
    spies = envs.unwrapped.game.observation_fields["spies"].slice
    assert envs.reset(seed=0)[0][:, spies].sum(axis=1).tolist() == [2, 2, 2]
    assert len(turncoat.aec_env("Resistance", players=4).possible_agents) == 4
    assert main(["content", "export", "resistance", "mine.toml"]) == 0
    assert main(["content", "check", "mine.toml"]) == 0
    words = "bench resistance --spies 1 --seconds 0.01 --repeats 1 --json speed.json"
    assert main(words.split()) == 0
    assert "one PettingZoo environment" in Path("speed.json").read_text()


def test_its_options_are_flags_with_help_and_their_values_are_checked(registered, capsys):
    with pytest.raises(SystemExit):
        main(["eval", "resistance", "--help"])
    words = " ".join(capsys.readouterr().out.split())
    assert "How many of them are spies: 1, 2 (default 2)" in words
    assert "--betrayer" not in words
    assert main(["eval", "resistance", "expert", "--spies", "3"]) == 2
    assert "spies" in capsys.readouterr().err


def test_an_option_named_like_a_commands_flag_gets_another(registered):
    class Options(ENGINE.options):
        seed: float = 0

    turncoat.register(dataclasses.replace(ENGINE, options=Options))
    words = "eval resistance expert --games 1 --seed 3 --game-seed 0.5 --json r"
    assert main(words.split()) == 0
    assert json.loads(Path("r").read_text())["options"]["seed"] == 0.5


@pytest.mark.parametrize(
    ("engine", "cause"),
    [
        ("resistance", "takes an Engine"),
        (dataclasses.replace(ENGINE, name="My Game"), "lower-case words"),
        (dataclasses.replace(ENGINE, name="dorasure"), "built-in game"),
        (dataclasses.replace(ENGINE, bots={}), "a bot named expert"),
    ],
)
def test_what_cannot_be_registered_is_refused(registered, engine, cause):
    with pytest.raises(turncoat.InputError, match=cause):
        turncoat.register(engine)
    assert registry.game_names() == ["dorasure", "dead-of-winter", "resistance"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("coup = absent:ENGINE", "cannot load the entry point .* No module named 'absent'"),
        ("coup = os:sep", "should name an Engine"),
        ("coup = resistance.engine:ENGINE", "should be called resistance"),
        ("coup = a:ENGINE\ncoup-v1 = b:ENGINE", "each provide the game coup"),
    ],
)
def test_a_faulty_entry_point_is_named_and_spoils_no_other_game(
    lines, cause, tmp_path, monkeypatch
):
    (folder := tmp_path / "coup-1.dist-info").mkdir()
    (folder / "METADATA").write_text("Name: coup\nVersion: 1\n")
    (folder / "entry_points.txt").write_text(f"[turncoat.games]\n{lines}\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_installed", registry._installed.__wrapped__)
    with pytest.raises(turncoat.InputError, match=cause):
        turncoat.Game("coup")
    assert turncoat.Game("dorasure").name == "dorasure"
