"""Where a workspace and its store are."""

import os
import shlex
import sys
import warnings
from contextlib import suppress
from typing import NamedTuple

from kenning.model.errors import BadWorkspace, KenningWarning
from kenning.model.ids import is_inside, path_id, version_of
from kenning.model.scope import KNOWLEDGE
from kenning.worktree.git_folder import common_dir, git_dir_of, is_repository, is_shared, mismatch
from kenning.worktree.git_program import is_safe_directory
from kenning.worktree.privacy import close_to_others
from kenning.worktree.reading import read_rules

LOCAL_STORE = ".kenning"
TEMPORARY = ".kenning-tmp"
"""Ends the name of a work tree's file while it is being written. Scans pass over it."""

_PROJECT = "project"
"""The file in which a subfolder's store names that folder."""
_STORE_FILES = ("/.gitignore", "/drafts/", "/index/", "/journal.db*", "/landing-*")


class Location(NamedTuple):
    """The folders of one workspace. All are absolute, with links resolved."""

    root: str
    git_dir: str | None
    store: str
    tree: str
    """Tells this work tree from the others that share the store."""
    prefix: str = ""
    """For a project in a subfolder of git's work tree, that folder with its last `/`."""
    is_shared: bool = False
    """Whether git shares the repository, and so the store, with a group."""

    @property
    def top(self) -> str:
        """Git's work tree, or else the root."""
        return self.root[: -len(self.prefix)] or os.sep if self.prefix else self.root

    @property
    def journal(self) -> str:
        """The journal's file."""
        return os.path.join(self.store, "journal.db")

    @property
    def index(self) -> str:  # type: ignore[override]
        """The file of this work tree's index."""
        return os.path.join(self.store, "index", f"{self.tree}.db")

    @property
    def pending_commit(self) -> str:
        """The file that exists while a commit is writing to this work tree, or after one was interrupted."""
        return os.path.join(self.store, f"landing-{self.tree}.json")

    @property
    def fingerprints(self) -> str:
        """The file that caches this work tree's fingerprints."""
        return os.path.join(self.store, "index", f"{self.tree}.fingerprints")

    @property
    def sightings(self) -> str:
        """The file that says what this work tree's filtered files held at each time of change."""
        return os.path.join(self.store, "index", f"{self.tree}.sightings")


def locate(start: str) -> Location:
    """The nearest folder with a `.knowledge/` or a `.git`, else the nearest with a store of its own, else `start`."""
    try:
        above = _upwards(os.path.realpath(start))
    except (FileNotFoundError, ValueError):  # The current folder has been deleted, or this is no path at all.
        above = []
    if not above or not os.path.isdir(above[0]):
        raise BadWorkspace(f"{start!r} is not a folder; name the workspace's with -C")
    for root in above:
        if location := _in_git(root, above):
            return _owned(location, above[0])
    if bare := next(filter(is_repository, above), None):
        raise BadWorkspace(f"{bare} is a bare repository, with no files to read; `git worktree add` checks them out")
    marked = (root for root in above for mark in (".knowledge", LOCAL_STORE) if os.path.isdir(os.path.join(root, mark)))
    return _owned(_outside_git(next(marked, above[0])), above[0])


def writable(location: Location) -> bool:
    """Make the store's folders, and say whether they can be written, and safely.

    A link in a store could lead anywhere, and a store in another user's repository is theirs to read and to forge.
    """
    folders = (location.store, os.path.dirname(location.index))
    if _is_at_home(location) and _is_foreign(location):
        trust = (
            f"`git config --global --add safe.directory {shlex.quote(location.top)}`"
            if location.git_dir
            else "KENNING_DIR"
        )
        warnings.warn(f"{location.root} belongs to another user; to keep a store, use {trust}", KenningWarning, 2)
        return False
    if any(map(os.path.islink, folders)):
        return False
    try:
        if not os.path.isdir(folders[1]):
            _make_store(location)
        close_to_others(location.store, _is_at_home(location), location.is_shared)
        own = [entry for entry in os.scandir(folders[0]) if entry.name.startswith(("drafts", "journal.db", "landing-"))]
        if any(map(_is_odd, (*own, *os.scandir(folders[1])))):
            return False
    except OSError:
        return False
    paths = (*folders, location.journal, location.index, location.fingerprints)
    return all(os.access(path, os.W_OK) for path in paths if os.path.exists(path))


def private_caches(location: Location) -> list[Location]:
    """The same workspace with each store that only this user sees: at home, and in the folders for temporary files."""
    cache, user = os.environ.get("XDG_CACHE_HOME", ""), "" if sys.platform == "win32" else f"-{os.geteuid()}"
    temporary = dict.fromkeys(filter(os.path.isabs, (os.environ.get("TMPDIR", ""), "/tmp")))
    folders = [
        os.path.realpath(os.path.join(cache if os.path.isabs(cache) else os.path.expanduser("~/.cache"), "kenning")),
        *(os.path.join(os.path.realpath(each), f"kenning{user}") for each in temporary),
    ]
    stores = (os.path.join(folder, _name_for(location.root)) for folder in folders if _is_mine(folder))
    return [location._replace(store=store, is_shared=False) for store in stores]


def private_cache(location: Location) -> Location | None:
    """The first of those that can be written. In an agent's sandbox, the user's home cannot."""
    for cache in private_caches(location):
        folder = os.path.dirname(cache.store)
        with suppress(OSError):
            os.makedirs(folder, 0o700, exist_ok=True)
            if _is_mine(folder) and not os.path.islink(folder):  # Anyone may have been first in a shared folder.
                os.chmod(folder, 0o700)
                if writable(cache):
                    return cache
    return None


def is_only_read_only(location: Location) -> bool:
    """Whether a store that is not `writable` may be believed, as the user's own behind no link."""
    folders = (location.store, os.path.dirname(location.index))
    return not any(map(os.path.islink, folders)) and not (_is_at_home(location) and _is_foreign(location))


def _in_git(top: str, above: list[str]) -> Location | None:
    """The workspace in `top`, if git has marked that. One whose `.git` cannot be believed is a plain folder."""
    if (git_dir := git_dir_of(top)) is None:
        return None
    if problem := mismatch(top, git_dir):
        message = f"{top}/.git {problem}, so its folder is read without git; `git worktree repair` mends a moved one"
        warnings.warn(message, KenningWarning, 2)
        return _outside_git(top)
    common, root = common_dir(git_dir), _project(top, above)
    prefix = os.path.join(root, "")[len(os.path.join(top, "")) :].replace(os.sep, "/")
    store = os.path.join(common, f"kenning-{_name_for(prefix)}" if prefix else "kenning")
    tree = "main" if common == git_dir else f"linked-{path_id(os.path.basename(git_dir))}"
    location = _with_store(root, git_dir, store, tree)._replace(prefix=prefix)
    return location._replace(is_shared=_is_at_home(location) and is_shared(common))


def _project(top: str, above: list[str]) -> str:
    """The nearest folder of a work tree that has a `.knowledge/`. A draft's folder has a copy, and is no project."""
    stores = (os.path.join(top, ".git"), os.path.realpath(os.environ.get("KENNING_DIR") or top + "/.git"))
    inside = above[: above.index(top)]
    if not any(store in inside for store in stores):
        return next((folder for folder in inside if os.path.isdir(os.path.join(folder, KNOWLEDGE))), top)
    owners = (_owner(top, folder) for folder in inside if os.path.dirname(folder) == stores[0])
    return next(owners, top)


def _owner(top: str, store: str) -> str:
    """The project whose store this is."""
    folder = os.fsdecode(read_rules(store, _PROJECT)).removesuffix("/")
    project = os.path.join(top, folder)
    is_sound = is_inside(folder) and os.path.realpath(project) == project
    return project if is_sound and os.path.isdir(os.path.join(project, KNOWLEDGE)) else top


def _owned(location: Location, start: str) -> Location:
    """Anyone can put a `.git` in a shared folder such as `/tmp`, and so claim each folder below it."""
    if start != location.root and _is_mine(start) and _is_foreign(location):
        raise BadWorkspace(
            f"{start} lies in {location.root}, which another user has made a workspace; "
            "if you trust it, name it with -C, and if not, run `git init` here"
        )
    return location


def _is_foreign(location: Location) -> bool:
    """As git's `safe.directory` has it."""
    marks = (".git",) if location.git_dir else (".knowledge", LOCAL_STORE)
    paths = (location.git_dir or location.root, *(os.path.join(location.top, mark) for mark in marks))
    return not all(map(_is_mine, paths)) and not (location.git_dir and is_safe_directory(location.top))


def _is_mine(path: str) -> bool:
    try:
        return sys.platform == "win32" or os.lstat(path).st_uid == os.geteuid()
    except OSError:
        return True


def _is_at_home(location: Location) -> bool:
    """Whether the store is in the repository, and not where the user or the private cache has put it."""
    name = _name_for(location.root)
    return not location.tree.startswith(name) and os.path.basename(location.store) != name


def _is_odd(entry: os.DirEntry[str]) -> bool:
    """Whether it is a link, a pipe or a device. SQLite's own files come and go meanwhile."""
    return entry.is_symlink() or (not entry.is_file() and not entry.is_dir() and os.path.lexists(entry))


def _make_store(location: Location) -> None:
    for folder in (location.store, os.path.dirname(location.index)):
        os.makedirs(folder, 0o700, exist_ok=True)
    is_local = os.path.basename(location.store) == LOCAL_STORE
    with suppress(FileExistsError), open(os.path.join(location.store, ".gitignore"), "xb") as ignore:
        ignore.write("".join(line + "\n" for line in (("*",) if is_local else _STORE_FILES)).encode())
    if location.prefix and _is_at_home(location):
        with suppress(FileExistsError), open(os.path.join(location.store, _PROJECT), "xb") as named:
            named.write(os.fsencode(location.prefix))
    earlier = os.path.join(location.root, LOCAL_STORE)
    if location.git_dir and _is_at_home(location) and os.path.isfile(os.path.join(earlier, "journal.db")):
        message = f"the store is now {location.store}, and {earlier} has the journal from before `git init`"
        warnings.warn(f"{message}; to go on with that one, move it there", KenningWarning, 2)


def _outside_git(root: str) -> Location:
    return _with_store(root, None, os.path.join(root, LOCAL_STORE), "main")


def _with_store(root: str, git_dir: str | None, store: str, tree: str) -> Location:
    if not (moved := os.environ.get("KENNING_DIR")):
        return Location(root, git_dir, store, tree)
    if (store := os.path.realpath(os.path.expanduser(moved))) == root:
        raise BadWorkspace(f"KENNING_DIR is the workspace itself, {root}; give the store a folder of its own")
    return Location(root, git_dir, store, _name_for(root))


def _name_for(root: str) -> str:
    return version_of(os.fsencode(root))[:16]


def _upwards(folder: str) -> list[str]:
    above = [folder]
    while (parent := os.path.dirname(above[-1])) != above[-1]:
        above.append(parent)
    return above
