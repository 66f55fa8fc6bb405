"""The `draft` commands, as `Workspace.draft`."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, Unpack

from kenning.features.drafts.access import changing, drafting, folder_of, read_draft
from kenning.features.drafts.committing import Committed, commit, rebase
from kenning.features.drafts.draft import Draft
from kenning.features.drafts.editing import Edited, Editor
from kenning.features.drafts.executing import SandboxOptions, policy_of
from kenning.features.drafts.folder import DraftFolder
from kenning.features.drafts.listing import DraftChange, DraftDiff, changes, diff
from kenning.features.drafts.merge import Side
from kenning.features.drafts.verifying import Verifier
from kenning.graph.snapshot import Snapshot
from kenning.graph.source import Source
from kenning.model.errors import BadRequest, KenningWarning
from kenning.model.results import Listing, bounded
from kenning.parse.splicing import Where

T = TypeVar("T")


class Drafts:
    """The draft of one writer. No operation but `commit` touches the work tree."""

    def __init__(self, source: Source, writer: str | None, at: str | None) -> None:
        self._source = source
        self._writer = writer
        self._at = at

    def write(self, id: str, text: str, *, force: bool = False) -> Edited:
        """Replace a block's text, or start a new file. With `force`, the text need not parse."""
        with self._changing() as draft:
            return Editor(draft).write(id, text, force)

    def insert(self, id: str, text: str, *, before: bool = False, inside: bool = False, force: bool = False) -> Edited:
        """Add text after a block, `before` it, or `inside` it at its end."""
        if before and inside:
            raise BadRequest("give --before or --inside, not both")
        where = Where.BEFORE if before else Where.INSIDE if inside else Where.AFTER
        with self._changing() as draft:
            return Editor(draft).insert(id, text, where, force)

    def remove(self, id: str, *, force: bool = False) -> Edited:
        """Take a block or a file out."""
        with self._changing() as draft:
            return Editor(draft).remove(id, force)

    def discard(self, id: str | None = None) -> Listing[DraftChange]:
        """Drop the change to one block or file, or the whole draft."""
        with self._present() as (present, writer), changing(present, writer, is_discarding=id is None) as draft:
            return Editor(draft).discard(id)

    def diff(self, *, check: bool = False, limit: int | None = 1000, **options: Unpack[SandboxOptions]) -> DraftDiff:
        """The changes, with up to `limit` lines of their patch.

        With `check`, a `CheckedDiff`: the project's checks and the tests that the draft reaches run in the sandbox.
        """
        if options and not check:
            raise BadRequest(f"--{next(iter(options))} goes with --check")
        if not check:
            return self._read(lambda draft: diff(draft, limit))
        with self._present() as (present, writer):
            draft = _shown(present, writer)
            return Verifier(draft).check(diff(draft, limit), policy_of(present.location, **options))

    def path(self) -> DraftFolder:
        """A folder that holds the work tree with the draft applied. What is saved there joins the draft."""
        with self._present() as (present, writer):
            return folder_of(present, writer)

    def rebase(self, *, keep: str | None = None) -> Listing[DraftChange]:
        """Base the draft on the present. A stale block is merged, unless `keep` is `mine` or `theirs`."""
        if keep not in (None, Side.MINE, Side.THEIRS):
            raise BadRequest(f"--keep takes mine or theirs, not {keep!r}")
        with self._changing() as draft:
            return rebase(draft, Side(keep) if keep else None)

    def commit(self, *, reason: str | None = None, force: bool = False, verified: bool = False) -> Committed:
        """Write all of the draft to the work tree, or none of it. Raises `StaleBaseline` if a base has moved."""
        with self._changing() as draft:
            return commit(draft, reason, force, verified)

    def list(self, *, limit: int | None = 50) -> Listing[DraftChange]:
        """The blocks that the draft changes."""
        return self._read(lambda draft: bounded(changes(draft), limit, lambda change: change))

    def writers(self) -> tuple[str, ...]:
        """Those who have a draft in this work tree."""
        with self._source.now() as present:
            return tuple(drafting(present))

    @contextmanager
    def _changing(self) -> Iterator[Draft]:
        with self._present() as (present, writer), changing(present, writer) as draft:
            yield draft

    @contextmanager
    def _present(self) -> Iterator[tuple[Snapshot, str]]:
        self._refuse_the_past()
        with self._source.now() as present:
            yield present, self._writer_in(present)

    def _read(self, operation: Callable[[Draft], T]) -> T:
        self._refuse_the_past()
        return self._source.read_now(lambda present: operation(_shown(present, self._writer_in(present))))

    def _refuse_the_past(self) -> None:
        if self._at is not None:
            raise BadRequest("a draft's commands work on the present, so they cannot be given --at")

    def _writer_in(self, present: Snapshot) -> str:
        if self._writer is None:
            known = ", ".join(drafting(present)[:20])
            raise BadRequest("say whose draft with --writer W" + (f"; these have one: {known}" if known else ""))
        return self._writer


def _shown(present: Snapshot, writer: str) -> Draft:
    draft = read_draft(present, writer)
    if draft.problem:
        warnings.warn(draft.problem, KenningWarning, 3)
    return draft
