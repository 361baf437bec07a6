"""Set Turncoat up in `.venv`, with nothing but Python, and run something there.

python run.py demo          any `turncoat` command
python run.py test          the tests; further words go to pytest
python run.py test-lowest   the tests, on the lowest Python and libraries that we declare
python run.py test-newest   the tests, on the newest Python that we declare
python run.py lint          ruff, mypy and the order of imports
python run.py verify        play the rules under every check, then let them run without
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
LINKED = ROOT / ".venv" / "linked"
SUBPACKAGES = ("cli", "evaluation", "play", "training")
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
TORCH = "torch==2.13.0"
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
PYTEST = ("-m", "pytest", "--numprocesses=auto", "--dist=loadfile", "--no-loadscope-reorder")


def call(*words: str, cwd: "Path | None" = None) -> None:
    status = subprocess.run(words, cwd=cwd).returncode
    if status:
        sys.exit(status)


def succeeds(*words: str) -> bool:
    try:
        return subprocess.run(words, capture_output=True).returncode == 0
    except OSError:
        return False


def dotted(version: "tuple[int, ...]") -> str:
    return ".".join(map(str, version))


def check_machine() -> None:
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        sys.exit(
            f"Turncoat needs Python {dotted(OLDEST_PYTHON)} to {dotted(NEWEST_PYTHON)}, and this "
            f"is {dotted(sys.version_info[:2])}. Try: python{dotted(NEWEST_PYTHON)} run.py"
        )
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        sys.exit(
            "Turncoat cannot be installed on an Intel Mac, for which Numba and torch publish no "
            "current builds. On Apple silicon, use a Python built for arm64."
        )


def find_python(version: "tuple[int, int]") -> str:
    name = f"python{dotted(version)}"
    if sys.version_info[:2] != version and not succeeds(name, "--version"):
        sys.exit(f"This needs Python {dotted(version)}: put {name} on PATH, or run run.py with it.")
    return sys.executable if sys.version_info[:2] == version else name


def lowest_versions() -> "list[str]":
    """Each library that `pyproject.toml` bounds from below, pinned to that bound."""
    import tomllib  # An older Python must get as far as `check_machine`.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    declared = project["dependencies"] + [
        line for extra in ("train", "web", "data", "ray", "openai") for line in extras[extra]
    ]
    return [line.partition(",")[0].replace(">=", "==") for line in declared]


class Environment:
    """A virtual environment in the checkout, with Turncoat installed for editing."""

    def __init__(self, name: str, extras: str, base: str, pins: "list[str]") -> None:
        folder = ROOT / name
        self.python = str(folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
        project = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
        stamp = folder / f"installed-{extras}"
        if stamp.exists() and stamp.read_text() == project:
            return
        print(f"Installing into {folder}; this takes a few minutes, once.", flush=True)
        if not succeeds(self.python, "-m", "pip", "--version"):
            call(base, "-m", "venv", str(folder))
        # Debian 12's pip rejects packages that torch's index spells in another way.
        self.install("--upgrade", "pip")
        self.install_torch(next((pin for pin in pins if pin.startswith("torch==")), TORCH))
        self.install("--editable", f".[{extras}]", *pins)
        stamp.write_text(project)

    def run(self, *words: str, cwd: "Path | None" = ROOT) -> None:
        call(self.python, *words, cwd=cwd)

    def install(self, *words: str) -> None:
        self.run("-m", "pip", "install", "--quiet", *words)

    def install_torch(self, torch: str) -> None:
        """PyPI's torch for Linux brings gigabytes of CUDA. Without a GPU, ask for the CPU build."""
        pip = self.python, "-m", "pip"
        if succeeds(*pip, "show", "torch"):
            return
        if platform.system() == "Linux" and not succeeds("nvidia-smi", "-L"):
            # Only the CPU build matches this version. A local mirror may hold it; PyPI does not.
            for index in ((), ("--index-url", CPU_TORCH_INDEX)):
                if succeeds(*pip, "install", f"{torch}+cpu", *index):
                    return
            print("torch's CPU build is out of reach, so PyPI's is fetched: 3 GB.", flush=True)
        self.install(torch)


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


def lint(python: str) -> None:
    call(python, "-m", "ruff", "check", cwd=ROOT)
    call(python, "-m", "ruff", "format", "--check", "--quiet", cwd=ROOT)
    call(python, "-m", "mypy", cwd=ROOT)
    check_imports = "from importlinter.cli import lint_imports_command as check; check()"
    options = "--config", str(ROOT / "pyproject.toml"), "--no-cache"
    call(python, "-c", check_imports, *options, cwd=LINKED)


def verify(environment: Environment, words: "list[str]") -> None:
    os.environ["NUMBA_BOUNDSCHECK"] = "1"
    environment.run(*PYTEST)
    environment.run("-m", "tests.soak", *(words or ["2000000"]))
    environment.run("-m", "turncoat.compiler.verified")


def main(words: "list[str]") -> None:
    check_machine()
    command, rest = words[0] if words else "--help", words[1:]
    if command == "test-lowest":
        base = find_python(OLDEST_PYTHON)
        return Environment(".venv-lowest", "test", base, lowest_versions()).run(*PYTEST, *rest)
    if command == "test-newest":
        base = find_python(NEWEST_PYTHON)
        return Environment(".venv-newest", "dev", base, []).run(*PYTEST, *rest)
    extras = "dev" if command in ("test", "lint", "verify") else "train,web,data"
    environment = Environment(".venv", extras, sys.executable, [])
    link_package()
    if command == "test":
        environment.run(*PYTEST, *rest)
    elif command == "lint":
        lint(environment.python)
    elif command == "verify":
        verify(environment, rest)
    else:
        environment.run("-m", "turncoat.cli", *words, cwd=None)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
