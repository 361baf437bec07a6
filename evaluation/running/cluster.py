"""Spreading chunks over a Ray cluster. Ray plays a chunk again if its worker or node is lost."""

import contextlib
import itertools
from collections import deque
from collections.abc import Iterator
from typing import Any

import ray

from turncoat.evaluation.plan import Chunk, Plan
from turncoat.evaluation.running.pool import AHEAD, ATTEMPTS, Outcomes, keeps_dying, packed
from turncoat.evaluation.running.worker import play_packed


def play_on_ray(plan: Plan, chunks: Iterator[Chunk]) -> Outcomes:
    """The caller has joined the cluster."""
    message = ray.put(packed(plan))
    task = ray.remote(max_retries=ATTEMPTS - 1)(play_packed)
    flying: deque[tuple[Chunk, Any]] = deque()
    try:
        while True:
            room = AHEAD * max(int(_cores()), 1) - len(flying)
            for chunk in itertools.islice(chunks, max(room, 0)):
                flying.append((chunk, task.remote(message, chunk)))
            if not flying:
                return
            yield ray.get(flying[0][1])
            flying.popleft()
    except (ray.exceptions.WorkerCrashedError, ray.exceptions.NodeDiedError):
        raise keeps_dying(plan, flying[0][0]) from None
    finally:
        for _, abandoned in flying:
            with contextlib.suppress(ray.exceptions.RayError, ConnectionError):
                ray.cancel(abandoned, force=True)


def _cores() -> float:
    return float(ray.cluster_resources().get("CPU", 0))
