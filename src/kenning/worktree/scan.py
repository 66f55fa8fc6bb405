"""Lists the work tree and stamps each file, to find what may have changed without opening anything."""

import os
import stat
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from kenning.model.errors import KenningWarning
from kenning.model.ids import file_ids, is_inside, normal
from kenning.model.scope import CONFIG, KNOWLEDGE, Omission
from kenning.processes.pipes import widen
from kenning.worktree.git import Git
from kenning.worktree.location import TEMPORARY, Location
from kenning.worktree.reading import MAX_RULES_BYTES, read_file, stamp, why_unentered

if TYPE_CHECKING:
    from kenning.worktree.annexes import Annexes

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
    repositories: Mapping[str, Location]
    """Those inside the workspace, by their folders."""
    taken_back: tuple[str, ...]
    """The ignored files and folders that `include` names."""

    def git(self, location: Location) -> Git:
        """A new one that answers for all that was listed. It remembers what `HEAD` is, so it serves one command."""
        if not self.repositories and not self.taken_back:
            return Git(location)
        from kenning.worktree.repositories import Repositories

        return Repositories(location, self.repositories, self.taken_back)


def scan(location: Location, known: Iterable[str]) -> Scan:
    """List and stamp the files. The `known` ones are stamped while git is still listing."""
    root, stamps = os.path.join(location.root, ""), dict[str, int]()
    listed = _listing(location.top, location, lambda: stamps.update(_stamps(root, known)))
    names = set(listed.split("\0")[:-1])
    if annexes := _annexes(location, names, stamps.keys(), "/\0" in listed):
        listed = "\0".join([*names, ""])
    if location.store.startswith(root):
        store = location.store[len(root) :].replace(os.sep, "/") + "/"
        names -= {name for name in names if name.startswith(store)} if store in listed else set()
    has_escapes = "\\" in listed
    spellings = _admit(root, names, stamps, has_escapes) if has_escapes or stamps.keys() != names else {}
    marked = _folders_with(listed, "/" + KNOWLEDGE), _folders_with(listed, f"/{ATTRIBUTES}\0")
    repositories, taken_back = (annexes.repositories, tuple(annexes.taken_back)) if annexes else ({}, ())
    return Scan(stamps, spellings, _environments(listed, stamps), *marked, repositories, taken_back)


def _listing(outermost: str, location: Location, meanwhile: Callable[[], object] = lambda: None) -> str:
    """The names of one repository's or folder's files, each ended by a NUL."""
    if git := _usable_git(location, outermost):
        with git.started("ls-files", "-z", "--cached", "--others", "--exclude-standard") as process:
            widen(process.stdout)
            meanwhile()
            return os.fsdecode(git.finish(process))
    from kenning.worktree.walk import walk

    meanwhile()
    return "".join(name + "\0" for name in walk(location))


def _annexes(location: Location, names: set[str], known: Set[str], has_folders: bool) -> "Annexes | None":
    """Add to `names` what lies beyond the listing, if anything does. Git lists a submodule as if it were a file."""
    unknown = names - known | {name for name in (names if has_folders else ()) if name.endswith("/")}
    suspects = [name for name in unknown if os.path.lexists(f"{location.root}/{name}/.git")]
    config, _ = read_file(location.root, CONFIG, MAX_RULES_BYTES)
    config = config if isinstance(config, bytes) else b""
    if not suspects and b"include" not in config.lower().replace(b"\0", b""):  # It may be in UTF-16.
        return None
    from kenning.worktree.annexes import Annexes

    annexes = Annexes(location, config, names, partial(_listing, location.top))
    annexes.add(suspects, known)
    return annexes if annexes.repositories or annexes.taken_back else None


def _usable_git(location: Location, outermost: str) -> Git | None:
    if not location.git_dir:
        return None
    git = Git(location, outermost)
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
