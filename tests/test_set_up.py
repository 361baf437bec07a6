"""`run.py`, and what `pyproject.toml` declares."""

import ast
import errno
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

import run
from tests.test_package import shipped_files
from turncoat.cli import main
from turncoat.compiler import cache

PYPROJECT = (run.ROOT / "pyproject.toml").read_text("utf-8")
PROJECT = tomllib.loads(PYPROJECT)["project"]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A Linux machine with no GPU, on which commands are noted and fail if they match `failing`."""

    class Machine:
        commands = []  # noqa: RUF012
        failing = "nvidia-smi|show torch"

    def note(words, **_):
        Machine.commands.append(command := " ".join(words))
        return subprocess.CompletedProcess(words, int(bool(re.search(Machine.failing, command))))

    (tmp_path / "pyproject.toml").write_text(PYPROJECT, "utf-8")
    for name in (".venv", ".venv-lowest"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "link_package", lambda: None)
    monkeypatch.setattr(run.subprocess, "run", note)
    monkeypatch.setattr(run.platform, "system", lambda: "Linux")
    return Machine


def installs(machine):
    return [c.partition(" install ")[2] for c in machine.commands if " pip install " in c]


@pytest.mark.parametrize("half_made", [False, True])
def test_pip_is_upgraded_before_anything_is_installed_and_only_once(machine, half_made):
    machine.failing += "" if half_made else "|pip --version"
    run.main(["demo"])
    run.main(["demo"])
    assert any("-m venv" in command for command in machine.commands) != half_made
    first, torch, ours = installs(machine)
    assert (first, torch) == ("--quiet --upgrade pip", f"{run.TORCH}+cpu")
    assert "--editable" in ours


def test_the_cuda_build_of_torch_is_the_last_resort_and_is_announced(machine, capsys):
    machine.failing += r"|\+cpu"
    run.main(["demo"])
    assert installs(machine)[1:4] == [
        f"{run.TORCH}+cpu",
        f"{run.TORCH}+cpu --index-url {run.CPU_TORCH_INDEX}",
        f"--quiet {run.TORCH}",
    ]
    assert "3 GB" in capsys.readouterr().out


def test_the_lowest_run_pins_every_library_to_its_lower_bound(machine):
    run.main(["test-lowest"])
    pins = {pin.name: pin.specifier for pin in map(Requirement, installs(machine)[-1].split()[3:])}
    for declared in map(Requirement, PROJECT["dependencies"]):
        (bound,) = [part.version for part in declared.specifier if part.operator == ">="]
        assert pins[declared.name] == f"=={bound}"
    assert installs(machine)[1] == f"torch{pins['torch']}+cpu"


@pytest.mark.parametrize("minor", range(8, 17))
def test_a_python_that_we_do_not_declare_gets_a_message(minor, machine, monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, minor, 0))
    try:
        run.check_machine()
        message = None
    except SystemExit as refusal:
        message = refusal.code
    monkeypatch.undo()
    assert (message is None) == (f"3.{minor}" in SpecifierSet(PROJECT["requires-python"]))
    assert message is None or f"3.11 to 3.14, and this is 3.{minor}" in message


def test_an_intel_mac_gets_a_message_before_anything_is_made(machine, monkeypatch):
    monkeypatch.setattr(run.platform, "system", lambda: "Darwin")
    monkeypatch.setattr(run.platform, "machine", lambda: "x86_64")
    with pytest.raises(SystemExit, match="Intel Mac"):
        run.main(["demo"])
    assert machine.commands == []


def test_every_installed_library_that_we_import_is_declared():
    extras = PROJECT["optional-dependencies"]
    lines = PROJECT["dependencies"] + [
        x for name in extras.keys() - {"dev", "test"} for x in extras[name]
    ]
    # pydantic pins its own core.
    declared = {Requirement(line).name for line in lines} | {"pydantic-core", "turncoat"}
    imported = set()
    for path in shipped_files().values():
        for node in ast.walk(ast.parse(path.read_bytes())) if path.suffix == ".py" else ():
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    assert {"numba", "torch"} <= imported & set(providers)
    for module in imported & set(providers) - {"jax"}:  # Pgx brings the JAX that it needs.
        assert declared & set(map(canonicalize_name, providers[module])), module


@pytest.mark.filterwarnings("ignore:flock not supported")
def test_locks_work_on_a_file_system_without_flock(tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    monkeypatch.chdir(tmp_path)
    assert main(["eval", "dorasure", "expert", "--games", "2", "--out", "evaluation"]) == 0
    words = "train dorasure --steps 1 --set games=4 --out run --quiet"
    assert main(words.split()) == 0
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    with cache.building("code"):
        assert Path("code.lock").exists()
