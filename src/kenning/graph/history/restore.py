"""`restore`: brings an old or deleted block back into the work tree, as a new record."""

import os
from dataclasses import dataclass

from kenning.graph.history.lineage import Difference, steps
from kenning.graph.history.log import place_named
from kenning.graph.history.moments import AtCommit, AtCut, Moment, Past
from kenning.graph.history.pages import Page, Placed, page_of
from kenning.graph.history.splicing import spliced
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, BadWorkspace, OutOfScope, Refused
from kenning.model.ids import path_id
from kenning.model.offers import offer
from kenning.store.journal import FILE, LAST, Attribution
from kenning.store.timeline import Timeline, kind_of
from kenning.sync.files import resolved, write_in_tree
from kenning.sync.git import Git
from kenning.sync.landing import keep_unrecorded, on_disk


@dataclass(frozen=True)
class Restored:
    """A block that is back as it was at `source`. What it replaced is still at `replaced`, a cut."""

    id: str
    path: str
    source: str
    replaced: str | None
    """`None` if the block already was so, and nothing was written."""


def restore(snapshot: Snapshot, name: str, state: str | None, writer: str, reason: str | None) -> Restored:
    """Restore a block as it was at a cut or revision, or else as it was before its last change."""
    snapshot.store.journal.require_own("what this would replace could not be kept")
    past = Past(snapshot)
    path, block_id = place_named(snapshot, name)
    source, old = _previous(past, path, block_id) if state is None else _as_at(past, path, block_id, past.named(state))
    by = Attribution(path_id(writer), path_id(reason or f"restore {block_id} from {source.name}"))
    page = past.now.page(path)
    present = page.find(block_id) if page else None
    if old.page.content is None:
        raise _lacking(path, source, old.page)
    if page and page.content is None:
        page = _unread(snapshot, old.page)
    content = spliced(old, page, present)
    if page and content == page.content:
        return Restored(block_id, path, source.name, None)
    if isinstance(source, AtCommit) and Git(snapshot.store.location).converted({path}):
        raise _lacking(path, source, Page(path, is_filtered=True))
    if kind_of(path) != FILE:
        _record_again(past, path, source, by)
    else:
        _refuse_unseen_edits(past, present)
        _write(snapshot, path, page, content, by)
    return Restored(block_id, path, source.name, past.now.name)


def _previous(past: Past, path: str, block_id: str) -> tuple[Moment, Placed]:
    """The last different version that is left. A move alone makes none."""
    for step in steps(past.now, path, block_id):
        if step.old and not step.old.is_same_as(step.new):
            return step.at.before, step.old
        if step.erased:
            raise step.erased
    raise BadRequest(f"{block_id} has no earlier version; {offer('log', block_id)} lists what it has")


def _as_at(past: Past, path: str, block_id: str, moment: Moment) -> tuple[Moment, Placed]:
    """The block at a moment, under whichever of its ids it had then."""
    if old := moment.find(path, block_id):
        return moment, old
    if (page := moment.page(path)) and page.content is None:
        raise _lacking(path, moment, page)
    for step in steps(past.now, path, block_id):
        was_elsewhere = step.old and step.change in (Difference.MOVED, Difference.RENAMED)
        if step.old and was_elsewhere and (old := moment.find(step.old.block.path, step.old.block.id)):
            return moment, old
    raise BadRequest(f"{block_id} did not exist at {moment.name}; {offer('log', block_id)} lists its versions")


def _unread(snapshot: Snapshot, old: Page) -> Page:
    """A file that is known by path only may be overwritten by a version that a commit kept of it, and by no other."""
    as_indexed = page_of(old.path, old.content or b"", snapshot.store.scope)
    content = on_disk(snapshot.store.location.root, old.path)
    if (as_indexed and as_indexed.content) or not isinstance(content, bytes):
        raise Refused(f"{old.path} is known by path only, so the journal lacks its text; move it away first")
    return Page(old.path, content=content)


def _lacking(path: str, source: Moment, page: Page) -> Refused:
    if page.is_filtered:
        return Refused(f"git keeps {path} in the form that a filter made, and Kenning runs none; use `git restore`")
    return Refused(f"{path} was known by path only at {source.name}, so the journal lacks its text; use git for it")


def _refuse_unseen_edits(past: Past, present: Placed | None) -> None:
    """Whoever asked chose a version from a log that did not have the edits which this very command found."""
    if present and (made := past.snapshot.store.journal.appended):
        path, block_id = present.block.path, present.block.id
        before = AtCut(past, past.timeline, made[0]).before.surviving([path]).get(path)
        if not present.is_same_as(before.find(block_id) if before else None):
            kept = f"they are now kept at @{made[-1]}, so run this again to overwrite them"
            raise Refused(f"{block_id} had edits that were not recorded; {kept}")


def _write(snapshot: Snapshot, path: str, recorded: Page | None, content: bytes, by: Attribution) -> None:
    store = snapshot.store
    if omission := store.scope.omits(path):
        raise OutOfScope(f"{path} is out of scope ({omission}); change .knowledge/config.toml")
    try:
        with store.journal.database.writing():  # Kenning's other writers take this lock too.
            file = resolved(store.location.root, path)
            if not _holds(file, recorded):
                raise Refused(f"{path} has work that the journal has not recorded; move it away, or run this again")
            keep_unrecorded(store, {path: recorded.content if recorded else None})
            store.journal.announce(store.location.tree, {path: content}, by)
            write_in_tree(store.location, path, content, Timeline(store.journal, store.location.tree).mode(path))
    except OSError as error:
        raise BadWorkspace(f"cannot write {path}: {error.strerror}") from error


def _holds(file: str, recorded: Page | None) -> bool:
    if recorded is None or not os.path.isfile(file):
        return recorded is None and not os.path.lexists(file)
    with open(file, "rb") as opened:
        return opened.read() == recorded.content


def _record_again(past: Past, path: str, source: Moment, by: Attribution) -> None:
    """A document or a capture lives in the journal alone."""
    found = past.timeline.record(path, source.cut if isinstance(source, AtCut) else LAST)
    assert found, path
    past.snapshot.store.record([found[1]], *by)
