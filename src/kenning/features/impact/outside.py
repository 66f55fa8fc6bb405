"""The rest of the repository, for a workspace that is one of its folders. Paths are given from the workspace."""

import posixpath
from collections.abc import Iterable

from kenning.features.impact.toolchains import TOOLCHAINS
from kenning.graph.snapshot import Snapshot
from kenning.model.ids import file_id, folders
from kenning.model.scope import Scope
from kenning.worktree.reading import read_file


def files_outside(snapshot: Snapshot) -> list[str]:
    """Those that git tracks, or would."""
    if not _has_outside(snapshot):
        return []
    git = snapshot.git.whole()
    return _from_workspace(snapshot, git.tracked() | git.untracked())


def changed_outside(snapshot: Snapshot, revision: str) -> list[str]:
    """Those that differ from a revision's."""
    if not _has_outside(snapshot):
        return []
    git = snapshot.git.whole()
    return _from_workspace(snapshot, git.changed_since(revision) | git.untracked())


def inherited_settings(snapshot: Snapshot) -> dict[str, bytes]:
    """The files above the workspace that a test runner reads, unless the projects there deny them."""
    location, scope = snapshot.location, snapshot.scope
    if not location.prefix:
        return {}
    rules = Scope(denied_by_others=scope.denied_by_others, encrypted=scope.encrypted)
    above = (*folders(location.prefix.removesuffix("/")), "")
    names = (folder + name for folder in above for each in TOOLCHAINS.values() for name in each.inherited)
    allowed = (name for name in names if not rules.omits(file_id(name)))
    contents = {name: read_file(location.top, name, scope.max_file_bytes)[0] for name in allowed}
    return {_relative(name, location.prefix): each for name, each in contents.items() if isinstance(each, bytes)}


def _has_outside(snapshot: Snapshot) -> bool:
    return bool(snapshot.location.prefix) and snapshot.git.is_usable


def _from_workspace(snapshot: Snapshot, paths: Iterable[str]) -> list[str]:
    prefix = file_id(snapshot.location.prefix)
    return sorted(_relative(path, prefix) for path in paths if not path.startswith(prefix))


def _relative(path: str, prefix: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{prefix}")
