"""Lists the work tree and stamps each file, to find what may have changed without opening anything."""

import os
import stat
import warnings
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kenning.model.errors import KenningWarning
from kenning.model.ids import file_ids, is_inside, normal
from kenning.model.scope import KNOWLEDGE, Omission
from kenning.processes.pipes import widen
from kenning.worktree.git import Git
from kenning.worktree.location import TEMPORARY, Location
from kenning.worktree.reading import stamp, why_unentered

ATTRIBUTES = ".gitattributes"
_ENVIRONMENT_MARKS = ("/pyvenv.cfg", "/conda-meta/history")


class Scan(NamedTuple):
    """The work tree at one moment."""

    stamps: dict[str, int]
    """By the id of each path."""
    spellings: dict[str, str]
    """The names on disk that differ from their ids."""
    environments: tuple[str, ...]
    projects: tuple[str, ...]
    """The folders below the root that have a `.knowledge/` of their own, by their names on disk."""
    attributed: tuple[str, ...]
    """The folders below the root that have a `.gitattributes`."""


def scan(location: Location, known: Iterable[str]) -> Scan:
    """List and stamp the files. The `known` ones are stamped while git is still listing."""
    root = os.path.join(location.root, "")
    if git := _usable_git(location):
        with git.started("ls-files", "-z", "--cached", "--others", "--exclude-standard") as process:
            widen(process.stdout)
            stamps = _stamps(root, known)
            listed = os.fsdecode(git.finish(process))
    else:
        from kenning.worktree.walk import walk

        stamps, listed = _stamps(root, known), "".join(name + "\0" for name in walk(location))
    names = set(listed.split("\0")[:-1])
    if location.store.startswith(root):
        store = location.store[len(root) :].replace(os.sep, "/") + "/"
        names -= {name for name in names if name.startswith(store)} if store in listed else set()
    has_escapes = "\\" in listed
    spellings = _admit(root, names, stamps, has_escapes) if has_escapes or stamps.keys() != names else {}
    marked = _folders_with(listed, "/" + KNOWLEDGE), _folders_with(listed, f"/{ATTRIBUTES}\0")
    return Scan(stamps, spellings, _environments(listed, stamps), *marked)


def _usable_git(location: Location) -> Git | None:
    if not location.git_dir:
        return None
    git = Git(location)
    if git.is_usable:
        return git
    message = "the PATH has no git outside the workspace, so there is no history, and `.gitignore` hides tracked files"
    warnings.warn(message, KenningWarning, 2)
    return None


def _admit(root: str, names: set[str], stamps: dict[str, int], has_escapes: bool) -> dict[str, str]:
    """Turn the stamps of the known ids into those of the listed names, and return the names that differ from ids."""
    # A known id that is listed is its own name, unless it has an escape or another name has the same composed form.
    new = names - stamps.keys()
    new |= names.intersection(map(normal, new))
    new.update(name for name in (names if has_escapes else ()) if "\\" in name)
    for path in stamps.keys() - names:
        del stamps[path]
    for path in stamps.keys() & new:
        del stamps[path]
    found = dict(_new_stamps(root, new))
    paths = file_ids(found)
    stamps.update((path, found[name]) for path, name in paths.items())
    return {path: name for path, name in paths.items() if path != name}


def _new_stamps(root: str, names: Iterable[str]) -> Iterator[tuple[str, int]]:
    for name in names:
        # Git lists whatever its index holds, and a forged one can hold `../`.
        if name.endswith(TEMPORARY) or not is_inside(name.removesuffix("/")):
            continue
        try:
            status = os.lstat(root + name)
        except PermissionError:
            yield name, 0
        except OSError:
            continue  # It has been deleted, or it lies outside a sparse checkout.
        else:
            if name.endswith("/") or not stat.S_ISDIR(status.st_mode):
                yield name, stamp(status)
            elif why_unentered(root + name) is Omission.NESTED:  # Git lists a submodule as if it were a file.
                yield name + "/", stamp(status)


def _stamps(root: str, names: Iterable[str]) -> dict[str, int]:
    stamps = {}
    for name in names:
        try:
            stamps[name] = stamp(os.lstat(root + name))
        except OSError:
            continue  # If it is listed all the same, it is looked at again as a new name.
    return stamps


def _environments(listed: str, paths: Iterable[str]) -> tuple[str, ...]:
    marks = [mark for mark in _ENVIRONMENT_MARKS if mark in listed]
    return tuple(sorted(path.removesuffix(mark) + "/" for mark in marks for path in paths if path.endswith(mark)))


def _folders_with(listed: str, mark: str) -> tuple[str, ...]:
    names = (before.rpartition("\0")[2] for before in listed.split(mark)[:-1])
    return tuple(sorted({name + "/" for name in names if is_inside(name)}))
