"""The HTTP server. It answers GET, on loopback, to a browser that came there on purpose and has the secret."""

import re
import sys
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from kenning.interfaces.web.addresses import PageRequest
from kenning.interfaces.web.secret import Secret
from kenning.interfaces.web.site import Response, respond
from kenning.model.errors import BadRequest
from kenning.workspace import Workspace

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 7411
_TOKEN = "token"
_COOKIE_TERMS = f"Path=/; Max-Age={365 * 24 * 3600}; HttpOnly; SameSite=Lax"
_IDLE_SECONDS = 60
"""Each connection holds a thread, and browsers open some that they never use."""
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
"""With any port, so that a tunnel works. Another name is a site that has pointed its own DNS at this machine."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class PageServer(ThreadingTCPServer):
    """Serves one workspace. It listens from the moment that it is made."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # There, it would let two servers share a port.

    def __init__(self, root: str, port: int | None) -> None:
        self.workspace = Workspace(root)
        self.secret = Secret(root)
        for candidate in (_USUAL_PORT, 0) if port is None else (port,):
            with suppress(OSError, OverflowError):
                super().__init__((_LOOPBACK, candidate), _Handler)
                return
        raise BadRequest(f"cannot listen on port {candidate}: it is taken or not allowed; use --port 0 for a free one")

    @property
    def origin(self) -> str:
        """What every page's address starts with."""
        return f"http://{_LOOPBACK}:{self.server_address[1]}"

    def entrance(self, address: str) -> str:
        """The whole address of a page, with the secret."""
        return f"{self.origin}{address}{'&' if '?' in address else '?'}{_TOKEN}={self.secret.value}"


class _Handler(BaseHTTPRequestHandler):
    server: PageServer
    timeout = _IDLE_SECONDS

    def handle(self) -> None:
        with suppress(ConnectionError):  # The reader has gone on to another page.
            super().handle()

    def do_GET(self) -> None:
        request, secret = PageRequest.parse(self.path), self.server.secret
        cookies = re.findall(rf"(?:^|; *){secret.cookie}=(\w+)", "; ".join(self.headers.get_all("Cookie", [])))
        if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
            self._refuse(f"Kenning answers only at {self.server.origin}")
        elif self._is_embedded_elsewhere():
            self._refuse("Another site may link to these pages, but not load them")
        elif not secret.is_among([request.fields.pop(_TOKEN, ""), *cookies]):
            self._refuse("Open the address that `kenning view` printed, which has a secret in it")
        else:
            try:
                response = respond(self.server.workspace, request)
            except Exception:
                self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR, explain="The terminal of `kenning view` says why")
                raise
            self._send(response, f"{secret.cookie}={secret.value}; {_COOKIE_TERMS}")

    def end_headers(self) -> None:
        """Here, so that the refusals that `http.server` writes have the policy too."""
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not worth a line each."""

    def _is_embedded_elsewhere(self) -> bool:
        is_foreign = self.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        return is_foreign and self.headers.get("Sec-Fetch-Dest") != "document"

    def _refuse(self, reason: str) -> None:
        self._send(Response(HTTPStatus.FORBIDDEN, "text/plain", reason.encode()))

    def _send(self, response: Response, cookie: str | None = None) -> None:
        self.send_response(response.status)
        if cookie:
            self.send_header("Set-Cookie", cookie)
        self.send_header("Content-Type", f"{response.media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(response.body)))
        self.end_headers()
        self.wfile.write(response.body)
