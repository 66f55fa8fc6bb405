"""What a draft changes: block by block, and as a patch."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum

from kenning.features.drafts.draft import Draft
from kenning.features.drafts.drafted import Drafted
from kenning.features.drafts.merge import Clash
from kenning.features.drafts.nodes import MergeNode, root_of
from kenning.features.drafts.patch import patch
from kenning.model.blocks import Kind
from kenning.model.results import Item, Listing, bounded
from kenning.text.tokens import estimate


class Action(StrEnum):
    """What a draft does to a block."""

    WRITE = "write"
    INSERT = "insert"
    REMOVE = "remove"


@dataclass(frozen=True)
class DraftChange(Item):
    """A block that a draft changes. A removed one has the place that it had."""

    action: Action
    base: str | None
    """The version that the change was based on."""
    version: str | None
    stale: bool
    """Whether the base has moved, so that a commit would be refused."""
    conflict: str | None = None
    """If its merge is not clean either, so that a plain rebase would be refused too, that merge with its marks."""


@dataclass(frozen=True)
class DraftDiff(Listing[DraftChange]):
    """A draft's changes, and their unified diff."""

    patch: str = ""
    more_lines: int = 0
    """How many of the patch's lines the limit cut."""


def diff(draft: Draft, limit: int | None) -> DraftDiff:
    """The limit bounds both the changes and the lines of the patch."""
    shown = bounded(changes(draft), limit, lambda change: change)
    lines = bounded([line for path in draft.files for line in patch(draft.carried(path))], limit, str)
    return DraftDiff(shown.items, shown.more, "".join(lines.items), lines.more)


def changes(draft: Draft) -> list[DraftChange]:
    """All of a draft's changes, by file and then in the order of the text."""
    return [change for path in draft.files for change in changes_in(draft.carried(path), draft.present(path))]


def changes_in(file: Drafted, present: bytes | None) -> list[DraftChange]:
    """The changes to one file. A block with new own lines is listed beside its changed children."""
    if file.base == file.content:
        return []
    is_text = file.old.decoded and file.new.decoded
    found = list(_differing(root_of(file.old), root_of(file.new), file.claims)) if is_text else []
    chunks = [each for each in sorted(file.claims) if (block := file.old.by_id.get(each)) and block.kind is Kind.CHUNK]
    stale = {clash.id: clash for clash in file.clashes(present)}
    ids = dict.fromkeys([*(chunks or found or [file.path]), *stale])
    known = (each for each in ids if each in file.new.by_id or each in file.old.by_id)
    return sorted((_change(file, each, stale.get(each)) for each in known), key=lambda each: (each.start, -each.end))


def _differing(old: MergeNode, new: MergeNode, claims: Collection[str]) -> Iterator[str]:
    if old.text == new.text:
        return
    inner = [each for each in old.children | new.children if each not in old.children or each not in new.children]
    for child_id, child in new.children.items():
        inner += _differing(old.children[child_id], child, claims) if child_id in old.children else ()
    if new.id in claims or old.own != new.own or not inner:
        yield new.id
    yield from inner


def _change(file: Drafted, block_id: str, clash: Clash | None) -> DraftChange:
    base, version = file.old.version_of(block_id), file.new.version_of(block_id)
    action = Action.REMOVE if version is None else Action.INSERT if base is None else Action.WRITE
    side = file.old if action is Action.REMOVE else file.new
    block, tokens = side.by_id[block_id], estimate(side.text_of(block_id) or "")
    place = block.path, block.start, block.end, block.signature
    conflict = clash.merged.text if clash and not clash.merged.clean else None
    return DraftChange(block.id, block.kind, tokens, *place, action, base, version, bool(clash), conflict)
