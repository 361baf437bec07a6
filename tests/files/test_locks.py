import errno
import threading

import pytest

from turncoat.errors import InputError
from turncoat.files import locks

pytestmark = pytest.mark.filterwarnings("ignore:flock not supported")


@pytest.fixture
def abandoned(tmp_path, monkeypatch):
    """What a process that was killed on another host leaves on a disk with no `flock`."""

    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    monkeypatch.setattr(locks, "QUIET_SECONDS", 0.01)
    monkeypatch.setattr(locks, "MOST_SECONDS", 0.02)
    (path := tmp_path / "code.lock").write_text("4321\nanother-host\n")
    return path


def test_compiling_names_an_abandoned_lock_and_goes_on(abandoned, caplog):
    with locks.awaited(abandoned):
        waiting, going_on = caplog.messages
    assert f"Waiting for the lock {abandoned}" in waiting
    assert f"without the lock {abandoned}" in going_on


def test_a_command_names_an_abandoned_lock_and_runs_once_it_is_deleted(abandoned):
    with pytest.raises(InputError) as refusal, locks.held(abandoned, "another is running"):
        pass
    assert str(refusal.value) == f"another is running; if none is, delete {abandoned}"
    abandoned.unlink()
    with locks.held(abandoned, "another is running"):
        assert abandoned.exists()
    assert not abandoned.exists()


def test_a_lock_that_is_given_up_in_time_is_waited_for_in_silence(tmp_path, caplog):
    def follow():
        with locks.awaited(tmp_path / "lock"):
            order.append("second")

    order, follower = [], threading.Thread(target=follow)
    with locks.awaited(tmp_path / "lock"):
        follower.start()
        follower.join(0.1)
        order.append("first")
    follower.join()
    assert (order, caplog.messages) == (["first", "second"], [])
