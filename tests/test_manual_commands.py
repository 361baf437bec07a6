"""The shell commands of the README, the tutorial and the how-to pages, with less work to do."""

import re
import shlex
import shutil

import pytest

from tests.test_manual import ROOT
from turncoat.cli import main

PAGES = [ROOT / "README.md", ROOT / "docs/tutorial.md", *sorted(ROOT.glob("docs/how-to/*.md"))]
_FEW = ["--set", "games=2", "--set", "eval_games=2", "--set", "mix=[{}]"]
_SHORT = ["--steps", "150", *_FEW, "--quiet"]
LESS_WORK = {
    "train": _SHORT,
    "exploit": [*_SHORT, "--games", "2"],
    "eval": ["--games", "2"],
    "record": ["--games", "20"],
}
ELSEWHERE = r"run\.py|^(source|pip|export|transformers|MODEL=)|serve|openenv|llm:|MODEL|resistance"
"""These install, listen or need a model. Each has tests of its own, as the examples do."""


def commands_in(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)
    return "".join(blocks).replace("\\\n", "").splitlines()


def quick(page):
    lines = [line for line in commands_in(page) if not re.search(ELSEWHERE, line)]
    return [shlex.split(line, comments=True) for line in lines if line.startswith("turncoat ")]


@pytest.mark.parametrize("page", [page for page in PAGES if quick(page)], ids=lambda p: p.stem)
def test_a_pages_commands_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    for _, command, *words in quick(page):
        assert main([command, *words, *LESS_WORK.get(command, [])]) == 0, (command, words)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_file_that_a_command_names_is_there(page):
    named = re.findall(r"\b(?:examples|tests)/[\w/.]+", "\n".join(commands_in(page)))
    assert [name for name in named if not (ROOT / name).exists()] == []
