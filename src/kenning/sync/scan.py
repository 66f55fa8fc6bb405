"""Lists the work tree and stamps each file, to find what may have changed without opening anything."""

import os
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import filterfalse
from typing import NamedTuple

from kenning.model.errors import BadWorkspace
from kenning.model.ids import path_id
from kenning.model.scope import CONFIG, Omission, matches
from kenning.model.stored import CAPTURE, DOCUMENT, is_stored
from kenning.parse.decoding import text_of
from kenning.sync.git import Git
from kenning.sync.location import LOCAL_STORE, TEMPORARY, Location
from kenning.sync.pipes import widen

_ENVIRONMENT_MARKS = ("/pyvenv.cfg", "/conda-meta/history")
_UNLISTED = frozenset((".git", ".hg", ".svn", LOCAL_STORE, "__pycache__", "node_modules"))
"""Folders that are left unwalked where there is no git to say what is ignored."""
_TICK_NS, _COARSE_TICK_NS = 25_000_000, 2_000_000_000


class Scan(NamedTuple):
    """The work tree at one moment."""

    stamps: dict[str, int]
    """By the id of each path."""
    spellings: dict[str, str]
    """The names on disk that differ from their ids."""
    environments: tuple[str, ...]


def scan(location: Location, known: Iterable[str]) -> Scan:
    """List and stamp the files. The `known` ones are stamped while git is still listing."""
    root = os.path.join(location.root, "")
    if location.git_dir:
        git = Git(location)
        with git.start("ls-files", "-z", "--cached", "--others", "--exclude-standard") as process:
            widen(process.stdout)
            stamps = _stamps(root, known)
            listed = os.fsdecode(git.finish(process))
    else:
        stamps, listed = _stamps(root, known), "".join(name + "\0" for name in _walk(root, "", ()))
    names = set(listed.split("\0")[:-1])
    if any(mark in listed for mark in (TEMPORARY, DOCUMENT, CAPTURE)):
        names = {name for name in names if not name.endswith(TEMPORARY) and not is_stored(name)}
    if location.store.startswith(root):
        store = location.store[len(root) :].replace(os.sep, "/") + "/"
        names -= {name for name in names if name.startswith(store)} if store in listed else set()
    if stamps.keys() != names:
        stamps = {name: stamps[name] for name in stamps.keys() & names} | _stamps(root, names - stamps.keys())
    spellings = {path_id(name): name for name in sorted(filterfalse(str.isascii, stamps))}
    stamps |= {path: stamps.pop(name) for path, name in spellings.items() if path not in stamps or path == name}
    for shadowed in [name for path, name in spellings.items() if path != name and name in stamps]:
        del stamps[shadowed], spellings[path_id(shadowed)]
    return Scan(stamps, spellings, _environments(listed, stamps))


def stamp(status: os.stat_result) -> int:
    """A number that any write changes. It has the change time, which no tool can set back."""
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)) or 1


def trusted_stamp(status: os.stat_result) -> int:
    """The stamp, or 0 while the file system's clock could still give a later write the same times."""
    tick = _TICK_NS if status.st_ctime_ns % 1_000_000_000 else _COARSE_TICK_NS
    return stamp(status) if abs(time.time_ns() - status.st_ctime_ns) > tick else 0


def read_file(root: str, name: str, limit: int) -> tuple[bytes | Omission, int]:
    """A file's content, or why it is left unread, and its trusted stamp. No link is followed and no pipe opened."""
    path = os.path.normpath(os.path.join(root, name))
    try:
        status = os.lstat(path)
    except OSError:
        return Omission.UNREADABLE, 0
    stamped = trusted_stamp(status)
    if stat.S_ISLNK(status.st_mode) or _has_link(root, os.path.dirname(path)):
        return Omission.LINK, stamped
    if stat.S_ISDIR(status.st_mode):  # A scan lists a folder only if it will not or cannot go in.
        return Omission.NESTED if os.access(path, os.R_OK) else Omission.UNREADABLE, stamped
    if not stat.S_ISREG(status.st_mode):
        return Omission.SPECIAL, stamped
    if status.st_size > limit:
        return Omission.OVERSIZED, stamped
    try:
        with open(path, "rb", opener=_open_plainly) as file:
            return file.read(), stamped
    except OSError:
        return Omission.UNREADABLE, stamped


def read_config(root: str) -> bytes:
    """The bytes of `config.toml`, which holds even where git ignores it."""
    if not os.path.lexists(os.path.join(root, CONFIG)):
        return b""
    content, _ = read_file(root, CONFIG, 1_000_000)
    if isinstance(content, Omission):
        raise BadWorkspace(f"{CONFIG} says what may be read, and it cannot be read itself: {content}")
    return content


def _has_link(root: str, folder: str) -> bool:
    """Whether a folder of the workspace is reached through a link. The root has none, so checking stops there."""
    while len(folder) > len(root):
        if os.path.islink(folder):
            return True
        folder = os.path.dirname(folder)
    return False


def _open_plainly(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))


def _stamps(root: str, names: Iterable[str]) -> dict[str, int]:
    stamps = {}
    for name in names:
        try:
            stamps[name] = stamp(os.lstat(root + name))
        except PermissionError:
            stamps[name] = 0
        except OSError:
            continue  # It has been deleted, or it lies outside a sparse checkout.
    return stamps


def _environments(listed: str, paths: Iterable[str]) -> tuple[str, ...]:
    marks = [mark for mark in _ENVIRONMENT_MARKS if mark in listed]
    return tuple(sorted(path.removesuffix(mark) + "/" for mark in marks for path in paths if path.endswith(mark)))


def _walk(root: str, folder: str, rules: tuple[tuple[str, tuple[str, ...]], ...]) -> Iterator[str]:
    """List a folder as git would. `rules` has each `.gitignore` above it, by its folder."""
    try:
        entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in os.scandir(root + folder)}
    except OSError as error:
        if not folder:
            raise BadWorkspace(f"cannot list {root}: {error.strerror}") from error
        yield folder
        return
    if folder and (".git" in entries or "pyvenv.cfg" in entries):
        yield folder if ".git" in entries else folder + "pyvenv.cfg"
        return
    if ".gitignore" in entries and isinstance(content := read_file(root, folder + ".gitignore", 1_000_000)[0], bytes):
        rules = (*rules, (folder, tuple(text_of(content).splitlines())))
    for name, is_folder in entries.items():
        path = f"{folder}{name}/" if is_folder else folder + name
        if name not in _UNLISTED and not _ignored(path, rules):
            yield from _walk(root, path, rules) if is_folder else [path]


def _ignored(path: str, rules: tuple[tuple[str, tuple[str, ...]], ...]) -> bool:
    for folder, patterns in reversed(rules):
        with suppress(ValueError):
            if matches(patterns, relative := path[len(folder) :]):
                return True
            if not matches(("*", *patterns), relative):  # Only a `!` pattern can undo that first `*`.
                return False
    return False
