"""Snapshots of other states: a cut, a git revision, or what git has staged."""

import json
import re
import warnings
from collections.abc import Callable, Collection, Mapping
from functools import partial

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, KenningWarning, OutOfScope, Refused
from kenning.model.ids import all_folders, is_inside, name_of
from kenning.model.scope import Omission, Scope
from kenning.store.journal.journal import FILE, Cut, Erased, Record, file_record
from kenning.store.journal.timeline import Timeline
from kenning.sync.stored import is_forbidden, stored_changes
from kenning.sync.update import PathChange
from kenning.worktree.git_revisions import staged_blobs, staged_contents


def at(present: Snapshot, moment: str) -> Snapshot:
    """The state at a cut, such as `@12`, or at a git revision. Today's scope filters it."""
    made = cut_named(present.timeline, moment)
    return _at_cut(present, made) if made else _at_revision(present, moment.strip())


def staged(present: Snapshot) -> Snapshot:
    """What git would commit now. Today's scope filters it."""
    if present.overlay:
        raise BadRequest("--staged is a state of its own, so it cannot be given a past state or a draft")
    return _with_blobs(present, staged_blobs(present.git), partial(staged_contents, present.git))


def cut_named(timeline: Timeline, moment: str) -> Cut | None:
    """The cut that a moment names, or `None` if it is not spelt as one."""
    if not (found := re.fullmatch(r"@(\d{1,15})", moment.strip())):
        return None
    timeline.require_own(f"{found[0]} cannot be read")  # The cache has other cuts of these numbers.
    if not (made := timeline.cut(int(found[1]))):
        raise BadRequest(f"this journal has no cut {found[0]}; `kenning log` lists them")
    return made


def withheld(snapshot: Snapshot, made: Cut) -> dict[str, Refused]:
    """The files, documents and captures of a cut that can no longer be read, each with the error that says why."""
    timeline, found = snapshot.timeline.of(made), dict[str, Refused]()
    erased, files, in_scope = timeline.all_erased(), timeline.files(made.cut), snapshot.versions()
    for record in (*map(file_record, files, files.values()), *timeline.stored(made.cut)):
        what = f"{record.subject} as it was at @{made.cut}"
        if not in_scope.get(record.subject) and is_denied(snapshot.scope, record):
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
    timeline = present.timeline.of(made)
    then, now = timeline.files(made.cut), {file.path: file.entry for file in present.files()}
    gone = now.keys() - then.keys() - _lasting_links(present, then)
    files: dict[str, bytes | Omission | PathChange | None] = dict.fromkeys(gone)
    lacking = withheld(present, made)
    for path, entry in then.items():
        if entry != now.get(path) and is_inside(name_of(path)):
            known = present.scope.omits(path) or (entry if isinstance(entry, Omission) else None)
            files[path] = known or (None if path in lacking else timeline.content(entry))
    if erased := [error for error in lacking.values() if isinstance(error, Erased)]:
        warnings.warn(f"@{made.cut} lacks {len(erased)} of its texts: {erased[0]}", KenningWarning, 2)
    files |= stored_changes(present, timeline, present.scope, made.cut)
    return present.with_files(files).as_of(made.git_commit, made.cut)


def _at_revision(present: Snapshot, revision: str) -> Snapshot:
    git = present.git
    then = _with_blobs(present, git.tree(revision), partial(git.contents_at, revision))
    return then.as_of(git.commit(revision), None)


def _lasting_links(present: Snapshot, then: Collection[str]) -> set[str]:
    """No past state records links, so imports follow today's, unless a real folder stood in the place of one."""
    links = {file.path for file in present.files() if file.omission is Omission.LINK}
    return links - {folder[:-1] for folder in all_folders(then)} if links else links


def _with_blobs(
    present: Snapshot, blobs: Mapping[str, str], read: Callable[[list[str], int], Mapping[str, bytes | Omission]]
) -> Snapshot:
    """The state in which the files are these. `read` gives the contents of some of them, up to a size."""
    scope, now = present.scope, {file.path: file for file in present.files()}
    differing = [path for path, blob in blobs.items() if path not in now or now[path].git_blob != blob]
    contents = read([path for path in differing if not scope.omits(path)], scope.max_file_bytes)
    gone = filter(present.git.is_versioned, now.keys() - blobs.keys() - _lasting_links(present, blobs))
    files: dict[str, bytes | Omission | PathChange | None] = dict.fromkeys(gone)
    files |= {path: scope.omits(path) or contents[path] for path in differing}
    files |= dict.fromkeys(present.stored_paths())  # Git has no documents or captures.
    return present.with_files(files)
