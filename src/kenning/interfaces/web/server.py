"""The HTTP server. It only reads, on loopback, for a browser that came there on purpose and has the secret."""

import re
import sys
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from kenning.interfaces.web.addresses import PageRequest
from kenning.interfaces.web.peers import is_stranger
from kenning.interfaces.web.ports import Ports
from kenning.interfaces.web.secret import Secret
from kenning.interfaces.web.site import Response, asset, locked, respond
from kenning.model.errors import BadRequest
from kenning.workspace import Workspace

_LOOPBACK = "127.0.0.1"
_FORMS = ("/context", "/search", "/grep")
_LONGEST_FORM = 30_000_000
"""In bytes, as a browser encodes it: a log of about ten megabytes."""
_LONGEST_ADDRESS = 4000
"""A form that fits in so many characters is sent on to an address, which can be reloaded and bookmarked."""
_IDLE_SECONDS = 60
"""Each connection holds a thread, and browsers open some that they never use."""
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
"""With any port, so that a tunnel works. Another name is a site that has pointed its own DNS at this machine."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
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
        ports = Ports(root)
        for candidate in ports if port is None else (port,):
            with suppress(OSError, OverflowError):
                super().__init__((_LOOPBACK, candidate), _Handler)
                if port is None:
                    ports.keep(candidate)
                return
        raise BadRequest(f"cannot listen on port {candidate}: it is taken or not allowed; use --port 0 for a free one")

    @property
    def origin(self) -> str:
        """What every page's address starts with."""
        return f"http://{_LOOPBACK}:{self.server_address[1]}"

    def entrance(self, address: str) -> str:
        """The whole address of a page, with the secret."""
        return self.origin + self.secret.added_to(address)


class _Handler(BaseHTTPRequestHandler):
    server: PageServer
    timeout = _IDLE_SECONDS
    responses = BaseHTTPRequestHandler.responses | {  # type: ignore[operator]
        HTTPStatus.REQUEST_URI_TOO_LONG: (
            "Too long",
            "No address holds so much; paste it into the form of Search or Packet",
        )
    }

    def handle(self) -> None:
        with suppress(ConnectionError):  # The reader has gone on to another page.
            super().handle()

    def do_GET(self) -> None:
        request = PageRequest.parse(self.path)
        if response := self._refusal() or asset(request.page) or self._lock(request):
            self._send(response)
        else:
            self._answer(request)

    def do_POST(self) -> None:
        """A form that takes text is posted, since a log does not fit in an address. It changes no more than a GET."""
        request, length = PageRequest.parse(self.path), self.headers.get("Content-Length", "")
        if request.page not in _FORMS:
            self.send_error(HTTPStatus.NOT_IMPLEMENTED, explain="The view only reads")
        elif refusal := self._refusal() or self._lock(request):
            self._send(refusal)
        elif not re.fullmatch("[0-9]{1,12}", length) or int(length) > _LONGEST_FORM:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, explain="A form must state a length of up to 30 MB")
        else:
            request = request.with_form(self.rfile.read(int(length)).decode(errors="replace"))
            if len(address := request.but()) > _LONGEST_ADDRESS:
                self._answer(request)
            else:
                self._send(Response(HTTPStatus.SEE_OTHER, "text/plain", ""), self.server.secret.added_to(address))

    def _refusal(self) -> Response | None:
        """For a request that not even the secret would let in."""
        is_foreign = self.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
            reason = f"Kenning answers only at {self.server.origin}"
        elif is_foreign and (self.command, self.headers.get("Sec-Fetch-Dest")) != ("GET", "document"):
            reason = "Another site may link to these pages, but not load them"
        elif is_stranger(self.connection):
            reason = "This view is another user's. Run `kenning view` for your own"
        else:
            return None
        return Response(HTTPStatus.FORBIDDEN, "text/plain", reason)

    def _lock(self, request: PageRequest) -> Response | None:
        """For a request without the secret."""
        return None if self.server.secret.matches(request.token) else locked(self.server.secret)

    def _answer(self, request: PageRequest) -> None:
        try:
            response = respond(self.server.workspace, request, self.server.secret)
        except Exception:
            self.send_error(HTTPStatus.INTERNAL_SERVER_ERROR, explain="The terminal of `kenning view` says why")
            raise
        self._send(response)

    def end_headers(self) -> None:
        """Here, so that the refusals that `http.server` writes have the policy too."""
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not worth a line each."""

    def _send(self, response: Response, location: str | None = None) -> None:
        body = response.text.encode(errors="backslashreplace")
        self.send_response(response.status)
        if location:
            self.send_header("Location", location)
        self.send_header("Content-Type", f"{response.media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
