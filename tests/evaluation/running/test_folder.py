"""Interrupted runs resume, and nothing is overwritten unasked."""

import contextlib
import json
import signal
import subprocess
import sys

import psutil
import pytest

from tests.evaluation.hostages import hostage_in, wait_for
from turncoat.core.cores import usable_cores
from turncoat.errors import InputError
from turncoat.evaluation import evaluate
from turncoat.evaluation.reports import html as page
from turncoat.evaluation.running import folder


@pytest.fixture(autouse=True)
def eager_and_plain(monkeypatch):
    monkeypatch.setattr(folder, "SAVE_SECONDS", 0)
    monkeypatch.setattr(page, "plots", lambda results: {})


def run(out, games=2200, **options):
    return evaluate("dorasure", "random", games=games, out=out, **options)


def reports(out):
    return [(out / name).read_bytes() for name in ("results.json", "games.csv", "report.html")]


def interrupt(out, at=1000):
    def watch(done, total):
        if done >= at:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(out, progress=watch)


@pytest.mark.parametrize("at", [1, 1000, 2200])
def test_a_resumed_run_plays_only_the_rest_and_writes_the_same_files(at, tmp_path):
    run(tmp_path / "whole")
    interrupt(tmp_path / "cut", at)
    assert not (tmp_path / "cut" / "games.csv").exists()
    with open(tmp_path / "cut" / "games.csv.part", "a") as file:
        file.write("benchmark,half a ro")
    seen = []
    for _ in range(2):
        run(tmp_path / "cut", resume=True, progress=lambda done, total: seen.append(done))
        assert reports(tmp_path / "cut") == reports(tmp_path / "whole")
    assert seen == [done for done in (1000, 1500, 2000, 2200) if done > at]


def test_a_run_is_replaced_only_on_request(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    run(tmp_path, games=3)
    before = reports(tmp_path)
    with pytest.raises(InputError, match="--resume to continue it, --overwrite"):
        run(tmp_path, games=4)
    with pytest.raises(InputError, match="different games"):
        run(tmp_path, games=4, resume=True)
    with pytest.raises(InputError, match="no agent"):
        run(tmp_path, others="nobody", overwrite=True)
    assert reports(tmp_path) == before
    assert run(tmp_path, games=4, overwrite=True).results[0].games == 4
    assert (tmp_path / "games.csv").read_text().count("\n") == 5
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_an_edited_bot_cannot_finish_its_earlier_self_s_run(tmp_path):
    bot = hostage_in(tmp_path)
    evaluate("dorasure", bot, games=1, out=tmp_path)
    with open(tmp_path / "bots.py", "a") as file:
        file.write("\nBETTER = True\n")
    with pytest.raises(InputError, match="different agents"):
        evaluate("dorasure", bot, games=1, out=tmp_path, resume=True)


def test_two_runs_cannot_share_a_folder(tmp_path):
    with pytest.raises(InputError, match="another evaluation or recording is running"):
        run(tmp_path, progress=lambda done, total: run(tmp_path, resume=True))


@pytest.mark.parametrize("damage", [{"chunks": 3}, {"csv_bytes": 10**9}, {"tallies": []}])
def test_damaged_progress_is_refused(damage, tmp_path):
    interrupt(tmp_path)
    path = tmp_path / "progress.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(InputError, match="damaged"):
        run(tmp_path, resume=True)


@contextlib.contextmanager
def disk_of(size):
    """Make the system refuse, part of the way through, any write that takes a file past `size`."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("size", [100, 20_000, 120_000])
def test_a_run_that_fills_the_disk_resumes(size, tmp_path):
    run(tmp_path / "whole")
    with pytest.raises(OSError, match="cannot write"), disk_of(size):
        run(tmp_path / "cut")
    run(tmp_path / "cut", resume=True)
    assert reports(tmp_path / "cut") == reports(tmp_path / "whole")


def test_a_full_disk_leaves_an_older_csv_whole(tmp_path):
    (tmp_path / "games.csv").write_text("old")
    with pytest.raises(OSError, match="cannot write"), disk_of(20_000):
        evaluate("dorasure", "random", csv=tmp_path / "games.csv", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_command_killed_again_and_again_ends_with_the_same_files(tmp_path):
    def chunks_done():
        with contextlib.suppress(FileNotFoundError):
            return json.loads((tmp_path / "cut" / "progress.json").read_text())["chunks"]
        return 0

    def is_gone(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    # Tests that a shell started in the background pass on an ignored SIGINT; a terminal does not.
    script = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "import sys; from turncoat import cli; from turncoat.evaluation.running import folder\n"
        "folder.SAVE_SECONDS = 0; sys.exit(cli.main())"
    )
    words = [
        "eval",
        "dorasure",
        "random",
        "--games",
        "30000",
        "--out",
        tmp_path / "cut",
        "--resume",
    ]
    most = str(min(usable_cores(), 2))
    for how, workers in ((signal.SIGKILL, "1"), (signal.SIGINT, most), (signal.SIGKILL, most)):
        before = chunks_done()
        command = [sys.executable, "-c", script, *words, "--workers", workers]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            wait_for(lambda before=before: chunks_done() > before + 1)
            children = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(how)
            complaint = process.communicate(timeout=60)[1]
        assert how == signal.SIGKILL or complaint == "turncoat: interrupted\n"
        wait_for(lambda children=children: all(map(is_gone, children)))
    assert chunks_done() < 60
    run(tmp_path / "cut", games=30_000, resume=True)
    run(tmp_path / "whole", games=30_000)
    assert reports(tmp_path / "cut") == reports(tmp_path / "whole")
