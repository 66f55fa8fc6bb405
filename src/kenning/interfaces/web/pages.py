"""Each page: the operations that it runs, and the template that shows their answers."""

from collections import Counter
from collections.abc import Callable

from kenning import AmbiguousId, Packet, Reading, Ref
from kenning.interfaces.web.addresses import PageRequest
from kenning.interfaces.web.neighbourhood import side
from kenning.model.blocks import Kind
from kenning.text.tokens import estimate
from kenning.workspace import Workspace
from kenning.workspace.serving import at_once


class WebPage:
    """A template's name, and the values that it shows."""

    def __init__(self, template: str, **values: object) -> None:
        self.template = template
        self.values = values


View = Callable[[Workspace, PageRequest], WebPage]


def _home(workspace: Workspace, request: PageRequest) -> WebPage:
    return WebPage(
        "home",
        status=workspace.status(limit=1),
        report=workspace.check(limit=1),
        outline=workspace.outline(limit=40),
        notes=workspace.note.list(limit=8),
    )


def _folder(workspace: Workspace, request: PageRequest) -> WebPage:
    path = request.text("id") or "./"
    outline = workspace.outline(path, limit=request.limit(60))
    return WebPage("folder", path=path, outline=outline, notes=workspace.note.list(for_=path, limit=request.limit(20)))


def _search(workspace: Workspace, request: PageRequest) -> WebPage:
    text, kind, path = request.text("text"), request.text("kind"), request.text("path")
    hits = workspace.search(text, kind=kind or (), path=path or (), limit=request.number("limit", 25)) if text else None
    return WebPage("search", hits=hits, kinds=list(Kind))


def _block(workspace: Workspace, request: PageRequest) -> WebPage:
    block = _named(workspace, request.text("id"), request.limit(1000))
    notes = workspace.note.list(for_=block.id, limit=request.limit(12))
    return WebPage(
        "block",
        block=block,
        notes=notes,
        texts=_texts(workspace, [note.id for note in notes.items if note.id != block.id]),
        outline=workspace.outline(block.id, depth=1, limit=request.limit(40)),
        incoming=workspace.refs(block.id, limit=request.limit(15)),
        outgoing=workspace.refs(block.id, out=True, limit=request.limit(15)),
        log=workspace.log(block.id, limit=request.limit(8)),
    )


def _named(workspace: Workspace, name: str, limit: int | None) -> Reading:
    """A page shows one whole block, so an overloaded name lists its signatures, and a range stands for its block."""
    first, *others = workspace.read(name, limit=limit).items
    if others:
        raise AmbiguousId(name, [each.id for each in (first, *others)])
    return workspace.read(first.id, limit=limit).items[0] if first.partial else first


def _texts(workspace: Workspace, notes: list[str]) -> dict[str, str]:
    return {note.id: note.text for note in workspace.read(*notes, limit=100).items} if notes else {}


def _change(workspace: Workspace, request: PageRequest) -> WebPage:
    old, new = request.text("old") or None, request.text("new") or None
    return WebPage("change", diff=workspace.diff(old, new, for_=request.text("for") or (), limit=request.limit(40)))


def _graph(workspace: Workspace, request: PageRequest) -> WebPage:
    block = _named(workspace, request.text("id"), 1)
    ways = {"in": _edges(workspace, block.id, out=False), "out": _edges(workspace, block.id, out=True)}
    relations = Counter(edge.rel for edges in ways.values() for edge in edges)
    sides = [side(way, edges, request) for way, edges in ways.items()]
    return WebPage("graph", block=block, sides=sides, relations=relations.most_common())


def _edges(workspace: Workspace, id: str, out: bool) -> list[Ref]:
    """`refs` gives containment only when asked, and a picture without it would have files that lead nowhere."""
    return [edge for rel in ((), "contains") for edge in workspace.refs(id, out=out, rel=rel, limit=None).items]


def _notes(workspace: Workspace, request: PageRequest) -> WebPage:
    notes = workspace.note.list(freshness=request.text("freshness") or (), limit=request.limit(100))
    return WebPage("notes", notes=notes, report=workspace.check(limit=1))


def _stale(workspace: Workspace, request: PageRequest) -> WebPage:
    report = workspace.check(limit=request.limit(50))
    notes = {note.id: note for note in workspace.note.list(limit=None).items}
    texts = _texts(workspace, [problem.id for problem in report.items if problem.id in notes])
    return WebPage("stale", report=report, notes=notes, texts=texts)


def _packet(workspace: Workspace, request: PageRequest) -> WebPage:
    text, target, diff = request.text("text"), request.text("for"), request.text("diff")
    budget = request.number("budget", 8000)
    if not (text or target or diff):
        return WebPage("packet", packet=None, budget=budget)
    packet = workspace.context(text or None, for_=target or (), diff=diff or None, budget=budget)
    return WebPage("packet", packet=packet, budget=budget, shares=_shares(packet))


def _shares(packet: Packet) -> dict[str, int]:
    """The packet's tokens, divided among its roles in proportion to what each shows."""
    weights = Counter[str]()
    for item in packet.items:
        weights[item.role] += estimate(f"{item.id} {item.why}\n{item.text}")
    return {role: packet.tokens * weight // weights.total() for role, weight in weights.items()}


def _drafts(workspace: Workspace, request: PageRequest) -> WebPage:
    writers = workspace.draft.writers()
    writer = request.text("writer") or next(iter(writers), None)
    diff = Workspace(workspace.root, writer=writer).draft.diff(limit=request.limit(1000)) if writer else None
    return WebPage("drafts", writers=writers, writer=writer, diff=diff)


def _at_once(view: View) -> View:
    return lambda workspace, request: at_once(workspace, lambda held: view(held, request))


PAGES: dict[str, View] = {
    "/": _at_once(_home),
    "/outline": _at_once(_folder),
    "/search": _search,
    "/read": _at_once(_block),
    "/diff": _change,
    "/refs": _at_once(_graph),
    "/note/list": _at_once(_notes),
    "/check": _at_once(_stale),
    "/context": _packet,
    "/draft/diff": _drafts,
}
"""Each address is that of the command whose answer the page is built on, and its fields are that command's."""
