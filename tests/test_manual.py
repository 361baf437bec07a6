import re
from importlib import import_module
from pathlib import Path

import pytest

from docs.tables.__main__ import pages, refreshed
from turncoat.core import registry

ROOT = Path(__file__).parents[1]
every_page = pytest.mark.parametrize("page", [ROOT / "README.md", *pages()], ids=lambda p: p.name)


def python_in(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.M)


@every_page
def test_generated_tables_are_current(page):
    assert page.read_text("utf-8") == refreshed(page), "run: python -m docs.tables"


@every_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@every_page
def test_python_examples_run(page, tmp_path, monkeypatch):
    """A page's examples run in order, as one program."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(registry, "_registered", {})
    names = {"__name__": "example"}
    for code in python_in(page):
        exec(code, names)


def test_the_reference_lists_names_that_exist_and_all_that_the_manual_and_examples_import():
    listed = set()
    text = (ROOT / "docs/reference.md").read_text("utf-8")
    for module, names in re.findall(r"^\| `(turncoat[\w.]*)` \| (.*?) \|", text, re.M):
        listed |= {(module, name) for name in re.findall(r"`(\w+)`", names)}
    assert [pair for pair in listed if not hasattr(import_module(pair[0]), pair[1])] == []

    wanted = {
        (module, name)
        for module in ("turncoat", "turncoat.training", "turncoat.evaluation")
        for name in import_module(module).__all__
    }
    for path in [*pages(), *ROOT.glob("examples/**/*.py"), ROOT / "tests/kuhn.py"]:
        lines = re.findall(r"^ *from (turncoat\S*) import (.*)", path.read_text("utf-8"), re.M)
        wanted |= {(module, name) for module, names in lines for name in names.split(", ")}
    assert {
        pair for pair in wanted - listed if not pair[0].startswith("turncoat.dorasure")
    } == set()
