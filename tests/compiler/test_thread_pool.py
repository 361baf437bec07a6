import threading
import time

import numpy as np
import pytest

from turncoat.compiler.language import entry, splitmix, swap_if, take_next
from turncoat.compiler.records import Array, i64
from turncoat.compiler.thread_pool import ThreadPool


@entry
def fill(thread: int, counter: Array[i64], out: Array[i64], key: int) -> None:
    while True:
        place = take_next(counter)
        if place >= len(out):
            break
        out[place] += splitmix(key, place) >> 1


@entry
def meet(thread: int, faulty: int, arrived: Array[i64]) -> None:
    """The first thread waits a while for one other."""
    if thread:
        take_next(arrived)
    waited = 0
    while swap_if(arrived, 0, 0) and waited < 20_000_000:
        waited += 1
    if thread == faulty:
        raise ValueError("a thread failed")


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_each_call_is_whole_when_it_returns_and_no_thread_touches_it_later(threads):
    counter, random = np.zeros(1, np.int64), np.random.default_rng(threads)
    pool, done = ThreadPool(fill, [(thread, counter) for thread in range(threads)]), []
    for key in range(1000):
        out, counter[0] = np.zeros(random.integers(3000), np.int64), 0
        pool.run(out, key)
        done.append((out, out.copy()))
        if key % 20 == 0:
            time.sleep(random.random() * 0.004)
    pool.close()
    for key, (out, at_once) in enumerate(done):
        expected, counter[0] = np.zeros_like(out), 0
        ThreadPool(fill, [(0, counter)]).run(expected, key)
        assert (out == expected).all() and (at_once == expected).all()


def helped(pool, faulty=-1):
    """Whether a helper joins one of many calls. On a busy machine it may miss a few."""
    arrived = np.zeros(1, np.int64)
    return any(pool.run(faulty, arrived) or arrived[0] for _ in range(200))


def test_a_helper_comes_back_after_sleeping_or_closing_and_leaves_no_thread():
    pool, before = ThreadPool(meet, [(0,), (1,)]), set(threading.enumerate())
    for pause in (lambda: time.sleep(0.1), pool.close, pool.close):
        assert helped(pool)
        pause()
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("faulty", [0, 1])
def test_an_error_in_any_thread_reaches_the_caller_once(faulty):
    pool = ThreadPool(meet, [(0,), (1,)])
    with pytest.raises(ValueError, match="a thread failed"):
        helped(pool, faulty)
    assert helped(pool)
    pool.close()
