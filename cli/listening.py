"""The address on which a command serves, and running its server."""

import argparse
import contextlib
import errno
import socket
import sys
from collections.abc import Iterator
from typing import Any

from turncoat.cli.flags import whole_number
from turncoat.errors import InputError


def add_address(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=whole_number(0, 65535),
        default=8000,
        metavar="N",
        help="default 8000; 0 takes any free port",
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: this machine only)"
    )


@contextlib.contextmanager
def listening(arguments: argparse.Namespace) -> Iterator[tuple[socket.socket, str]]:
    """A socket at `--host` and `--port`, and its URL."""
    from turncoat.play.web.guard import is_loopback

    with _listen(arguments.host, arguments.port) as listener:
        address, port = listener.getsockname()[:2]
        if not is_loopback(address):
            print("Warning: there is no login; all who reach this port can play.", file=sys.stderr)
        yield listener, f"http://{f'[{address}]' if ':' in address else address}:{port}"


def serve(app: Any, listener: socket.socket, **settings: Any) -> None:
    import uvicorn

    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning", **settings)).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise InputError("--host is empty; give an address such as 127.0.0.1")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use; choose another with --port") from None
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
