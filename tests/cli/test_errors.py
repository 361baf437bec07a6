import shlex
import subprocess
import sys

import pytest

from turncoat.cli import COMMANDS, main


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("eval chess expert", "there is no game 'chess'"),
        ("eval dorasure exprt", "did you mean 'expert'"),
        ("eval dorasure expert --rules wiki", "rules"),
        ("eval dead-of-winter expert --objective find-a-cur", "did you mean 'find-a-cure'"),
        ("eval dorasure expert --role traitor", "no traitor role"),
        ("train dorasure --heroes ninja ninja", "twice"),
        ("demo chess", "there is no game"),
        ("bench dorasure --players 9", "players"),
        ("replay absent.json", "absent.json"),
        ("content check absent.toml", "absent.toml"),
    ],
)
def test_bad_input_gives_status_2_and_one_line(words, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(words.split()) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_loads_no_heavy_library(command):
    words = [sys.executable, "-X", "importtime", "-m", "turncoat.cli", *command.split(), "--help"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout.startswith("usage: turncoat")
    assert "argparse" in loaded
    assert not loaded & {"numpy", "torch", "numba", "pydantic", "gymnasium"}


def test_a_missing_extra_is_named(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["serve", "--port", "0"]) == 2
    advice = shlex.split(capsys.readouterr().err.partition("the web extra; run: ")[2])
    assert advice == [sys.executable, "-m", "pip", "install", "turncoat[web]"]
