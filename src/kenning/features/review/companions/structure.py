"""Clues from the graph: what uses the changed code, what it uses, and what implements the same interface."""

import re
from collections.abc import Iterable, Iterator, Sequence

from kenning.features.review.companions.clues import MEMBER, Clue, Inquiry
from kenning.features.review.patches import Patch, names_in
from kenning.features.review.users import Use
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.edges import Edge, Effect, effect_of
from kenning.model.ids import split_id

_MAX_BLOCKS = 30
"""Of one file's change."""


def clues(inquiry: Inquiry, left_behind: Sequence[Use]) -> Iterator[Clue]:
    """All that the graph says."""
    paths = {use.user.path for use in left_behind}
    for use in left_behind:
        yield Clue("left behind", use.user.path, len(paths) ** -0.5, f"{use.user.id} {use.why}")
    for patch in inquiry.patches:
        for block in patch.definitions[:_MAX_BLOCKS]:
            yield from _users(inquiry.snapshot, block)
            yield from _implementations(inquiry.snapshot, patch, block)
        yield from _used(inquiry, patch)
        yield from _unused(inquiry, patch)


def _users(snapshot: Snapshot, block: Block) -> Iterator[Clue]:
    users = _by_file((edge.src, edge) for edge in _code(snapshot.edges_to(block.id)))
    for path, edge in users.items():
        yield Clue("user", path, len(users) ** -0.5 * (1 if edge.certain else 0.5), _told(edge))


def _implementations(snapshot: Snapshot, patch: Patch, block: Block) -> Iterator[Clue]:
    """A changed method's base and the other overrides of it. For a new one, those of its type's bases."""
    is_new = block.id not in patch.file.old.by_id
    subject, rel = (block.parent or "", "inherits") if is_new and block.kind is Kind.METHOD else (block.id, "overrides")
    if block.kind in (Kind.CLASS, Kind.TYPE):
        rel = "inherits"
    upward = [edge for edge in snapshot.edges_from(subject) if edge.rel == rel]
    bases = [subject, *(edge.dst for edge in upward)]
    downward = [edge for base in bases for edge in snapshot.edges_to(base) if edge.rel == rel]
    kin = _by_file([*((edge.dst, edge) for edge in upward), *((edge.src, edge) for edge in downward)])
    kin.pop(patch.path, None)
    for path, edge in kin.items():
        also = "" if subject in (edge.src, edge.dst) else f", as {subject} does"
        yield Clue("same interface", path, len(kin) ** -0.5, _told(edge) + also)


def _used(inquiry: Inquiry, patch: Patch) -> Iterator[Clue]:
    """What the changed lines use. A member that nothing defines belongs where its owner's other members are."""
    snapshot, names = inquiry.snapshot, set(names_in([*patch.added, *patch.removed]))
    edges = [edge for block in patch.file.changed[:_MAX_BLOCKS] for edge in _code(snapshot.edges_from(block.id))]
    used = _by_file((edge.dst, edge) for edge in edges if _name(edge.dst) in names)
    used.pop(patch.path, None)
    for path, edge in used.items():
        yield Clue("used", path, len(used) ** -0.5, _told(edge))
    undefined = [(owner, member) for owner, member in inquiry.undefined(patch) if owner]
    members = re.findall(MEMBER, patch.file.new.text) if undefined else []
    for owner, member in undefined:
        known = {owner, *(other for each, other in members if each == owner)}
        homes = _by_file((edge.dst, edge) for edge in edges if _name(edge.dst) in known)
        for path, edge in homes.items():
            why = f"{patch.path} now has `{owner}.{member}`, and no `{member}` is defined beside {edge.dst}"
            yield Clue("undefined name", path, 1 / len(homes), why)


def _unused(inquiry: Inquiry, patch: Patch) -> Iterator[Clue]:
    """A new definition that nothing uses may be wanted where those beside it are."""
    snapshot = inquiry.snapshot
    new = (block for block in patch.definitions if block.id not in patch.file.old.by_id and not block.test)
    texts = [each.file.new.text for each in inquiry.patches]
    unused = next(
        (
            block
            for block in new
            if sum(text.count(block.name) for text in texts) < 3 and not snapshot.edges_to(block.id)
        ),
        None,
    )
    if unused:
        beside = [block for block in patch.file.new.blocks if block.parent == unused.parent][:_MAX_BLOCKS]
        users = _by_file((edge.src, edge) for block in beside for edge in _code(snapshot.edges_to(block.id)))
        for path, edge in users.items():
            yield Clue("unused name", path, len(users) ** -0.5, f"nothing uses {unused.id} yet, and {_told(edge)}")


def _code(edges: Iterable[Edge]) -> Iterator[Edge]:
    return (edge for edge in edges if effect_of(edge.rel) is Effect.CODE)


def _by_file(ends: Iterable[tuple[str, Edge]]) -> dict[str, Edge]:
    """The surest edge to each file."""
    found: dict[str, Edge] = {}
    for block_id, edge in sorted(ends, key=lambda end: not end[1].certain):
        found.setdefault(split_id(block_id)[0], edge)
    return found


def _name(block_id: str) -> str:
    return re.split(r"[(~]", split_id(block_id)[2])[0].rpartition(".")[2]


def _told(edge: Edge) -> str:
    return f"{edge.src} {'' if edge.certain else 'probably '}{edge.rel} {edge.dst}"
