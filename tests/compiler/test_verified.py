"""Only our own rules, as they were verified, run without checks."""

import re

import pytest

from tests import kuhn
from tests.test_package import shipped_files
from turncoat.compiler import settings, verified
from turncoat.core.kernels import steps
from turncoat.dead_of_winter.engine import ENGINE as WINTER
from turncoat.dorasure.engine import ENGINE as DORASURE


@pytest.fixture
def digests(monkeypatch):
    now = {package: verified._digest(package) for package in verified._digests()}
    monkeypatch.setattr(verified, "_digests", lambda: now)
    monkeypatch.setattr(settings, "STRICT", False)
    monkeypatch.setattr(settings, "UNCHECKED", False)
    verified.needs_checks.cache_clear()
    yield now
    verified.needs_checks.cache_clear()


def checked():
    return [verified.needs_checks(steps(e).try_action) for e in (DORASURE, WINTER, kuhn.ENGINE)]


def test_a_game_from_outside_is_checked_and_ours_are_not(digests):
    assert (checked(), verified.edited()) == ([False, False, True], [])


@pytest.mark.parametrize("package", ["turncoat.dead_of_winter.rules", "turncoat.dead_of_winter"])
def test_an_edit_turns_on_the_checks_of_all_that_reaches_it(digests, package):
    digests[package] = "as it was"
    assert (checked(), verified.edited()) == ([False, True, True], [package])


@pytest.mark.skipif(settings.STRICT, reason="run.py verify renews the stamp after these tests")
def test_the_stamp_is_that_of_the_code_as_it_stands():
    assert verified.edited() == [], "these run with checks until you run: python3 run.py verify"


def test_the_stamp_notices_an_edit_to_any_file_of_a_package(tmp_path, monkeypatch):
    (package := tmp_path / "stamped").mkdir()
    (package / "__init__.py").write_text("")
    (package / "rules.py").write_text("LIMIT = 1")
    monkeypatch.syspath_prepend(tmp_path)
    stamp = {"stamped": verified._digest("stamped")}
    monkeypatch.setattr(verified, "_digests", lambda: stamp)
    monkeypatch.setattr(verified, "_digest", verified._digest.__wrapped__)
    assert verified.edited() == []
    (package / "rules.py").write_text("LIMIT = 2")
    assert verified.edited() == ["stamped"]


def test_every_package_of_compiled_code_is_listed():
    users = {
        name.rpartition("/")[0].replace("/", ".")
        for name, path in shipped_files().items()
        if name.endswith(".py") and re.search(r"^ *@(rule|entry)$", path.read_text("utf-8"), re.M)
    }
    assert "turncoat.core" in users
    assert users - set(verified._digests()) == set()


@pytest.mark.parametrize(("switch", "expected"), [("STRICT", True), ("UNCHECKED", False)])
def test_the_switch_decides_for_all_code(digests, monkeypatch, switch, expected):
    monkeypatch.setattr(settings, switch, True)
    assert checked() == [expected] * 3
