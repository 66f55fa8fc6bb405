"""The paths at which a work tree differs from a git revision, whether or not Kenning may read them."""

import os

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadWorkspace
from kenning.model.ids import path_id
from kenning.parse.lines import split_lines
from kenning.sync.git import Git
from kenning.sync.location import Location, locate

_SUBMODULE = "160000 "
_LFS_POINTER = "version https://git-lfs.github.com/spec/"


def changed_paths(present: Snapshot, base: Snapshot) -> set[str]:
    """Git sees modes, links and the files that Kenning may not read, and Kenning those that git is told to overlook."""
    now, then = present.index.versions(), base.index.versions()
    texts = (path for path in now | then if now.get(path) != then.get(path) and differs(present, base, path))
    paths = set(map(path_id, _changed(present.store.location, base.revision or "")))
    return paths.union(path for path in texts if not base.file_text(path).startswith(_LFS_POINTER))


def differs(one: Snapshot, other: Snapshot, path: str) -> bool:
    """Whether a file has other lines in two snapshots. A checkout may have changed their ends."""
    return split_lines(one.file_text(path)) != split_lines(other.file_text(path))


def _changed(location: Location, revision: str) -> list[str]:
    """Each submodule is asked by itself, since git would run its filters to learn whether it is dirty."""
    git = Git(location)
    comparison = ("diff", "--name-only", "-z", "--no-renames", "--no-ext-diff", "--ignore-submodules=dirty")
    names = _listed(git, *_without_filters(git), "-c", "core.autocrlf=input", *comparison, revision, "--")
    names += _listed(git, "ls-files", "-z", "--others", "--exclude-standard")
    for entry in _listed(git, "ls-files", "-z", "--stage"):
        name = entry.partition("\t")[2]
        if entry.startswith(_SUBMODULE) and _is_dirty(os.path.normpath(os.path.join(location.root, name))):
            names.append(name)
    return names


def _is_dirty(submodule: str) -> bool:
    if not os.path.isdir(submodule) or (location := locate(submodule)).root != submodule:
        return False  # It is not checked out.
    return bool(_changed(location, "HEAD"))


def _without_filters(git: Git) -> list[str]:
    """To compare a file, git would pass it through a configured command, and that outside the sandbox."""
    keys = [key for key in _listed(git, "config", "-z", "--list", "--name-only") if key.startswith("filter.")]
    if odd := [key for key in keys if "=" in key]:
        raise BadWorkspace(f"git's setting {odd[0]} cannot be turned off for a comparison; rename that filter")
    return [word for key in keys for word in ("-c", f"{key}=")]


def _listed(git: Git, *words: str) -> list[str]:
    return list(filter(None, os.fsdecode(git.run(*words)).split("\0")))
