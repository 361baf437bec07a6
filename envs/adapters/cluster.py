"""Joining a Ray cluster, for evaluation and training. Ray is an optional extra."""

import contextlib
import logging
import os
import socket
from collections.abc import Iterator
from urllib.parse import urlsplit

import grpc
import ray

from turncoat.errors import InputError

_CONNECT_SECONDS = 10
_FORMS = "give HOST:PORT of its head node, ray://HOST:PORT of its client server, or auto"


def _unreachable(address: str, why: object) -> InputError:
    return InputError(f"cannot reach a Ray cluster at {address!r}: {why}")


def check_address(address: str) -> None:
    """Ray would wait for minutes on a wrong address, and start a cluster of its own for none."""
    if address == "auto" or ray.is_initialized():
        return
    try:
        place = urlsplit(address if "://" in address else f"//{address}")
        if place.scheme.startswith("http"):
            raise ValueError(f"that is a web address, such as the dashboard's; {_FORMS}")
        if place.scheme not in ("", "ray") or place.path or not (place.hostname and place.port):
            raise ValueError(_FORMS)
        socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
        encrypted = os.environ.get("RAY_USE_TLS", "").lower() in ("1", "true")
        if not (encrypted or _is_grpc(place.netloc)):
            raise ValueError(f"what listens there is not Ray; {_FORMS}")
    except (OSError, ValueError) as error:
        raise _unreachable(address, error) from None


def _is_grpc(place: str) -> bool:
    """Ray's servers speak gRPC, and so answer a call, if only to say that they do not know it."""
    with grpc.insecure_channel(place, [("grpc.enable_http_proxy", 0)]) as channel:
        answer = channel.unary_unary("/grpc.health.v1.Health/Check").future(b"", _CONNECT_SECONDS)
        return answer.code() in (grpc.StatusCode.OK, grpc.StatusCode.UNIMPLEMENTED)


@contextlib.contextmanager
def connected(address: str) -> Iterator[None]:
    """Join a running cluster. A connection that the caller already has is used, and left open.

    A task's own exception comes out as itself. A worker that keeps dying gives a
    `ChildProcessError`, and any other failure of Ray's a `ConnectionError`.
    """
    with contextlib.ExitStack() as stack:
        if not ray.is_initialized():
            check_address(address := address.strip())
            stack.callback(ray.shutdown)
            try:
                ray.init(address, logging_level=logging.ERROR)
            except Exception as error:
                raise _unreachable(address, _last_line(error)) from None
        try:
            yield
        except ray.exceptions.RayError as error:
            raise _translated(error) from None


def _translated(error: Exception) -> BaseException:
    if isinstance(error, ray.exceptions.RayTaskError):
        if isinstance(error.cause, ImportError | FileNotFoundError):
            return ConnectionError(
                f"a node of the Ray cluster failed: {error.cause}; every node needs Turncoat, and "
                "your own files at the same paths"
            )
        if not isinstance(error.cause, ray.exceptions.RayError):
            return error.cause
    if isinstance(error, ray.exceptions.WorkerCrashedError | ray.exceptions.NodeDiedError):
        return ChildProcessError("a worker of the Ray cluster died each time that it was tried")
    return ConnectionError(f"the Ray cluster failed: {_last_line(error)}")


def _last_line(error: Exception) -> str:
    """Ray puts whole tracebacks in its messages."""
    text = str(error).strip() or type(error).__name__
    return text.splitlines()[-1] if "Traceback" in text else " ".join(text.split())
