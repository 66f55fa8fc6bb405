"""`draft commit` and `draft rebase`."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from kenning.features.drafts.draft import Draft
from kenning.features.drafts.drafted import Drafted
from kenning.features.drafts.editing import DoesNotParse
from kenning.features.drafts.listing import DraftChange, changes, changes_in
from kenning.features.drafts.merge import Clash, Side
from kenning.features.drafts.verifying import Unverified, Verifier
from kenning.model.blocks import Block
from kenning.model.errors import BadRequest, KenningWarning, OutOfScope, Refused
from kenning.model.results import Listing, bounded
from kenning.model.scope import Omission
from kenning.parse.file import parsed_file
from kenning.parse.splicing import problem_in
from kenning.sync.commit import Write
from kenning.worktree.files import on_disk

_SHOWN_CHANGES, _SHOWN_CONFLICTS, _SHOWN_RECORDS = 50, 10, 20


@dataclass(frozen=True)
class Committed(Listing[DraftChange]):
    """What a commit changed, and its cut."""

    cut: str = ""


@dataclass(frozen=True)
class Since:
    """A record that changed a block after a draft had. An ordinary edit has no writer."""

    cut: str
    writer: str | None
    reason: str | None
    version: str | None


@dataclass(frozen=True)
class Conflict:
    """A change whose base has moved. A version or a text is `None` where the block does not exist."""

    id: str
    base: str | None
    current: str | None
    since: tuple[Since, ...]
    """Oldest first."""
    text: str | None
    """The winner's."""
    merge: str
    clean: bool
    """Whether `merge` can be taken as it is, which `draft rebase` does."""


class StaleBaseline(Refused):
    """Blocks have changed since a draft changed them. The draft is kept."""

    code = "stale-baseline"

    def __init__(self, items: Sequence[Conflict], more: int) -> None:
        self.items = tuple(items)
        self.more = more
        lines = [
            f"stale-baseline: the base of {len(items) + more} of the draft's changes has moved; nothing is committed",
            *(line for conflict in items for line in _told(conflict)),
            *([f"and {more} more, which `kenning draft list` marks"] if more else []),
            "`kenning draft rebase` takes clean merges; else `draft write` each block again, or rebase with --keep",
        ]
        super().__init__("\n".join(lines))


def commit(draft: Draft, reason: str | None, force: bool, verified: bool) -> Committed:
    """Commit a whole draft, or refuse. Commits take turns, so of two that change one block the second is stale."""
    checked = Verifier(draft).verified() if verified else {}
    with draft.snapshot.exclusively():
        _refuse_expired(draft, checked)
        committed = _commit(draft, reason and reason.encode(errors="replace").decode(), force)
    draft.files = {}
    return committed


def rebase(draft: Draft, keep: Side | None) -> Listing[DraftChange]:
    """Base every change on the present. A stale block takes the side to `keep`, or else its merge, if that is clean."""
    present = {path: draft.present(path) for path in draft.files}
    if keep is None:
        clashes = {path: file.clashes(present[path]) for path, file in draft.files.items()}
        _refuse_stale(draft, present, {path: [c for c in each if not c.merged.clean] for path, each in clashes.items()})
    contents = {path: file.over(present[path], lambda _: keep or Side.BOTH) for path, file in draft.files.items()}
    draft.save(
        replace(file, base=present[path], content=contents[path], since=draft.base_cut, shown={})
        for path, file in draft.files.items()
    )
    return bounded(changes(draft), _SHOWN_CHANGES, lambda change: change)


def _commit(draft: Draft, reason: str | None, force: bool) -> Committed:
    if draft.problem:
        raise OutOfScope(draft.problem)
    if not draft.files:
        raise BadRequest(f"{draft.writer} has no draft to commit; `kenning draft write` starts one")
    present = {path: _on_disk(draft, path) for path in draft.files}
    _refuse_stale(draft, present, {path: file.clashes(present[path]) for path, file in draft.files.items()})
    files = [file.carried(present[path], draft.base_cut) for path, file in draft.files.items()]
    problems = {file.path: problem for file in files if (problem := problem_in(file.new))}
    for file in files:
        if file.path in problems and not (force or file.forced or problem_in(file.old)):
            raise DoesNotParse(file.path, problems[file.path])
    shown = bounded([each for file in files for each in changes_in(file, file.base)], _SHOWN_CHANGES, lambda each: each)
    writes = [Write(file.path, file.base, file.content) for file in files if file.base != file.content]
    tombstones = draft.tombstones(draft.files)
    if not writes:
        with draft.snapshot.transaction(draft.writer, reason) as transaction:
            return Committed((), 0, f"@{transaction.record(tombstones)}")
    if (cut := draft.snapshot.commit_files(writes, tombstones, draft.writer, reason)) is None:
        raise Refused("a file was saved during the commit, so nothing is committed; commit again")
    for path, problem in problems.items():
        warnings.warn(f"{path} is committed, and does not parse: {problem}", KenningWarning, 2)
    return Committed(shown.items, shown.more, f"@{cut}")


def _on_disk(draft: Draft, path: str) -> bytes | None:
    """The snapshot may be older than the lock, so a commit goes by the disk."""
    found = on_disk(draft.snapshot.root, path)
    known = draft.snapshot.file(path)
    if isinstance(found, Omission) or (known and known.omission is Omission.SECRET):
        state = found if isinstance(found, Omission) else Omission.SECRET
        raise Refused(f"{path} can no longer be written ({state}); `kenning draft discard` it")
    return found


def _refuse_expired(draft: Draft, checked: Mapping[Block, str]) -> None:
    """Another commit may have been made between looking at the verifications and taking the lock."""
    for path, blocks in groupby(sorted(checked, key=lambda block: block.path), lambda block: block.path):
        found, known = on_disk(draft.snapshot.root, path), draft.snapshot.file(path)
        content = found if isinstance(found, bytes) else None
        if known and known.version and content != draft.present(path):
            now = parsed_file(path, draft.files[path].over(content) if path in draft.files else content, known.language)
            if moved := next((block.id for block in blocks if now.version_of(block.id) != checked[block]), None):
                raise Unverified(f"{moved} has just changed")


def _refuse_stale(draft: Draft, present: Mapping[str, bytes | None], clashes: Mapping[str, list[Clash]]) -> None:
    found = [(path, clash) for path, each in clashes.items() for clash in each]
    if not found:
        return
    conflicts = []
    for path, clash in found[:_SHOWN_CONFLICTS]:
        file = draft.files[path]
        conflict = _conflict(draft, file, present[path], clash)
        conflicts.append(conflict)
        draft.save([replace(file, shown={**file.shown, clash.id: conflict.current})])
    raise StaleBaseline(conflicts, len(found) - len(conflicts))


def _conflict(draft: Draft, file: Drafted, present: bytes | None, clash: Clash) -> Conflict:
    now = file.new.holding(present)
    versions = file.old.version_of(clash.id), now.version_of(clash.id)
    return Conflict(clash.id, *versions, tuple(_since(draft, file, clash.id)), now.text_of(clash.id), *clash.merged)


def _since(draft: Draft, file: Drafted, block_id: str) -> Iterator[Since]:
    """The records that changed a block, among the last few of its file."""
    timeline = draft.snapshot.timeline
    later = [(cut, version) for cut, version in timeline.history(file.path) if cut > file.since]
    states = [(file.since, file.old.version_of(block_id))]
    for cut, version in reversed(later[:_SHOWN_RECORDS]):
        try:
            states.append((cut, file.new.holding(timeline.content(version) if version else None).version_of(block_id)))
        except Refused:
            continue  # Its text has been erased.
    for (_, before), (cut, after) in pairwise(states):
        if after != before and (made := timeline.cut(cut)):
            yield Since(f"@{cut}", made.writer, made.reason, after)


def _told(conflict: Conflict) -> Iterator[str]:
    yield f"{conflict.id} based on {(conflict.base or 'nothing')[:12]}, now {(conflict.current or 'gone')[:12]}"
    for record in conflict.since:
        yield f"since {record.cut} by {record.writer or 'an edit'}" + (f": {record.reason}" if record.reason else "")
    for title, text in (("now", conflict.text), ("merge, clean" if conflict.clean else "merge", conflict.merge)):
        if text:
            yield f"{title}:"
            yield from (f"    {line}" for line in text.splitlines())
