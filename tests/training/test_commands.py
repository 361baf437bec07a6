import json
import re

import pytest

from tests.tables import game_at
from tests.training.tiny import tiny
from turncoat.cli import main
from turncoat.errors import InputError
from turncoat.training import train
from turncoat.training.recipe import Recipe

QUICK = ["--steps", "300", "--set", "games=4", "--set", "eval_games=4", "--quiet"]


def plan(folder):
    return json.loads((folder / "run.json").read_text())


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("game", "role"),
    [("dorasure", "cooperative")]
    + [("dead-of-winter", role) for role in ("cooperative", "loyal", "traitor", "both")],
)
def test_each_role_trains_and_the_suggested_command_measures_it(tmp_path, capsys, game, role):
    assert main(["train", game, "--role", role, *QUICK]) == 0
    assert plan(tmp_path / "runs" / f"{game}-{role}")["role"] == role
    suggested = capsys.readouterr().out.partition("turncoat ")[2].split()
    assert main([*suggested, "--games", "4", "--json", "results.json"]) == 0
    results = json.loads((tmp_path / "results.json").read_text())["results"]
    assert {result["agent"] for result in results} == {"expert", f"runs/{game}-{role}"}


def test_flags_replace_a_recipe_file_and_resume_remembers_both(tmp_path):
    (tmp_path / "mine.toml").write_text("seed = 5\ngames = 9\nepochs = 2\n")
    start = ["train", "dorasure", "--out", "run"]
    assert main([*start, "--recipe", "mine.toml", "--seed", "7", "--players", "2", *QUICK]) == 0
    assert main([*start, "--resume", "--steps", "600", "--quiet"]) == 0
    made = plan(tmp_path / "run")
    assert [made["recipe"][key] for key in ("seed", "games", "epochs", "steps")] == [7, 4, 2, 600]
    assert made["options"] == {"players": 2}
    assert main([*start, "--resume", "--players", "3"]) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("dorasure --role traitor", "is cooperative; train cooperative"),
        ("dead-of-winter --role traiter", "did you mean 'traitor'"),
        ("dead-of-winter --role traitor --betrayer never", "no traitor role"),
        ("dorasure --set gamse=3", "did you mean 'games'"),
        ("dorasure --set games", "KEY=VALUE"),
        ("dorasure --set actor=[100]", "multiple of 64"),
        ("dorasure --recipe missing.toml", "cannot read missing.toml"),
        ("dorasure --resume", "no run to resume"),
        ("dorasure --device cuda:99", "cannot use the device 'cuda:99'"),
        ("dorasure --device abacus", "cannot use the device 'abacus'"),
        ("dorasure --device meta", "cannot use the device 'meta'"),
        ("dorasure --network lstm", "mlp, gru, file.py:Class"),
        ("dorasure --network missing.py:Net", "cannot read missing.py"),
        ("dorasure --set actor=[]", "at least one hidden layer"),
        ("dorasure --start nowhere", "start: there is no agent or file"),
        ("dead-of-winter --others loyal=expert greedy", "name the agents in one way"),
        ("dorasure --set optimizer=muon", "optimizer is no longer a setting"),
        ("dorasure --set stages=[{steps=9,actor=[64]}]", "stages[0]: actor holds for the whole"),
        ("dorasure --ray nowhere", "cannot reach a Ray cluster"),
    ],
)
def test_bad_input_gives_one_message_and_no_folder(tmp_path, capsys, words, message):
    assert main(["train", *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recipe_reads_the_same_however_it_was_saved(tmp_path, encoding):
    text = "version = 1\r\n  Steps = 1e3  \r\n[League]\r\nExpert = 1\r\n"
    (tmp_path / "recipe.toml").write_bytes(text.encode(encoding))
    assert Recipe().with_file("recipe.toml") == Recipe(steps=1000, league={"expert": 1})


@pytest.mark.parametrize("line", ["version = 4", "games = true", "clip_range = nan", "league = {}"])
def test_a_bad_setting_is_named_with_its_file(tmp_path, line):
    (tmp_path / "recipe.toml").write_text(line)
    with pytest.raises(InputError, match=rf"recipe\.toml: {line.split()[0]}"):
        Recipe().with_file("recipe.toml")


@pytest.mark.parametrize("game", ["dorasure", "dead-of-winter"])
def test_the_demo_trains_and_prints_its_table(tmp_path, capsys, game):
    (tmp_path / "runs" / f"{game}-demo-1").mkdir(parents=True)
    assert main(["demo", game, "--steps", "100", "--games", "10"]) == 0
    table = capsys.readouterr().out
    assert all(name in table for name in ("random", "greedy", "expert", "new policy"))
    assert ("trained-2, its start" in table) == (game == "dead-of-winter")
    assert (tmp_path / "runs" / f"{game}-demo-2" / "policy.safetensors").exists()


def test_the_suggested_command_measures_the_table_that_was_trained_for(tmp_path, capsys):
    table = "--others veteran --players 5 --rules rulebook --no-talk"
    assert main(["train", "dead-of-winter", "--role", "traitor", *table.split(), *QUICK]) == 0
    first = capsys.readouterr().out
    assert main(["train", "dead-of-winter", "--role", "traitor", "--resume", "--quiet"]) == 0
    assert capsys.readouterr().out == first
    assert (
        main([*first.partition("turncoat ")[2].split(), "--games", "2", "--json", "out.json"]) == 0
    )
    found = json.loads((tmp_path / "out.json").read_text())
    assert [found["options"][key] for key in ("players", "rules", "talk")] == [5, "rulebook", False]
    assert "--others veteran" in first


def test_plot_draws_a_band_for_seeds_and_a_line_for_other_settings(tmp_path, capsys):
    for name, seed, games in (("a", 0, 64), ("b", 1, 64), ("$c_", 0, 32)):
        recipe = tiny(seed=seed, games=games, eval_every=500, eval_games=50)
        train(game_at("kuhn"), name, "loyal", recipe, quiet=True)
    assert main(["plot", "a", "b", "$c_", "--out", "curves.svg"]) == 0
    texts = re.findall(r"<!-- (.*) -->", (tmp_path / "curves.svg").read_text())
    assert {"eval/wins", "a, 2 seeds", "$c_", "expert"} <= set(texts)
    assert main(["plot", "a", "--column", "loyal/entropy", "--out", "curves.svg"]) == 0

    (tmp_path / "mine.png").write_text("a photograph")
    (tmp_path / "b" / "progress.csv").write_text("steps;wins\n1;0,5\n")
    for words, message in (
        ("a --out mine.png", "another kind"),
        ("a --out curves.txt", ".png, .svg or .pdf"),
        ("nowhere --out c.png", "no run to plot"),
        ("b --out c.png", "cannot read line 2"),
        ("a --column loyal/entrpy --out c.png", "did you mean 'loyal/entropy'"),
    ):
        assert main(["plot", *words.split()]) == 2
        assert message in capsys.readouterr().err
