import json
import os
import re
import shutil
from pathlib import Path

import pytest

from turncoat.dead_of_winter.bots.veteran.style import settings
from turncoat.evaluation.tuning import evolution, run
from turncoat.evaluation.tuning.__main__ import main

SAMPLE = Path(__file__).parents[2] / "samples" / "tuning-1.json"
SHORT = ["--roles", "cooperative", "--options", "players=2", "--games", "512"]
BRIEF = ["--games", "1", "--options", "players=3", "--weights", "calm"]
BOT = """
import os, sys

class Bot:
    def act(self, view):
        assert view.history
        if {when}:
            {slip}
        return view.legal_actions[0]
"""


@pytest.fixture
def few_trials(monkeypatch):
    monkeypatch.setattr(evolution, "PAIRS", 4)


def tuned(out, *arguments):
    assert main(["--out", str(out), *arguments]) == 0
    return settings(out)


def changes(style):
    usual = settings(None)
    return {key for key, value in style.items() if value != usual.get(key)} - {"extends"}


def test_it_mends_a_bad_weight_and_leaves_the_rest(tmp_path):
    lazy = tmp_path / "lazy.toml"
    lazy.write_text('format = "turncoat-style"\nversion = 1\nweights.idle = 3.0')
    more = ["--style", str(lazy), "--weights", "idle", "--rate", "1", "--spread", "1"]
    style = tuned(tmp_path / "out.toml", *SHORT, *more)
    assert style["weights.idle"] < 2
    assert changes(style) == {"weights.idle"}


def test_the_traitors_role_changes_only_the_betrayers_weights(tmp_path):
    more = ["--roles", "traitor", "--weights", "gre*", "--rate", "2", "--games", "1"]
    assert changes(tuned(tmp_path / "out.toml", *more)) == {"betrayer.greed"}


def test_a_run_that_is_stopped_and_resumed_gives_the_same_file(tmp_path, monkeypatch, capsys):
    whole, parts, evolve = tmp_path / "whole.toml", tmp_path / "parts.toml", run.evolve
    tuned(whole, *SHORT)

    def stopping(request, scenario, style, generation):
        if generation == 1:
            raise KeyboardInterrupt
        return evolve(request, scenario, style, generation)

    with monkeypatch.context() as patch:
        patch.setattr(run, "SAVE_EVERY", 0)
        patch.setattr(run, "evolve", stopping)
        assert main(["--out", str(parts), *SHORT]) == 130
    assert parts.read_text() != whole.read_text()
    assert main(["--out", str(parts), *SHORT, "--seed", "1", "--resume"]) == 2
    assert "begun with seed 0, not 1" in capsys.readouterr().err
    tuned(parts, *SHORT, "--resume")
    assert parts.read_text() == whole.read_text()


@pytest.mark.parametrize("sample", [SAMPLE, SAMPLE.with_name("tuning-2.json")])
def test_stored_progress_resumes(sample, tmp_path):
    saved = shutil.copy(sample, tmp_path / "out.toml.progress.json")
    style = tuned(tmp_path / "out.toml", *SHORT, "--weights", "calm", "--resume")
    assert changes(style) == {"weights.calm"}
    assert json.loads(Path(saved).read_text())["generation"] == 2


@pytest.mark.parametrize(
    ("old", "new"), [('"veteran"}', '"sleepr"}'), ("weights.calm", "plans.clam"), ("{", "")]
)
def test_damaged_progress_is_refused(old, new, tmp_path, capsys):
    (tmp_path / "out.toml.progress.json").write_text(SAMPLE.read_text().replace(old, new))
    assert main(["--out", str(tmp_path / "out.toml"), *SHORT, "--weights", "calm", "--resume"]) == 2
    assert "out.toml.progress.json" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--style sleepr", "sleeper"),
        ("--style missing.toml", "cannot read missing.toml"),
        ("--weights clam", "no weight is called 'clam'"),
        ("--weights calm --freeze c*", "no weight is left"),
        ("--roles spy", "roles"),
        ("--others exprt", "expert"),
        ("--objectives kill-all", "kill-them"),
        ("--options players", "KEY=VALUE"),
        ("--options players=9", "players"),
        ("--options objective=stockpile", "leave it out"),
        ("--roles traitor --options betrayer=never", "leave it out"),
        ("--games 0", "games"),
        ("--games 1.5", "games"),
        ("--roles cooperative --others veteran", "takes no seat"),
        ("--options betrayer=never --others veteran", "takes no seat"),
        ("--roles traitor --others traitor=veteran", "veteran takes no seat"),
        ("--others +1=expert +2=expert +3=greedy", "cannot go clockwise"),
    ],
)
def test_a_bad_request_is_refused_before_any_file_is_written(arguments, message, tmp_path, capsys):
    assert main(["--out", str(tmp_path / "out.toml"), *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.usefixtures("few_trials")
def test_a_file_is_replaced_only_with_overwrite_and_never_the_first_style(tmp_path, capsys):
    (out := tmp_path / "out.toml").write_text("mine")
    for more in ([], ["--resume"], ["--overwrite", "--style", str(out)]):
        assert main(["--out", str(out), *BRIEF, *more]) == 2
        assert "would replace" in capsys.readouterr().err
        assert out.read_text() == "mine"
    tuned(out, *BRIEF, "--overwrite")
    assert main(["--out", str(out), *BRIEF]) == 2
    assert "--resume" in capsys.readouterr().err


@pytest.mark.parametrize("edited", ["out.toml", "first.toml", "other.toml"])
@pytest.mark.usefixtures("few_trials")
def test_a_run_does_not_resume_over_an_edit(edited, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("first.toml", "other.toml"):
        Path(name).write_text('format = "turncoat-style"\nversion = 1\n')
    words = [*BRIEF, "--style", "first.toml", "--others", "veteran:other.toml"]
    tuned(Path("out.toml"), *words)
    tuned(Path("out.toml"), *words, "--resume")
    Path(edited).write_text(text := 'extends = "wary"\n' + Path(edited).read_text())
    assert main(["--out", "out.toml", *words, "--resume"]) == 2
    assert re.search(f"{edited} (was edited|has changed) since", capsys.readouterr().err)
    assert Path(edited).read_text() == text


@pytest.mark.usefixtures("few_trials")
def test_a_resumed_run_keeps_its_revision(tmp_path):
    whole, parts = tmp_path / "whole.toml", tmp_path / "parts.toml"
    words = ["--games", "1", "--weights", "calm"]
    tuned(whole, *words, "--options", "revision=0")
    stored = json.loads(Path(f"{whole}.progress.json").read_text())
    stored["request"]["options"].clear()
    Path(f"{parts}.progress.json").write_text(json.dumps(stored | {"generation": 0, "numbers": {}}))
    assert tuned(parts, *words, "--resume") == settings(whole)


@pytest.mark.usefixtures("few_trials")
def test_a_running_tuner_keeps_out_another_and_keeps_an_edit(tmp_path, monkeypatch, capsys):
    out, evolve = tmp_path / "out.toml", run.evolve

    def meanwhile(*arguments):
        assert main(["--out", str(out), *BRIEF, "--overwrite"]) == 2
        assert "another command is running" in capsys.readouterr().err
        out.write_text("mine")
        return evolve(*arguments)

    monkeypatch.setattr(run, "evolve", meanwhile)
    assert main(["--out", str(out), *BRIEF]) == 2
    assert out.read_text() == "mine"


def against(when, slip, folder, monkeypatch):
    monkeypatch.chdir(folder)
    Path("bot.py").write_text(BOT.format(when=when, slip=slip))
    return main(["--out", "out.toml", *BRIEF, "--others", "bot.py:Bot"])


@pytest.mark.parametrize("slip", ["sys.exit()", "os._exit(0)", "1 / 0", "return -1"])
@pytest.mark.usefixtures("few_trials")
def test_a_bot_that_forfeits_every_game_is_named_and_leaves_no_file(
    slip, tmp_path, monkeypatch, capsys
):
    assert against(True, slip, tmp_path, monkeypatch) == 2
    assert "forfeited every game, such as bot.py:Bot, in the game" in capsys.readouterr().err
    assert os.listdir(tmp_path) == ["bot.py"]


@pytest.mark.usefixtures("few_trials")
def test_forfeits_are_reported_and_a_change_of_folder_moves_nothing(tmp_path, monkeypatch, capsys):
    (home := tmp_path / "home").mkdir()
    slip = f"os.chdir({str(tmp_path)!r}) or 1 / 0"
    assert against("view.seat > 0", slip, home, monkeypatch) == 0
    assert re.search(r"won \d.*Left out \d+ forfeited.*ZeroDivisionError", capsys.readouterr().out)
    assert (os.getcwd(), os.listdir(tmp_path)) == (str(home), ["home"])
    assert changes(settings(home / "out.toml")) == {"weights.calm"}


@pytest.mark.usefixtures("few_trials")
def test_numbers_and_tables_are_typed_as_for_eval(tmp_path):
    def style(name, *words):
        return tuned(tmp_path / name, *BRIEF, "--weights", "*", "--roles", "traitor", *words)

    plain = style("a", "--others", "greedy")
    assert style("b", "--others", "greedy@2", "--games", "1e2") == plain
    assert style("c", "--others", "loyal=greedy") == plain
    assert style("d", "--others", "greedy", "expert@3") != plain
