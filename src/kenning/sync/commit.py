"""Writes several files of the work tree, all or none, even if the process is killed.

A **pending commit** is first written down in the store. Each new content is then staged beside its file, and renamed
over it; a file that is to go is renamed aside. So the staged files say how far a killed commit got, even where a
file has been edited since. The journal's cut is the point after which there is only tidying left.
"""

import base64
import json
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from kenning.model.errors import BadRequest, BadWorkspace, KenningWarning, StoreError
from kenning.model.ids import version_of
from kenning.model.scope import Omission
from kenning.parse.file import ParsedFile
from kenning.store.journal.journal import Record, file_record
from kenning.sync.store import Store
from kenning.sync.transaction import Transaction
from kenning.text.decoding import decode
from kenning.text.merging import merge_lines
from kenning.worktree.files import hide_temporaries, on_disk, resolved, stage, write_whole
from kenning.worktree.location import TEMPORARY
from kenning.worktree.privacy import OWNER_ONLY

_VERSION = 1


class Write(NamedTuple):
    """What one path holds and is to hold. `None` is no file."""

    path: str
    before: bytes | None
    after: bytes | None


@dataclass(frozen=True)
class _Pending:
    writes: Sequence[Write]
    records: Sequence[Record]
    writer: str | None
    reason: str | None
    token: str
    """Names the staged files."""
    after_cut: int
    """The work tree's last cut when it began. No other can be made until it has ended."""
    max_file_bytes: int
    """From the scope, which is not known yet when a commit is recovered."""
    staged: bool = False
    version: int = _VERSION


@contextmanager
def exclusively(store: Store) -> Iterator[None]:
    """Keep other commits out, and every catch-up that finds a change. The store's snapshot ends here."""
    index = store.index
    index.database.end()
    with index.database.writing():
        state = index.state()
        index.set_state(state._replace(generation=state.generation + 1))  # Who scanned meanwhile will scan again.
        if os.path.exists(store.location.pending_commit):
            _Committer(store, _read(store.location.pending_commit)).settle()
        yield


def commit_files(
    store: Store, writes: Sequence[Write], records: Sequence[Record], writer: str, reason: str | None
) -> int | None:
    """Make the writes, inside `exclusively`, and record them with `records` as one cut.

    Returns the cut, or `None` if a file no longer held what it should and so nothing was written.
    """
    store.journal.require_own("nothing was committed")
    hide_temporaries(store.location)
    with store.transaction() as transaction:
        transaction.keep_unrecorded({write.path: write.before for write in writes})
    _, cut = store.journal.position(store.location.tree)
    pending = _Pending(writes, records, writer, reason, os.urandom(6).hex(), cut, store.scope.max_file_bytes)
    return _Committer(store, pending).run()


class _Committer:
    def __init__(self, store: Store, pending: _Pending) -> None:
        self._store = store
        self._root = store.location.root
        self._pending = pending

    def run(self) -> int | None:
        try:
            self._note(staged=False)
            for write in self._pending.writes:
                self._stage(write)
            self._note(staged=True)
        except OSError as error:
            self._tidy()
            raise _unwritable(error) from error
        return self.settle()

    def settle(self) -> int | None:
        """Finish if that overwrites no edit, and else undo."""
        cut = None
        try:
            if self._pending.staged and not self._is_recorded():
                cut = self._finish_or_undo()
            self._tidy()
        except OSError as error:
            raise _unwritable(error) from error
        return cut

    def _finish_or_undo(self) -> int | None:
        try:
            if all(map(self._may_finish, self._pending.writes)) and all(map(self._finish, self._pending.writes)):
                return self._record()
        except (OSError, StoreError):
            self._undo_all()
            self._tidy()
            raise
        self._undo_all()
        return None

    def _stage(self, write: Write) -> None:
        if write.after is not None:
            stage(self._aside(write), write.after, resolved(self._root, write.path))

    def _is_done(self, write: Write) -> bool:
        return os.path.lexists(self._aside(write)) == (write.after is None)

    def _may_finish(self, write: Write) -> bool:
        """A file that waits must be untouched, and one that is done must not have been put back."""
        return (on_disk(self._root, write.path) == write.before) != self._is_done(write)

    def _finish(self, write: Write) -> bool:
        if self._is_done(write):
            return True
        if on_disk(self._root, write.path) != write.before:
            return False
        file, aside = resolved(self._root, write.path), self._aside(write)
        os.replace(*((file, aside) if write.after is None else (aside, file)))
        _flush(os.path.dirname(file))
        return True

    def _undo_all(self) -> None:
        for write in filter(self._is_done, self._pending.writes):
            self._undo(write)
        self._note(staged=False)

    def _undo(self, write: Write) -> None:
        found = on_disk(self._root, write.path)
        if found == write.before:
            return
        if found != write.after:
            if (unpicked := _without(write, found)) is None:
                message = f"a commit was interrupted and is undone, but for {write.path}, which was edited since"
                warnings.warn(message, KenningWarning, 2)
            else:
                write_whole(resolved(self._root, write.path), unpicked)
        elif write.before is None:
            os.unlink(resolved(self._root, write.path))
        elif write.after is None:
            os.replace(self._aside(write), resolved(self._root, write.path))
        else:
            write_whole(resolved(self._root, write.path), write.before)

    def _record(self) -> int:
        pending = self._pending
        with self._store.transaction(pending.writer, pending.reason) as transaction:
            files = [self._file_record(transaction, write) for write in pending.writes]
            return transaction.record([*files, *pending.records])

    def _file_record(self, transaction: Transaction, write: Write) -> Record:
        """What a catch-up would record."""
        if write.after is None:
            return file_record(write.path, None)
        omission = ParsedFile.admitted(write.path, write.after, self._pending.max_file_bytes).omission
        return file_record(write.path, omission) if omission else transaction.file_record(write.path, write.after)

    def _is_recorded(self) -> bool:
        history = self._store.journal.history(self._store.location.tree, self._pending.writes[0].path)
        return bool(history) and history[0][0] > self._pending.after_cut

    def _tidy(self) -> None:
        for write in self._pending.writes:
            with suppress(OSError):
                os.unlink(self._aside(write))
            if write.before is None or write.after is None:
                with suppress(OSError):  # As git does, leave no folder that this has emptied.
                    _remove_empty(self._root, os.path.dirname(self._aside(write)))
        with suppress(FileNotFoundError):
            os.unlink(self._store.location.pending_commit)

    def _aside(self, write: Write) -> str:
        name = f".{self._pending.token}-{version_of(write.path.encode())[:12]}{TEMPORARY}"
        try:
            return resolved(self._root, write.path[: write.path.rfind("/") + 1] + name)
        except BadRequest:  # Its folder has become a link, so nothing can be staged there.
            return resolved(self._root, name)

    def _note(self, staged: bool) -> None:
        self._pending = replace(self._pending, staged=staged)
        text = json.dumps(asdict(self._pending), default=lambda content: base64.b64encode(content).decode())
        write_whole(self._store.location.pending_commit, text.encode(), OWNER_ONLY)
        _flush(self._store.location.store)


def _read(file: str) -> _Pending:
    try:
        with open(file, "rb") as opened:
            pending = _Pending(**json.load(opened))
        texts = (pending.token, *(write[0] for write in pending.writes))
        is_typed = {*map(type, texts)} == {str} and type(pending.after_cut) is type(pending.max_file_bytes) is int
        if pending.version != _VERSION or not pending.writes or not is_typed:
            raise ValueError(pending.version)
        writes = [Write(path, _bytes(before), _bytes(after)) for path, before, after in pending.writes]
        return replace(pending, writes=writes, records=[Record(*record) for record in pending.records])
    except (OSError, ValueError, TypeError, LookupError, RecursionError) as error:
        advice = "let the Kenning that began it finish, or delete it to go on"
        raise StoreError(f"{file} describes an interrupted commit, and cannot be read; {advice}") from error


def _bytes(spelt: bytes | None) -> bytes | None:
    return None if spelt is None else base64.b64decode(spelt)


def _without(write: Write, found: bytes | Omission | None) -> bytes | None:
    """A file that was edited after its write, with the edit and without the write, if they can be told apart."""
    _, before, after, edited = (decode(each) if isinstance(each, bytes) else None for each in (*write, found))
    if not (after and before and edited):
        return None
    merged = merge_lines(after.text, before.text, edited.text)
    try:
        return edited.encode(merged.text) if merged.clean else None
    except UnicodeEncodeError:
        return None


def _remove_empty(root: str, folder: str) -> None:
    while folder != root:
        os.rmdir(folder)
        folder = os.path.dirname(folder)


def _flush(folder: str) -> None:
    """Make a folder's renames last through a power cut, on the systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _unwritable(error: OSError) -> BadWorkspace:
    return BadWorkspace(
        f"cannot write in {os.path.dirname(error.filename or '.')}: {error.strerror}; mend that and retry"
    )
