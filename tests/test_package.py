"""The product as it is installed."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = {
    "envs": "",
    "cli": "cli/",
    "evaluation": "evaluation/",
    "play": "play/",
    "training": "training/",
}


def shipped_files():
    """Each source or data file, by its path in the installed package."""
    return {
        f"turncoat/{home}{path.relative_to(ROOT / folder).as_posix()}": path
        for folder, home in FOLDERS.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


def test_the_wheel_holds_every_file_and_evaluates_from_elsewhere_without_torch(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__py*"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "NOTICE"):
        shutil.copy(ROOT / name, source)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", source]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {n for n in wheel.namelist() if ".dist-info" not in n} == set(shipped_files())
        wheel.extractall(site)
    (site / "torch.py").write_text("raise ImportError('torch is not installed')")
    code = "import sys, turncoat.cli as cli; print(cli.__file__); sys.exit(cli.main())"
    command = [sys.executable, "-c", code, "eval", "dorasure", "trained", "--json", "out.json"]
    variables = os.environ | {"PYTHONPATH": str(site)}
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert (done.returncode, done.stdout.startswith(str(site))) == (0, True), done.stderr
    assert json.loads((tmp_path / "out.json").read_text())["results"][0]["games"] == 1000
