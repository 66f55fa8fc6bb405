"""A writer's draft, as the journal keeps it."""

import json
from collections.abc import Iterable
from urllib.parse import quote, unquote

from kenning.features.drafts.drafted import Drafted
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest
from kenning.model.forms import fits
from kenning.model.ids import is_inside, normal
from kenning.model.scope import PATH_ONLY
from kenning.store.journal.journal import Record
from kenning.store.journal.upkeep.needs import needed_by
from kenning.sync.transaction import Transaction
from kenning.worktree.files import on_disk

_KIND = "draft"
"""Of the record of one file. Its subject is `tree/writer/path`, and without details the file has left the draft."""
_DETAILS = {"base": str | None, "since": int, "claims": [str], "shown": dict[str, str | None]}
_LONGEST_WRITER = 64
"""Bytes: room for a name and a UUID."""


class Draft:
    """The files that one writer has changed, to be laid on a snapshot. For a cut, it is the draft as it was then."""

    def __init__(self, snapshot: Snapshot, writer: str) -> None:
        self.snapshot = snapshot
        self.writer = writer
        self._prefix = f"{snapshot.location.tree}/{spelt(writer)}/"
        stored = snapshot.timeline.latest(_KIND, self._prefix, snapshot.cut)
        self.last_cut = max((cut for cut, _ in stored), default=0)
        live = {each.subject.removeprefix(self._prefix): each for _, each in stored if each.details}
        self.files = {path: file for path, each in live.items() if (file := self._read(path, each))}
        self.denied = [path for path in live if path not in self.files]
        """The paths that have left the scope since they were drafted, or whose record is erased or cannot be read."""

    @property
    def base_cut(self) -> int:
        """The cut at which the index matched the work tree."""
        return self.snapshot.state.cut

    @property
    def problem(self) -> str | None:
        """Why a part of the draft is neither shown nor committed, if one is not."""
        what = "has left the scope, or its text is erased; `kenning draft discard` it"
        return f"the draft's {self.denied[0]} {what}" if self.denied else None

    def present(self, path: str) -> bytes | None:
        """What a path holds under the draft."""
        return content_in(self.snapshot, path)

    def overlay(self) -> dict[str, bytes | None]:
        """The files as the writer sees them. Where a base has moved, that is the draft's text."""
        return {path: file.over(self.present(path)) for path, file in self.files.items()}

    def carried(self, path: str, settled: Iterable[str] = ()) -> Drafted:
        """A file's changes on the present, which are none if it is not in the draft."""
        present = self.present(path)
        file = self.files.get(path) or Drafted(
            path, present, present, self.base_cut, stated=self.snapshot.scope.language(path)
        )
        return file.carried(present, self.base_cut, set(settled))

    def save(self, files: Iterable[Drafted], dropped: Iterable[str] = (), reason: str | None = None) -> None:
        """Record some files as one cut. One that changes nothing leaves the draft."""
        changed = [file for file in files if file != self.files.get(file.path)]
        kept = [file for file in changed if file.content != file.base]
        gone = {*dropped, *(file.path for file in changed if file.content == file.base)} & {*self.files, *self.denied}
        if not kept and not gone:
            return
        with self.snapshot.transaction(self.writer, reason) as transaction:
            self.last_cut = transaction.record(
                [*(self._kept(transaction, file) for file in kept), *self.tombstones(gone)]
            )
        self.files = {path: file for path, file in self.files.items() if path not in gone}
        self.files = dict(sorted((self.files | {file.path: file for file in kept}).items()))

    def tombstones(self, paths: Iterable[str]) -> list[Record]:
        """The records that take some files out of the draft."""
        return [Record(_KIND, self._prefix + path) for path in sorted(paths)]

    def _kept(self, transaction: Transaction, file: Drafted) -> Record:
        base, version = (None if each is None else transaction.keep(each) for each in (file.base, file.content))
        details = {"base": base, "since": file.since, "claims": sorted(file.claims), "shown": file.shown}
        details |= {"path": file.path, "forced": file.forced, "versions": [base] if base else []}
        return Record(_KIND, self._prefix + file.path, version, json.dumps(details))

    def _read(self, path: str, stored: Record) -> Drafted | None:
        """A journal can be loaded from elsewhere, so neither the path nor the details are trusted."""
        if not is_inside(path) or self.snapshot.scope.omits(path):
            return None
        timeline = self.snapshot.timeline
        details = json.loads(stored.details or "{}")
        if not all(name in details and fits(details[name], form) for name, form in _DETAILS.items()):
            return None
        versions = details["base"], stored.version
        if details["base"] not in (None, *needed_by(stored)) or any(map(timeline.erased, filter(None, versions))):
            return None
        since, claims, shown = details["since"], frozenset(details["claims"]), details["shown"]
        base, content = (timeline.content(version) if version else None for version in versions)
        return Drafted(
            path, base, content, since, claims, shown, bool(details.get("forced")), self.snapshot.scope.language(path)
        )


def content_in(snapshot: Snapshot, path: str) -> bytes | None:
    """The bytes of a file of a snapshot. One that is known by path only is read from the work tree."""
    file = snapshot.file(path)
    if file and file.version:
        return snapshot.content(file.version)
    found = on_disk(snapshot.root, path) if file and file.omission in PATH_ONLY else None
    return found if isinstance(found, bytes) else None


def writers(snapshot: Snapshot) -> list[str]:
    """Those who have a draft in this work tree."""
    prefix = snapshot.location.tree + "/"
    live = (each.subject for _, each in snapshot.timeline.latest(_KIND, prefix) if each.details)
    return sorted({unquote(subject.removeprefix(prefix).partition("/")[0]) for subject in live})


def spelt(writer: str) -> str:
    """A writer's name as the journal's subjects have it, with no slash."""
    if not writer.strip() or not writer.isprintable() or len(writer.encode()) > _LONGEST_WRITER:
        raise BadRequest(f"{writer[:100]!r} cannot name a writer; use up to {_LONGEST_WRITER} bytes, such as agent-1")
    return quote(normal(writer), safe="").replace(".", "%2E")
