import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(("game", "letter"), [("dorasure", "D"), ("dead-of-winter", "W")])
def test_every_numbered_rule_is_in_the_manual_and_named_by_a_test(game, letter):
    page = (ROOT / f"docs/{game}.md").read_text("utf-8")
    section = page.partition("\n## Rules\n")[2].partition("\n## ")[0]
    rules = re.findall(r"^\| ([DW]\d+) ", section, re.MULTILINE)
    assert rules == [f"{letter}{number}" for number in range(1, 36)]
    files = ROOT.glob(f"tests/{game.replace('-', '_')}/**/*.py")
    names = " ".join(re.findall(r"def (test_\w+)", "".join(p.read_text("utf-8") for p in files)))
    assert [rule for rule in rules if f"_{rule.lower()}_" not in names] == []
