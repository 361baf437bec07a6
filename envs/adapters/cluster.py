"""Joining a Ray cluster, for evaluation and training. Ray is an optional extra."""

import contextlib
import logging
import socket
from collections.abc import Iterator
from urllib.parse import urlsplit

import ray

from turncoat.errors import InputError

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
