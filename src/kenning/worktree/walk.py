"""Lists a folder as git would, where there is no git to ask."""

import os
import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from kenning.model.errors import BadWorkspace
from kenning.model.ids import folders, name_of, normal
from kenning.model.patterns import Patterns, is_valid
from kenning.text.decoding import text_of
from kenning.text.lines import split_lines
from kenning.worktree.git_folder import common_dir
from kenning.worktree.location import LOCAL_STORE, Location
from kenning.worktree.reading import is_link, read_rules

_UNLISTED = frozenset((".git", ".hg", ".svn", LOCAL_STORE, "__pycache__", "node_modules"))
"""These go unwalked even if no `.gitignore` says so."""


class _Ignore(NamedTuple):
    folder: str
    patterns: Patterns


def walk(location: Location) -> Iterator[str]:
    """The names of the files that are not ignored, and of the folders that are not entered, which end in `/`."""
    return _walk(location, "", [_local(location)], _ignore)


def walk_ignored(location: Location, start: str) -> Iterator[str]:
    """`walk`, in one folder and without the lines that ignore all of that folder. Every other line holds."""

    def lenient(folder: str, content: bytes) -> _Ignore:
        if not start.startswith(folder):
            return _ignore(folder, content)
        any_file = start.removeprefix(folder) + "_"
        return _Ignore(folder, Patterns(line for line in _lines(content) if not Patterns([line]).cover(any_file)))

    above = [lenient(folder, read_rules(location.root, folder + ".gitignore")) for folder in (*folders(start), "")]
    return _walk(location, start, [*above, lenient("", _local_rules(location))], lenient)


def _walk(location: Location, start: str, above: list[_Ignore], read: Callable[[str, bytes], _Ignore]) -> Iterator[str]:
    root = os.path.join(location.root, "")
    pending = [(start, above)]
    while pending:
        folder, ignores = pending.pop()
        entries = _entries(root, folder)
        if entries is None or (folder and ".git" in entries):
            yield folder
        elif folder and "pyvenv.cfg" in entries:
            yield folder + "pyvenv.cfg"
        else:
            if ".gitignore" in entries:
                ignores = [read(folder, read_rules(root, folder + ".gitignore")), *ignores]
            for name, is_folder in entries.items():
                path = f"{folder}{name}/" if is_folder else folder + name
                if name in _UNLISTED or _is_ignored(path, ignores):
                    continue
                if is_folder:
                    pending.append((path, ignores))
                else:
                    yield path


class IgnoreRules:
    """What git would ignore if each `.gitignore`, named from the top of its work tree, had the given content."""

    def __init__(self, location: Location, content: Callable[[str], bytes]) -> None:
        self._prefix = location.prefix
        self._local = _local(location)
        self._of = cache(lambda folder: _ignore(folder, content(folder + ".gitignore")))

    def ignore(self, path: str) -> bool:
        """Whether a path, or a folder above it, is ignored."""
        whole, ignores = self._prefix + name_of(path), [self._of(""), self._local]
        for folder in reversed(list(folders(whole))):
            if _is_ignored(folder, ignores):
                return True
            ignores.insert(0, self._of(folder))
        return _is_ignored(whole, ignores)


def _entries(root: str, folder: str) -> dict[str, bool] | None:
    """Whether each name in a folder is a folder itself, or `None` if it cannot be listed."""
    try:
        with os.scandir(root + folder) as entries:
            return {entry.name: _is_folder(entry) for entry in entries}
    except OSError as error:
        if not folder:
            raise BadWorkspace(f"cannot list {root}: {error.strerror}") from error
        return None


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False) and not (sys.platform == "win32" and is_link(entry.path))


def _ignore(folder: str, content: bytes) -> _Ignore:
    return _Ignore(folder, Patterns(_lines(content)))


def _lines(content: bytes) -> Iterator[str]:
    """As in git, a line that is no pattern spoils only itself."""
    return filter(is_valid, split_lines(normal(text_of(content))))


def _local(location: Location) -> _Ignore:
    return _ignore("", _local_rules(location))


def _local_rules(location: Location) -> bytes:
    return read_rules(common_dir(location.git_dir), "info/exclude") if location.git_dir else b""


def _is_ignored(path: str, ignores: list[_Ignore]) -> bool:
    """The nearest `.gitignore` that has a verdict decides."""
    for folder, patterns in ignores:
        if (verdict := patterns.verdict(normal(path[len(folder) :]))) is not None:
            return verdict
    return False
