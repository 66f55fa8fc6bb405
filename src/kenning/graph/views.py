"""Snapshots of other states than the present: a cut, a git revision, or any state with some files replaced.

Each is a private copy of an index, brought to its state by the same update that follows the work tree.
"""

import json
import re
import warnings
import zlib
from collections.abc import Mapping

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, KenningWarning, OutOfScope, Refused
from kenning.model.ids import is_inside, name_of
from kenning.model.scope import Omission, Scope
from kenning.store.database import Database
from kenning.store.journal import FILE, Cut, Erased, Journal, Record, file_record
from kenning.store.pieces import Packed
from kenning.store.timeline import Timeline
from kenning.sync.git import Git
from kenning.sync.stored import is_forbidden, stored_changes
from kenning.sync.update import Change, Update

Files = Mapping[str, bytes | Omission | Change | None]
"""For each path, its content, why it is left out, a document's or capture's change, or `None` if it does not exist."""


def with_files(base: Snapshot, files: Files) -> Snapshot:
    """`base` with some files replaced, added or removed, as a draft or an unsaved buffer does. Nothing is stored."""
    if not files:
        return base
    store, kept = base.store, dict[str, Packed]()

    def content(version: str) -> bytes:
        packed = kept.get(version)
        return b"".join(zlib.decompress(data) for _, data in packed.pieces) if packed else base.texts.content(version)

    database = Database(":memory:")
    database.copy_from(base.index.database)
    changing = Snapshot(store, database, content)
    update = Update(
        database,
        changing.texts,
        lambda new: kept.update((each.version, each) for each in new),
        store.location.root,
        store.scope,
    )
    with database.writing():
        changes = {path: each if isinstance(each, Change) else Change(each) for path, each in files.items()}
        update.apply(changes, scope_changed=False)
    return Snapshot(store, database, content, base.revision, base.cut)


def at(present: Snapshot, moment: str) -> Snapshot:
    """The state at a cut, such as `@12`, or at a git revision. Today's scope filters it."""
    made = cut_named(present.store.journal, moment)
    return _at_cut(present, made) if made else _at_revision(present, moment.strip())


def cut_named(journal: Journal, moment: str) -> Cut | None:
    """The cut that a moment names, or `None` if it is not spelt as one."""
    if not (found := re.fullmatch(r"@(\d{1,15})", moment.strip())):
        return None
    journal.require_own(f"{found[0]} cannot be read")  # The cache has other cuts of these numbers.
    if not (made := journal.cut(int(found[1]))):
        raise BadRequest(f"this journal has no cut {found[0]}; `kenning log` lists them")
    return made


def withheld(snapshot: Snapshot, made: Cut) -> dict[str, Refused]:
    """The files, documents and captures of a cut that can no longer be read, each with the error that says why."""
    timeline, found = Timeline(snapshot.store.journal, made.tree), dict[str, Refused]()
    erased, files, in_scope = timeline.erased(), timeline.files(made.cut), snapshot.index.versions()
    for record in (*map(file_record, files, files.values()), *timeline.stored(made.cut)):
        what = f"{record.subject} as it was at @{made.cut}"
        if not in_scope.get(record.subject) and is_denied(snapshot.store.scope, record):
            found[record.subject] = OutOfScope(f"{what} has since been denied, by .knowledge/config.toml")
        elif record.version in erased:
            found[record.subject] = Erased(what, erased[record.version])
    return found


def is_denied(scope: Scope, record: Record) -> bool:
    """Whether today's scope denies a record's file, or one that its details give as a `path`, at any depth."""
    if record.kind == FILE:
        return is_forbidden(scope, record.subject)
    paths: list[object] = []
    json.loads(record.details or "{}", object_hook=lambda fields: paths.append(fields.get("path")))
    return any(isinstance(path, str) and is_forbidden(scope, path) for path in paths)


def _at_cut(present: Snapshot, made: Cut) -> Snapshot:
    store, journal = present.store, present.store.journal
    then, now = journal.files(made.tree, made.cut), {file.path: file.entry for file in present.index.files()}
    files: dict[str, bytes | Omission | Change | None] = dict.fromkeys(now.keys() - then.keys())
    lacking = withheld(present, made)
    for path, entry in then.items():
        if entry != now.get(path) and is_inside(name_of(path)):
            known = store.scope.omits(path) or (entry if isinstance(entry, Omission) else None)
            files[path] = known or (None if path in lacking else journal.content(entry))
    if erased := [error for error in lacking.values() if isinstance(error, Erased)]:
        warnings.warn(f"@{made.cut} lacks {len(erased)} of its texts: {erased[0]}", KenningWarning, 2)
    files |= stored_changes(present.index, journal, store.scope, made.cut)
    return _dated(with_files(present, files), made.git_commit, made.cut)


def _at_revision(present: Snapshot, revision: str) -> Snapshot:
    git, scope = Git(present.store.location), present.store.scope
    then, now = git.tree(revision), {file.path: file for file in present.index.files()}
    differing = [path for path, blob in then.items() if path not in now or now[path].git_blob != blob]
    contents = git.contents_at(revision, (path for path in differing if not scope.omits(path)), scope.max_file_bytes)
    files: dict[str, bytes | Omission | Change | None] = dict.fromkeys(now.keys() - then.keys())
    files |= {path: scope.omits(path) or contents[path] for path in differing}
    files |= dict.fromkeys(present.index.stored_paths())  # Git has no documents or captures.
    return _dated(with_files(present, files), git.commit(revision), None)


def _dated(snapshot: Snapshot, revision: str | None, cut: int | None) -> Snapshot:
    return Snapshot(snapshot.store, snapshot.index.database, snapshot.texts.content, revision or "", cut)
