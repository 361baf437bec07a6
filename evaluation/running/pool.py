"""Spreading chunks over processes.

Outcomes come back in the chunks' own order, and only a few are in flight at once. So the totals are
the same to the last bit for any number of workers, and a count of chunks says how far a run got.
"""

import itertools
import time
import warnings
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor

import cloudpickle

from turncoat.core.cores import usable_cores
from turncoat.errors import InputError
from turncoat.evaluation.plan import Chunk, Plan
from turncoat.evaluation.running.worker import Outcome, Worker, play_packed

AHEAD = 4
"""Chunks in flight for each worker."""
ATTEMPTS = 4
_WORTH_A_POOL_SECONDS = 3

Outcomes = Generator[Outcome, None, None]


def packed(plan: Plan) -> bytes:
    try:
        return bytes(cloudpickle.dumps(plan))
    except Exception as error:
        raise InputError(f"an agent cannot be sent to workers; give its class ({error})") from None


def keeps_dying(plan: Plan, chunk: Chunk) -> ChildProcessError:
    return ChildProcessError(
        f"a worker died {ATTEMPTS} times near the deal with seed {plan.seeds(chunk)[0]}; "
        "with a time limit, a bot that crashes its process only forfeits the game"
    )


def play_locally(worker: Worker, chunks: Iterator[Chunk], workers: int | None) -> Outcomes:
    """`None` workers means every core once the run proves long, unless users' code plays."""
    plan = worker.plan
    if workers is None and not any(entrant.foreign for entrant in plan.entrants):
        yield from _while_quick(worker, chunks)
        if not (rest := list(itertools.islice(chunks, 1))):
            return
        chunks, workers = itertools.chain(rest, chunks), usable_cores()
    if workers in (None, 1):
        yield from map(worker.play, chunks)
    else:
        worker.close()
        yield from _play_in_pool(plan, chunks, _capped(workers or 1))


def _capped(workers: int) -> int:
    """More processes than cores would only take memory."""
    if workers > (cores := usable_cores()):
        warnings.warn(f"using {cores} workers, one for each core, and not {workers}", stacklevel=2)
    return min(workers, cores)


def _while_quick(worker: Worker, chunks: Iterator[Chunk]) -> Outcomes:
    """Play here until the rest looks long enough to repay starting processes."""
    plan = worker.plan
    for count, chunk in enumerate(chunks):
        start = time.perf_counter()
        outcome = worker.play(chunk)
        seconds_a_deal = (time.perf_counter() - start) / (chunk.stop - chunk.start)
        yield outcome
        deals_left = (len(plan.matches) - chunk.match) * plan.games - chunk.stop
        # The first chunk also loads compiled code, which says little about the rest.
        if count and seconds_a_deal * deals_left > _WORTH_A_POOL_SECONDS:
            return


def _play_in_pool(plan: Plan, chunks: Iterator[Chunk], workers: int) -> Outcomes:
    from turncoat.evaluation.running.processes import start_pool

    message, deaths = packed(plan), 0
    waiting = deque(itertools.islice(chunks, AHEAD * workers))
    while waiting:
        pool = start_pool(min(workers, len(waiting)))
        try:
            futures = deque(pool.submit(play_packed, message, chunk) for chunk in waiting)
            while waiting:
                yield futures.popleft().result()
                waiting.popleft()
                deaths = 0
                for chunk in itertools.islice(chunks, 1):
                    waiting.append(chunk)
                    futures.append(pool.submit(play_packed, message, chunk))
        except BrokenExecutor:
            deaths += 1
            if deaths == ATTEMPTS:
                raise keeps_dying(plan, waiting[0]) from None
        finally:
            pool.shutdown(kill_workers=True)
