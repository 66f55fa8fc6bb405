"""Each page: the operations that it runs, and the template that shows their answers."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from kenning import AmbiguousId, KenningError, Packet, Reading
from kenning.interfaces.web.addresses import PageRequest
from kenning.interfaces.web.neighbourhood import Neighbourhood
from kenning.text.tokens import estimate
from kenning.workspace import Workspace, viewing
from kenning.workspace.serving import at_once

_OVERVIEW_BUDGET = 2400
"""Enough for sixteen parts."""
_NOTES_IN_FULL = 3
"""So many of a block's nearest notes are shown with their text."""


class WebPage:
    """A template's name, and the values that it shows. With an `error`, it is a form that keeps what was typed."""

    def __init__(self, template: str, error: KenningError | None = None, **values: object) -> None:
        self.template, self.error, self.values = template, error, values


View = Callable[[Workspace, PageRequest], WebPage]


def _overview(workspace: Workspace, request: PageRequest) -> WebPage:
    overview = workspace.overview(request.text("folder") or None, budget=request.number("budget", _OVERVIEW_BUDGET))
    regions = viewing.regions(workspace, overview.folder, [part.path for part in overview.parts])
    notes = workspace.note.list(for_=() if overview.folder == "./" else overview.folder, limit=None).items
    return WebPage("home", overview=overview, regions=regions, notes=notes)


def _review(workspace: Workspace, request: PageRequest) -> WebPage:
    rev, staged = request.text("rev") or None, bool(request.text("staged"))
    review, diff = viewing.annotated_review(workspace, rev, staged, request.limit(15))
    drafted = workspace.draft.list(limit=None).items if request.text("writer") else ()
    return WebPage("review", review=review, diff=diff, bases=viewing.likely_bases(workspace), drafted=drafted)


def _folder(workspace: Workspace, request: PageRequest) -> WebPage:
    path = request.text("id") or "./"
    entries = viewing.entries(workspace, path)
    shown, notes = entries[: request.limit(1000)], workspace.note.list(for_=path, limit=request.limit(20))
    return WebPage("folder", path=path.rstrip("/") + "/", entries=shown, more=len(entries) - len(shown), notes=notes)


def _search(workspace: Workspace, request: PageRequest) -> WebPage:
    text, kind, path = request.text("text"), request.text("kind"), request.text("path")
    hits = workspace.search(text, kind=kind or (), path=path or (), limit=request.number("limit", 25)) if text else None
    return WebPage("search", hits=hits)


def _grep(workspace: Workspace, request: PageRequest) -> WebPage:
    if not request.text("pattern"):
        return WebPage("grep", found=None)
    found = workspace.grep(
        request.text("pattern"),
        path=request.text("path") or (),
        kind=request.text("kind") or (),
        fixed_strings=bool(request.text("fixed-strings")),
        ignore_case=bool(request.text("ignore-case")),
        word_regexp=bool(request.text("word-regexp")),
        limit=request.number("limit", 100),
    )
    return WebPage("grep", found=found)


def _block(workspace: Workspace, request: PageRequest) -> WebPage:
    block = _named(workspace, request.text("id"), request.limit(1000))
    notes = workspace.note.list(for_=block.id, limit=request.limit(12))
    return WebPage(
        "block",
        block=block,
        problem=viewing.parse_problem(workspace, block.path),
        notes=notes,
        documents=viewing.documents(workspace, [block.id, *(note.id for note in notes.items[:_NOTES_IN_FULL])]),
        outline=workspace.outline(block.id, limit=None).items[1:],
        incoming=workspace.refs(block.id, limit=request.limit(15)),
        outgoing=workspace.refs(block.id, out=True, limit=request.limit(15)),
    )


def _why(workspace: Workspace, request: PageRequest) -> WebPage:
    block = _named(workspace, request.text("id"), 1)
    return WebPage("why", block=block, why=workspace.why(block.id, limit=request.limit(5)))


def _log(workspace: Workspace, request: PageRequest) -> WebPage:
    block = _named(workspace, request.text("id"), 1)
    return WebPage("log", block=block, log=workspace.log(block.id, limit=request.limit(8)))


def _named(workspace: Workspace, name: str, limit: int | None) -> Reading:
    """A page shows one whole block, so an overloaded name lists its signatures, and a range stands for its block."""
    first, *others = workspace.read(name, limit=limit).items
    if others:
        raise AmbiguousId(name, [each.id for each in (first, *others)])
    return workspace.read(first.id, limit=limit).items[0] if first.partial else first


def _change(workspace: Workspace, request: PageRequest) -> WebPage:
    old, new = request.text("old") or None, request.text("new") or None
    return WebPage("change", diff=workspace.diff(old, new, for_=request.text("for") or (), limit=request.limit(40)))


def _graph(workspace: Workspace, request: PageRequest) -> WebPage:
    block = _named(workspace, request.text("id"), 1)
    ways = {way: viewing.far_ends(workspace, block.id, out=way == "out") for way in ("in", "out")}
    graph = Neighbourhood(block.id, ways, request)
    return WebPage("graph", block=block, graph=graph, sides=graph.sides(), line=request.number("line", 0))


def _notes(workspace: Workspace, request: PageRequest) -> WebPage:
    notes = workspace.note.list(freshness=request.text("freshness") or (), limit=request.limit(200))
    return WebPage(
        "notes", notes=notes, counts=Counter(note.freshness for note in workspace.note.list(limit=None).items)
    )


def _check(workspace: Workspace, request: PageRequest) -> WebPage:
    report = workspace.check(limit=request.limit(50))
    return WebPage("check", report=report, documents=viewing.documents(workspace, (each.id for each in report.items)))


def _packet(workspace: Workspace, request: PageRequest) -> WebPage:
    text, target, diff = request.text("text"), request.text("for"), request.text("diff")
    if not (text or target or diff):
        return WebPage("packet", packet=None)
    budget = request.number("budget", 8000)
    packet = workspace.context(text or None, for_=target or (), diff=diff or None, budget=budget)
    return WebPage("packet", packet=packet, shares=_shares(packet))


def _shares(packet: Packet) -> dict[str, int]:
    """The packet's tokens, divided among its roles in proportion to what each shows."""
    weights = Counter[str]()
    for item in packet.items:
        weights[item.role] += estimate(f"{item.id} {item.why}\n{item.text}")
    return {role: packet.tokens * weight // weights.total() for role, weight in weights.items()}


def _drafts(workspace: Workspace, request: PageRequest) -> WebPage:
    writers = workspace.draft.writers()
    writer = request.text("writer") or next(iter(writers), None)
    if not writer:
        return WebPage("drafts", writers=writers, writer=None, changes=())

    def page(drafted: Workspace) -> WebPage:
        changes = drafted.draft.list(limit=None).items
        diff = viewing.annotated_draft(drafted, {change.path for change in changes}, request.limit(15))
        chosen = replace(request, fields=request.fields | {"writer": writer})
        return WebPage("drafts", request=chosen, writers=writers, writer=writer, changes=changes, diff=diff)

    return at_once(Workspace(workspace.root, writer=writer), page)


def _at_once(view: View) -> View:
    return lambda workspace, request: at_once(workspace, lambda held: view(held, request))


def _form(template: str, view: View) -> View:
    """A request that fails comes back to its form."""

    def page(workspace: Workspace, request: PageRequest) -> WebPage:
        try:
            return view(workspace, request)
        except KenningError as error:
            return WebPage(template, error)

    return page


PAGES: dict[str, View] = {
    "/": _at_once(_overview),
    "/overview": _at_once(_overview),
    "/review": _form("review", _at_once(_review)),
    "/outline": _at_once(_folder),
    "/search": _form("search", _search),
    "/grep": _form("grep", _grep),
    "/read": _at_once(_block),
    "/why": _at_once(_why),
    "/log": _at_once(_log),
    "/diff": _change,
    "/refs": _at_once(_graph),
    "/note/list": _at_once(_notes),
    "/check": _at_once(_check),
    "/context": _form("packet", _packet),
    "/draft/diff": _drafts,
}
"""Each address is that of the command whose answer the page is built on, and its fields are that command's."""
