"""Keeps other sites, and oversized requests, away from the server."""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from turncoat.files.reading import MAX_BYTES

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


class Guard:
    """Middleware for a server that listens on `host`."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self.app, self.host = app, host.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self.app
        if scope["type"] == "http" and (refusal := self._refusal(scope)):
            app = JSONResponse({"error": refusal[1]}, refusal[0])
        await app(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self._answers_to(host):
            return 403, "this server does not answer to that Host; use the address that it printed"
        foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if headers.get("origin", f"http://{host}") != f"http://{host}" or (
            foreign and scope["path"] != "/"
        ):
            return 403, "requests from other sites are refused"
        if "transfer-encoding" in headers:
            return 411, "a request must state its length"
        if int(headers.get("content-length", 0)) > MAX_BYTES:
            return 413, f"that is larger than the limit of {MAX_BYTES // 2**20} MB"
        return None

    def _answers_to(self, host: str) -> bool:
        """A stranger's site can point its own name at this machine, but cannot be an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        shared = not is_loopback(self.host)
        return is_loopback(name) or (shared and (name == self.host or _address(name) is not None))
