"""Child processes that leave Ctrl-C to their parent and never outlive it."""

import contextlib
import os
import signal
import threading
import time
from typing import Any

import loky
import psutil

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def _follow(parent: int) -> None:
    """A killed parent still exists, as a zombie, until its own parent collects it."""

    def watch() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def start_pool(size: int) -> Any:
    """An executor. Unlike the standard one, it does not run the caller's script again."""
    return loky.ProcessPoolExecutor(
        size, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD
    )
