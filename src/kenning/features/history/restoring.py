"""`restore`: brings an old or deleted block back into the work tree, as a new record."""

from dataclasses import dataclass

from kenning.features.history.lineage import Difference, steps
from kenning.features.history.moments import AtCommit, AtCut, Moment, Past
from kenning.features.history.placing import put_back
from kenning.features.history.versions import place_named
from kenning.graph.snapshot import Snapshot
from kenning.model.attribution import Attribution
from kenning.model.errors import BadRequest, OutOfScope, Refused
from kenning.model.ids import path_id
from kenning.model.offers import offer
from kenning.model.scope import Omission
from kenning.parse.file import ParsedFile, Placed
from kenning.store.journal.journal import FILE, LAST
from kenning.store.journal.timeline import kind_of
from kenning.worktree.files import on_disk, resolved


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
    snapshot.timeline.require_own("what this would replace could not be kept")
    past, git = Past(snapshot), snapshot.git
    path, block_id = place_named(snapshot, name)
    source, old = _previous(past, path, block_id) if state is None else _as_at(past, path, block_id, past.named(state))
    by = Attribution(path_id(writer), path_id(reason or f"restore {block_id} from {source.name}"))
    file = past.now.version(path)
    present = file.find(block_id) if file else None
    if old.file.content is None:
        raise _lacking(path, source, old.file)
    if file and file.content is None:
        file = _unread(snapshot, old.file)
    content = put_back(old, file, present)
    if file and content == file.content:
        return Restored(block_id, path, source.name, None)
    if isinstance(source, AtCommit) and (git.converted({path}) or git.was_converted(source.commit, path)):
        raise _lacking(path, source, ParsedFile(path, omission=Omission.FILTERED))
    if kind_of(path) != FILE:
        _record_again(past, path, source, by)
    else:
        _refuse_unseen_edits(past, present)
        _write(snapshot, path, file, content, by)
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
    if (file := moment.version(path)) and file.content is None:
        raise _lacking(path, moment, file)
    for step in steps(past.now, path, block_id):
        was_elsewhere = step.old and step.change in (Difference.MOVED, Difference.RENAMED)
        if step.old and was_elsewhere and (old := moment.find(step.old.block.path, step.old.block.id)):
            return moment, old
    raise BadRequest(f"{block_id} did not exist at {moment.name}; {offer('log', block_id)} lists its versions")


def _unread(snapshot: Snapshot, old: ParsedFile) -> ParsedFile:
    """A file that is known by path only may be overwritten by a version that a commit kept of it, and by no other."""
    as_indexed = ParsedFile.admitted(old.path, old.content or b"", snapshot.scope.max_file_bytes)
    content = on_disk(snapshot.root, old.path)
    if not as_indexed.omission or not isinstance(content, bytes):
        raise Refused(f"{old.path} is known by path only, so the journal lacks its text; move it away first")
    return old.holding(content)


def _lacking(path: str, source: Moment, file: ParsedFile) -> Refused:
    if file.omission is Omission.FILTERED:
        return Refused(f"git keeps {path} in the form that a filter made, and Kenning runs none; use `git restore`")
    return Refused(f"{path} was known by path only at {source.name}, so the journal lacks its text; use git for it")


def _refuse_unseen_edits(past: Past, present: Placed | None) -> None:
    """Whoever asked chose a version from a log that did not have the edits which this very command found."""
    if present and (made := past.timeline.appended):
        path, block_id = present.block.path, present.block.id
        before = AtCut(past, past.timeline, made[0]).before.surviving([path]).get(path)
        if not present.is_same_as(before.find(block_id) if before else None):
            kept = f"they are now kept at @{made[-1]}, so run this again to overwrite them"
            raise Refused(f"{block_id} had edits that were not recorded; {kept}")


def _write(snapshot: Snapshot, path: str, recorded: ParsedFile | None, content: bytes, by: Attribution) -> None:
    if omission := snapshot.scope.omits(path):
        raise OutOfScope(f"{path} is out of scope ({omission}); change .knowledge/config.toml")
    resolved(snapshot.root, path)  # It names a link that is in the way.
    with snapshot.transaction(*by) as transaction:
        if on_disk(snapshot.root, path) != (recorded.content if recorded else None):
            raise Refused(f"{path} has work that the journal has not recorded; move it away, or run this again")
        transaction.keep_unrecorded({path: recorded.content if recorded else None})
        transaction.write(path, content, *snapshot.timeline.modes(path))


def _record_again(past: Past, path: str, source: Moment, by: Attribution) -> None:
    """A document or a capture lives in the journal alone."""
    found = past.timeline.record(path, source.cut if isinstance(source, AtCut) else LAST)
    assert found, path
    with past.snapshot.transaction(*by) as transaction:
        transaction.record([found[1]])
