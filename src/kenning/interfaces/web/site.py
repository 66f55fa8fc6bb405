"""Turns a request into a response: an asset, a rendered page, or an error that says what to do next."""

import shlex
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from kenning.interfaces.web import markup
from kenning.interfaces.web.addresses import PageRequest, address, address_of
from kenning.interfaces.web.pages import PAGES, WebPage
from kenning.model.errors import KenningError, Refused, UnknownId
from kenning.workspace import Workspace

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_ASSETS = {
    f"/static/{file.name}": file for file in Path(__file__).with_name("static").iterdir() if file.suffix in _MEDIA_TYPES
}

_TEMPLATES = Environment(
    loader=PackageLoader("kenning.interfaces.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(address=address, address_of=address_of)
_TEMPLATES.filters.update(
    counted=markup.counted,
    crumbs=markup.crumbs,
    diff_lines=markup.diff_lines,
    highlighted=markup.highlighted,
    label=markup.label,
    note_body=markup.note_body,
    shell_line=shlex.join,
    short_name=markup.short_name,
)


@dataclass(frozen=True)
class Response:
    """What is sent back."""

    status: HTTPStatus
    media_type: str
    body: bytes


def respond(workspace: Workspace, request: PageRequest) -> Response:
    """Answer one request."""
    if asset := _ASSETS.get(request.page):
        return Response(HTTPStatus.OK, _MEDIA_TYPES[asset.suffix], asset.read_bytes())
    status, page = _page(workspace, request)
    template = _TEMPLATES.get_template(f"{page.template}.html")
    html = template.render(page.values, request=request, project=Path(workspace.root).name)
    return Response(status, "text/html", html.encode(errors="backslashreplace"))


def _page(workspace: Workspace, request: PageRequest) -> tuple[HTTPStatus, WebPage]:
    if request.page not in PAGES:
        return HTTPStatus.NOT_FOUND, WebPage("error", message="there is no page at this address", details={})
    try:
        return HTTPStatus.OK, PAGES[request.page](workspace, request)
    except KenningError as error:
        return _status_of(error), WebPage("error", message=str(error), details=error.details)


def _status_of(error: KenningError) -> HTTPStatus:
    if isinstance(error, UnknownId):
        return HTTPStatus.NOT_FOUND
    return HTTPStatus.FORBIDDEN if isinstance(error, Refused) else HTTPStatus.BAD_REQUEST
