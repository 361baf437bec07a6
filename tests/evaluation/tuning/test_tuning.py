import json
import shutil
from pathlib import Path

import pytest

from turncoat.dead_of_winter.bots.veteran.style import settings
from turncoat.evaluation.tuning import run
from turncoat.evaluation.tuning.__main__ import main

SAMPLE = Path(__file__).parents[2] / "samples" / "tuning-1.json"
SHORT = ["--roles", "cooperative", "--options", "players=2", "--games", "512"]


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


def test_stored_progress_resumes(tmp_path):
    saved = shutil.copy(SAMPLE, tmp_path / "out.toml.progress.json")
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
    ],
)
def test_a_bad_request_is_refused_before_any_file_is_written(arguments, message, tmp_path, capsys):
    assert main(["--out", str(tmp_path / "out.toml"), *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_file_is_never_overwritten(tmp_path, capsys):
    (out := tmp_path / "out.toml").write_text("mine")
    assert main(["--out", str(out)]) == 2
    assert "--resume" in capsys.readouterr().err
    assert out.read_text() == "mine"
