"""Turns a request into a response: an asset, a rendered page, or an error that says what to do next."""

import re
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from kenning.interfaces.web import highlighting, markup
from kenning.interfaces.web.addresses import PageRequest, address
from kenning.interfaces.web.markdown import rendered
from kenning.interfaces.web.pages import PAGES, WebPage
from kenning.interfaces.web.remedies import OF_FRESHNESS, remedy, rewording
from kenning.interfaces.web.secret import Secret
from kenning.model.blocks import Kind
from kenning.model.errors import BadRequest, KenningError, Refused, UnknownId
from kenning.workspace import Workspace
from kenning.workspace.viewing import NoteDocument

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
_TEMPLATES.globals.update(
    address=address,
    command=markup.command,
    kinds=list(Kind),
    of_freshness=OF_FRESHNESS,
    remedy=remedy,
    rewording=rewording,
)
_TEMPLATES.filters.update(
    breakable=markup.breakable,
    counted=markup.counted,
    crumbs=markup.crumbs,
    diff_rows=highlighting.diff_rows,
    gist=markup.gist,
    highlighted=highlighting.highlighted,
    label=markup.label,
    plainly=markup.plainly,
    short_name=markup.short_name,
    thousands=markup.thousands,
    with_code=markup.with_code,
)


@dataclass(frozen=True)
class Response:
    """What is sent back."""

    status: HTTPStatus
    media_type: str
    text: str


class _NoPage(BadRequest):
    """An address that is no page's."""


def asset(address: str) -> Response | None:
    """One of the package's own files, which need no secret."""
    file = _ASSETS.get(address)
    return Response(HTTPStatus.OK, _MEDIA_TYPES[file.suffix], file.read_text("utf-8")) if file else None


def locked(secret: Secret) -> Response:
    """The page for a request without the secret. A browser that has kept that comes straight back with it."""
    html = _TEMPLATES.get_template("refused.html").render(secret_name=secret.name)
    return Response(HTTPStatus.FORBIDDEN, "text/html", html)


def respond(workspace: Workspace, request: PageRequest, secret: Secret) -> Response:
    """The page for a reader who has been let in."""
    page = _page(workspace, request)

    def markdown(text: str, document: NoteDocument) -> str:
        return rendered(text, partial(_target, request, document))

    shared = {"request": request, "project": Path(workspace.root).name, "error": page.error, "markdown": markdown}
    html = _TEMPLATES.get_template(f"{page.template}.html").render(shared | page.values, secret_name=secret.name)
    status = _status_of(page.error) if page.error else HTTPStatus.OK
    return Response(status, "text/html", secret.passed_on(html))


def _target(request: PageRequest, document: NoteDocument, written: str) -> str | None:
    """The page of what a note names. A link to `a.py#L3` keeps its line."""
    line = re.search(r"#L([0-9]{1,9})\b", written)
    return (
        request.to(document.targets[written], int(line[1]) if line else None) if written in document.targets else None
    )


def _page(workspace: Workspace, request: PageRequest) -> WebPage:
    try:
        if request.page not in PAGES:
            raise _NoPage("there is no page at this address")
        if request.state:
            workspace = Workspace(workspace.root, at=request.state.get("at"), writer=request.state.get("writer"))
        return PAGES[request.page](workspace, request)
    except KenningError as error:
        return WebPage("error", error)


def _status_of(error: KenningError) -> HTTPStatus:
    if isinstance(error, UnknownId | _NoPage):
        return HTTPStatus.NOT_FOUND
    return HTTPStatus.FORBIDDEN if isinstance(error, Refused) else HTTPStatus.BAD_REQUEST
