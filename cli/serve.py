"""`turncoat serve`: play, and watch replays, in a browser."""

import argparse
import contextlib
import errno
import socket
import sys

from turncoat.cli.flags import whole_number
from turncoat.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "replay", nargs="?", metavar="REPLAY", help="a saved game to start on, or a folder of them"
    )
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
    parser.add_argument(
        "--agent",
        action="append",
        default=[],
        help="offer this agent too: a run folder, a policy file, torch:RUN, sb3:model.zip or "
        "file.py:Class",
    )
    parser.add_argument(
        "--content",
        action="append",
        default=[],
        metavar="FILE",
        help="a content pack, for the game that its key `game` names",
    )
    parser.add_argument("--open", action="store_true", help="open the page in your browser")


def run(arguments: argparse.Namespace) -> None:
    import webbrowser

    import uvicorn

    from turncoat.play.web.app import create_app
    from turncoat.play.web.guard import is_loopback
    from turncoat.play.web.lobby import Lobby

    lobby = Lobby(arguments.agent, arguments.content, arguments.replay)
    start = ""
    if lobby.folder:
        start = "#folder" if lobby.folder.only is None else f"#replay/{lobby.folder.only}"
    with _listen(arguments.host, arguments.port) as listener:
        address, port = listener.getsockname()[:2]
        if not is_loopback(address):
            print("Warning: there is no login; all who reach this port can play.", file=sys.stderr)
        url = f"http://{f'[{address}]' if ':' in address else address}:{port}/{start}"
        print(f"Turncoat is at {url} (Ctrl-C stops it)", flush=True)
        if arguments.open:
            webbrowser.open(url)
        config = uvicorn.Config(create_app(lobby, arguments.host), log_level="warning", ws="none")
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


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
