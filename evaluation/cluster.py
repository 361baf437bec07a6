"""Spreading chunks over a Ray cluster. Ray plays a chunk again if its worker or node is lost."""

import contextlib
import itertools
import logging
import socket
from collections import deque
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import ray

from turncoat.core.errors import InputError
from turncoat.evaluation.plan import Chunk, Plan
from turncoat.evaluation.stage import play_packed
from turncoat.evaluation.workers import AHEAD, ATTEMPTS, Outcomes, keeps_dying, packed

_CONNECT_SECONDS = 10


def _check_reachable(address: str) -> None:
    """Ray would wait for minutes on a wrong address, and start a cluster of its own for none."""
    try:
        place = urlsplit(address if "://" in address else f"//{address}")
        if not (place.hostname and place.port):
            raise ValueError("expected HOST:PORT, ray://HOST:PORT or auto")
        socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Ray cluster at {address!r}: {error}") from None


@contextlib.contextmanager
def connected(address: str) -> Iterator[None]:
    """Join a running cluster. A connection that the caller already has is used, and left open."""
    if ray.is_initialized():
        yield
        return
    if address != "auto":
        _check_reachable(address)
    try:
        ray.init(address, logging_level=logging.ERROR)
    except ConnectionError as error:
        raise InputError(f"cannot reach a Ray cluster at {address!r}: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()


def play_on_ray(plan: Plan, chunks: Iterator[Chunk], address: str) -> Outcomes:
    with connected(address):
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
        except ray.exceptions.RayTaskError as error:
            raise error.cause from None
        except (ray.exceptions.WorkerCrashedError, ray.exceptions.NodeDiedError):
            raise keeps_dying(plan, flying[0][0]) from None
        except ray.exceptions.RayError as error:
            raise ConnectionError(f"the Ray cluster failed: {error}") from None
        finally:
            for _, abandoned in flying:
                with contextlib.suppress(ray.exceptions.RayError):
                    ray.cancel(abandoned, force=True)


def _cores() -> float:
    return float(ray.cluster_resources().get("CPU", 0))
