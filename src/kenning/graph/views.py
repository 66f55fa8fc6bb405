"""Snapshots of other states than the present: a cut, a git revision, or any state with some files replaced.

Each is a private copy of an index, brought to its state by the same update that follows the work tree.
"""

import re
import zlib
from collections.abc import Mapping

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, Refused
from kenning.model.scope import Omission
from kenning.store.database import Database
from kenning.store.pieces import Packed
from kenning.sync.git import Git
from kenning.sync.update import Change, Update

Files = Mapping[str, bytes | Omission | None]
"""For each path, its content, the reason that it is known by path only, or `None` if it does not exist."""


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
        update.apply({path: Change(source) for path, source in files.items()}, scope_changed=False)
    return Snapshot(store, database, content, base.revision, base.cut)


def at(present: Snapshot, moment: str) -> Snapshot:
    """The state at a cut, such as `@12`, or at a git revision. Today's scope filters it."""
    found = re.fullmatch(r"@(\d{1,15})", moment.strip())
    return _at_cut(present, int(found[1])) if found else _at_revision(present, moment.strip())


def _at_cut(present: Snapshot, cut: int) -> Snapshot:
    journal = present.store.journal
    if not (made := journal.cut(cut)):
        raise BadRequest(f"this journal has no cut @{cut}; `kenning log` lists them")
    then, now = journal.files(made.tree, cut), {file.path: file.entry for file in present.index.files()}
    files: dict[str, bytes | Omission | None] = dict.fromkeys(now.keys() - then.keys())
    for path, entry in then.items():
        if entry != now.get(path) and not present.store.scope.omits(path):
            files[path] = entry if isinstance(entry, Omission) else journal.content(entry)
    return _dated(with_files(present, files), made.git_commit, cut)


def _at_revision(present: Snapshot, revision: str) -> Snapshot:
    git, scope = Git(present.store.location), present.store.scope
    then, now = git.tree(revision), {file.path: file for file in present.index.files()}
    differing = [path for path, blob in then.items() if path not in now or now[path].git_blob != blob]
    wanted = {path: then[path] for path in differing if not scope.omits(path)}
    blobs = git.blobs(wanted.values())
    if missing := sorted(path for path, blob in wanted.items() if blob not in blobs):
        raise Refused(f"this clone lacks {missing[0]} as it was at {revision}; fetch that revision in full")
    files: dict[str, bytes | None] = dict.fromkeys(now.keys() - then.keys())
    return _dated(
        with_files(present, files | {path: blobs[blob] for path, blob in wanted.items()}), git.commit(revision), None
    )


def _dated(snapshot: Snapshot, revision: str | None, cut: int | None) -> Snapshot:
    return Snapshot(snapshot.store, snapshot.index.database, snapshot.texts.content, revision or "", cut)
