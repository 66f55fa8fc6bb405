"""Where a workspace and its store are."""

import os
from dataclasses import dataclass

from kenning.model.errors import BadWorkspace
from kenning.model.ids import version_of

LOCAL_STORE = ".kenning"
TEMPORARY = ".kenning-tmp"
"""Ends the name of a work tree's file while it is being written. Scans pass over it."""


@dataclass(frozen=True)
class Location:
    """The folders of one workspace. All are absolute, with links resolved."""

    root: str
    git_dir: str | None
    store: str
    tree: str
    """Tells this work tree from the others that share the store."""

    @property
    def journal(self) -> str:
        """The journal's file."""
        return os.path.join(self.store, "journal.db")

    @property
    def index(self) -> str:
        """The file of this work tree's index."""
        return os.path.join(self.store, "index", f"{self.tree}.db")

    @property
    def landing(self) -> str:
        """The file that exists while a commit is writing to this work tree, or after one was interrupted."""
        return os.path.join(self.store, f"landing-{self.tree}.json")

    @property
    def fingerprints(self) -> str:
        """The file that caches this work tree's fingerprints."""
        return os.path.join(self.store, "index", f"{self.tree}.fingerprints")


def locate(start: str) -> Location:
    """The enclosing git work tree, else the nearest folder that Kenning has marked, else `start`."""
    if not os.path.isdir(start):
        raise BadWorkspace(f"{start} is not a folder")
    above = _upwards(os.path.realpath(start))
    for root in above:
        if git_dir := _git_dir(root):
            common = _pointer(os.path.join(git_dir, "commondir")) or git_dir
            tree = "main" if common == git_dir else f"linked-{os.path.basename(git_dir)}"
            return _with_store(root, git_dir, os.path.join(common, "kenning"), tree)
    marked = (root for root in above for mark in (".knowledge", LOCAL_STORE) if os.path.isdir(os.path.join(root, mark)))
    root = next(marked, above[0])
    return _with_store(root, None, os.path.join(root, LOCAL_STORE), "main")


def writable(location: Location) -> bool:
    """Make the store's folders, and say whether they can be written. A store that is a link could lead anywhere."""
    folders = (location.store, os.path.dirname(location.index))
    paths = (*folders, location.journal, location.index, location.fingerprints)
    if any(map(os.path.islink, paths)):
        return False
    try:
        if not os.path.isdir(folders[1]):
            os.makedirs(folders[1], exist_ok=True)
            with open(os.path.join(location.store, ".gitignore"), "a") as ignore:
                ignore.write("" if ignore.tell() else "/.gitignore\n/index/\n/journal.db*\n")
    except OSError:
        return False
    return all(os.access(path, os.W_OK) for path in paths if os.path.exists(path))


def in_private_cache(location: Location) -> Location:
    """The same workspace, with a store that only this user sees."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    store = os.path.realpath(os.path.join(cache, "kenning", _name_for(location.root)))
    return Location(location.root, location.git_dir, store, "main")


def _with_store(root: str, git_dir: str | None, store: str, tree: str) -> Location:
    if moved := os.environ.get("KENNING_DIR"):
        return Location(root, git_dir, os.path.realpath(moved), _name_for(root))
    return Location(root, git_dir, store, tree)


def _name_for(root: str) -> str:
    return version_of(os.fsencode(root))[:16]


def _upwards(folder: str) -> list[str]:
    parent = os.path.dirname(folder)
    return [folder] if parent == folder else [folder, *_upwards(parent)]


def _git_dir(root: str) -> str | None:
    marker = os.path.join(root, ".git")
    found = _pointer(marker, "gitdir:") or marker
    return os.path.realpath(found) if os.path.isfile(os.path.join(found, "HEAD")) else None


def _pointer(path: str, label: str = "") -> str | None:
    """The folder that one of git's one-line files points at."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            target = os.fsdecode(file.readline(4096)).removeprefix(label).strip()
        return os.path.realpath(os.path.join(os.path.dirname(path), target))
    except (OSError, ValueError):
        return None
