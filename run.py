"""Set Turncoat up in `.venv`, with nothing but Python, and run something there.

python run.py demo     any `turncoat` command
python run.py test     the tests; further words go to pytest
python run.py lint     ruff, mypy and the order of imports
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
LINKED = VENV / "linked"
SUBPACKAGES = ("cli", "evaluation", "play", "training")
TORCH = "torch==2.13.0"
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"


def run(*words: str, cwd: Path | str | None = None) -> None:
    status = subprocess.run([PYTHON, *words], cwd=cwd).returncode
    if status:
        sys.exit(status)


def succeeds(*words: str) -> bool:
    try:
        return subprocess.run(words, capture_output=True).returncode == 0
    except OSError:
        return False


def install_torch() -> None:
    """PyPI's torch for Linux brings gigabytes of CUDA, so without a GPU ask for the CPU build."""
    if succeeds(PYTHON, "-m", "pip", "show", "torch"):
        return
    if platform.system() != "Linux" or succeeds("nvidia-smi", "-L"):
        run("-m", "pip", "install", "--quiet", TORCH)
    # Only the CPU build matches this version. A local mirror may hold it; PyPI does not.
    elif not succeeds(PYTHON, "-m", "pip", "install", f"{TORCH}+cpu"):
        run("-m", "pip", "install", "--quiet", f"{TORCH}+cpu", "--index-url", CPU_TORCH_INDEX)


def install(extras: str) -> None:
    project = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed-{extras}"
    if stamp.exists() and stamp.read_text() == project:
        return
    print(f"Installing into {VENV}; this takes a few minutes, once.", flush=True)
    if not succeeds(PYTHON, "-m", "pip", "--version"):
        venv.create(VENV, with_pip=True)
    install_torch()
    run("-m", "pip", "install", "--quiet", "--editable", f".[{extras}]", cwd=ROOT)
    stamp.write_text(project)


def link_package() -> None:
    """Lay the folders out as they are installed, for editors, mypy and the check of imports."""
    package = LINKED / "turncoat"
    sources = [*(ROOT / "envs").glob("[!.]*"), *(ROOT / name for name in SUBPACKAGES)]
    links = {package / source.name: source for source in sources if source.name != "__pycache__"}
    if os.name != "nt" and {link: link.resolve() for link in package.glob("*")} == links:
        return
    shutil.rmtree(package, ignore_errors=True)
    package.mkdir(parents=True, exist_ok=True)
    for link, source in links.items():
        if os.name == "nt":  # Links need a privilege there.
            (shutil.copytree if source.is_dir() else shutil.copy)(source, link)
        else:
            link.symlink_to(source)


def lint() -> None:
    run("-m", "ruff", "check", cwd=ROOT)
    run("-m", "ruff", "format", "--check", "--quiet", cwd=ROOT)
    run("-m", "mypy", cwd=ROOT)
    check_imports = "from importlinter.cli import lint_imports_command as check; check()"
    run("-c", check_imports, "--config", str(ROOT / "pyproject.toml"), "--no-cache", cwd=LINKED)


def main(words: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before pip can check)
        sys.exit("Turncoat needs Python 3.11 or later.")
    command = words[0] if words else "--help"
    install("dev" if command in ("test", "lint") else "train,web")
    link_package()
    if command == "test":
        run("-m", "pytest", "--numprocesses=auto", "--dist=loadfile", *words[1:], cwd=ROOT)
    elif command == "lint":
        lint()
    else:
        run("-m", "turncoat.cli", *words)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
