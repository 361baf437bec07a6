"""Compiled code is cached, shared, and never stale. Each start is a real process."""

import os
import subprocess
import sys

import pytest

LIMITS = """
from enum import IntEnum
from turncoat.compiler.records import Record, i8
from turncoat.compiler.language import rule

BONUS = 1

class Kind(IntEnum):
    BIG = 10

class Hand(Record):
    first: i8
    second: i8

@rule
def worth(hand: Hand, extra: int = 100) -> int:
    return hand.second * Kind.BIG + BONUS + extra
"""
MAIN = """
import sys
import limits
from turncoat.compiler.native import call
from turncoat.compiler.records import from_bytes
from turncoat.compiler.language import entry

@entry
def score(hand: limits.Hand) -> int:
    return limits.worth(hand)

print(call(score, from_bytes(limits.Hand, bytes([2, 3]))), "numba" in sys.modules)
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "limits.py").write_text(LIMITS)
    (tmp_path / "main.py").write_text(MAIN)
    return tmp_path


def launch(project, **variables):
    switches = {"NUMBA_CACHE_DIR": str(project / "cache"), "NUMBA_DISABLE_JIT": "0"}
    return subprocess.Popen(
        [sys.executable, "-B", project / "main.py"],
        env=os.environ | switches | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def start(project, **variables):
    output, errors = launch(project, **variables).communicate()
    return output.strip(), errors


def test_only_the_first_start_compiles_and_it_says_so(project):
    output, errors = start(project)
    assert output == "131 True"
    assert "compiling" in errors
    assert start(project) == ("131 False", "")
    assert {path.name for path in project.iterdir()} == {"cache", "limits.py", "main.py"}


def test_every_kind_of_edit_in_another_file_takes_effect(project):
    start(project)
    for old, new, result in [
        ("BONUS = 1", "BONUS = 2", "132 True"),
        ("BIG = 10", "BIG = 20", "161 True"),
        ("= 100", "= 200", "231 True"),
        ("+ extra", "- extra", "-69 True"),
        ("first: i8\n    second: i8", "second: i8\n    first: i8", "121 True"),
        ("BONUS = 1", "# A comment moves every line.\nBONUS = 1", "131 False"),
    ]:
        (project / "limits.py").write_text(LIMITS.replace(old, new))
        assert start(project)[0] == result


def test_processes_that_start_together_compile_once(project):
    outputs = [child.communicate()[0] for child in [launch(project) for _ in range(3)]]
    assert sorted(outputs) == ["131 False\n", "131 False\n", "131 True\n"]


def test_a_damaged_cache_is_rebuilt(project):
    start(project)
    for path in (project / "cache" / "turncoat").iterdir():
        path.write_bytes(path.read_bytes()[:-40])
    assert start(project)[0] == "131 True"
    assert start(project)[0] == "131 False"


def test_it_runs_with_nowhere_to_cache(project):
    assert start(project, NUMBA_CACHE_DIR=str(project / "main.py" / "cache"))[0] == "131 True"


def test_compilation_can_be_turned_off(project):
    assert start(project, NUMBA_DISABLE_JIT="1") == ("131 False", "")


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("local_ints(2)[hand.first] = 1", "IndexError"),
        ("local_ints(2)[hand.first - 3] = 1", "IndexError"),
        ("hand.first = hand.second * 50", "OverflowError: a value does not fit Hand.first"),
    ],
)
def test_bounds_checking_catches_bad_indexes_and_wrapping(project, fault, error):
    faulty = LIMITS.replace("    return", f"    {fault}\n    return")
    (project / "limits.py").write_text(faulty.replace("import rule", "import local_ints, rule"))
    assert error in start(project, NUMBA_BOUNDSCHECK="1")[1]
