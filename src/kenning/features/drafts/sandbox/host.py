"""What a sandbox sees of the machine, all of it read-only: the system's programs, and the tools on the user's PATH.

A repository is untrusted, so nothing in it can add to this but a link to an interpreter.
"""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from glob import glob

from kenning.features.drafts.sandbox.grants import Grants
from kenning.features.impact import installations
from kenning.worktree.files import is_in
from kenning.worktree.location import Location

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix/store", "/gnu/store", "/snap")
_SETTINGS = """
    alternatives ld.so.* passwd group hosts nsswitch.conf localtime timezone os-release protocols services mime.types
    locale.alias ssl/certs ssl/openssl.cnf pki/tls/certs pki/ca-trust crypto-policies fonts terminfo
"""
_VARIABLES = ("LANG", "LC_ALL", "TZ", *installations.VARIABLES)


class Host:
    """The mounts and the environment for one command."""

    def __init__(self, location: Location, program: str, grants: Grants) -> None:
        self.grants = grants
        self.root = location.root
        self._location = location
        self._home = os.path.expanduser("~")
        self.path = search_path(location.root)
        self.environment = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
        self.environment |= {"PATH": os.pathsep.join(self.path), "HOME": self._home, "TERM": "dumb"}
        self.environment.setdefault("LANG", "C.UTF-8")
        self.environment |= grants.variables
        self._bins = [*self.path, *([os.path.dirname(os.path.normpath(program))] if os.path.isabs(program) else [])]

    def mounts(self) -> Iterator[str]:
        """Bubblewrap's words. Each folder is bound at its real path, so that what is masked there has no other."""
        tools, real = self._tool_folders, self._real
        bound = [path for path in _outermost(real.values()) if not is_in(path, self.root)]
        # A link through `a/../b` leads nowhere unless `a` is there, though it may be empty.
        passed = {path.partition("/../")[0] for path in tools if "/../" in path}
        empty = ["/tmp", "/var/tmp", self._home, *sorted(each for each in passed if os.path.realpath(each) == each)]
        yield from (word for path in empty for word in ("--dir", path))
        yield from (word for path in bound for word in ("--ro-bind", path, path))
        for alias in _outermost(path for path in real if real[path] != path):
            if not any(is_in(alias, each) for each in (*bound, self.root)) and not is_in(self._home, alias):
                yield from ("--symlink", real[alias], alias)
        for private in _outermost(self._private()):
            if any(is_in(private, each) for each in bound) and not is_in(private, self.root):
                yield from ("--tmpfs", private, "--remount-ro", private)

    def shows(self, path: str) -> bool:
        """Whether an absolute path is granted or mounted. A sandbox has its own `/dev` and `/proc`."""
        return any(is_in(path, each) for each in (*self._real, "/dev", "/proc"))

    def editable(self) -> list[str]:
        """The folders that the environments on the path import from without holding them."""
        return [path for folder in self._bins for path in installations.editable(os.path.dirname(folder))]

    @cached_property
    def _real(self) -> dict[str, str]:
        """Each path that is to be seen, with the place to which it leads."""
        names = (*_SETTINGS.split(), *installations.SYSTEM_SETTINGS)
        settings = (path for name in names for path in sorted(glob("/etc/" + name)))
        tools = filter(self._is_narrow, map(os.path.normpath, self._tool_folders))
        wanted = (*_SYSTEM, *settings, *tools, *self.grants.allow)
        return {path: os.path.realpath(path) for path in wanted if os.path.exists(path)}

    @cached_property
    def _tool_folders(self) -> list[str]:
        return list(self._tools())

    def _private(self) -> Iterator[str]:
        yield self._location.store
        if git_dir := self._location.git_dir:
            is_linked = os.path.basename(os.path.dirname(git_dir)) == "worktrees"
            yield os.path.dirname(os.path.dirname(git_dir)) if is_linked else git_dir

    def _tools(self) -> Iterator[str]:
        bins = list(dict.fromkeys(self._bins))
        for folder in bins:
            is_ours = is_in(os.path.realpath(folder), self.root)
            if not any(is_in(folder, system) for system in _SYSTEM):
                bins += [
                    each for each in dict.fromkeys(_linked_from(folder, only_interpreter=is_ours)) if each not in bins
                ]
            yield folder
            prefix = os.path.dirname(folder)
            if installations.is_whole_prefix(prefix):
                yield prefix
            if os.path.basename(folder) == "bin" and not is_ours:
                yield from installations.beside_programs(prefix)
            if not is_ours:
                yield from (path for path in installations.editable(prefix) if not self._is_of_this_repository(path))
        yield from installations.in_home(self._home)

    def _is_of_this_repository(self, path: str) -> bool:
        """Another work tree has the same denied files, and not the draft's code."""
        trees = (os.path.dirname(each) for each in self._private() if os.path.basename(each) == ".git")
        return any(is_in(os.path.realpath(path), tree) for tree in trees)

    def _is_narrow(self, path: str) -> bool:
        """A PATH may name the home folder, or one that holds every project."""
        real = os.path.realpath(path)
        wide = self._home, tempfile.gettempdir(), self.root, "/etc", "/run", "/var", "/proc", "/dev"
        return not any(is_in(os.path.realpath(each), real) for each in wide)


def search_path(root: str) -> list[str]:
    """The user's PATH, after the workspace's own environments."""
    given = (os.path.normpath(each) for each in os.get_exec_path() if os.path.isabs(each))
    return list(dict.fromkeys([*installations.own_programs(root), *given]))


def find_program(root: str, *names: str) -> str | None:
    """The first of some programs that a sandbox would find."""
    return next((name for name in names if shutil.which(name, path=os.pathsep.join(search_path(root)))), None)


def _linked_from(folder: str, only_interpreter: bool) -> Iterator[str]:
    """The folders of the programs that a folder's links lead to, as an environment's do to its interpreter."""
    with suppress(OSError):
        for entry in sorted(os.scandir(folder), key=lambda each: each.name):
            if not (entry.is_symlink() and os.path.isfile(entry.path) and os.access(entry.path, os.X_OK)):
                continue
            target, end = os.readlink(entry.path), os.path.realpath(entry.path)
            step = target if os.path.isabs(target) else os.path.normpath(os.path.join(folder, target))
            if not only_interpreter:
                yield from map(os.path.dirname, (step, end))
            elif installations.is_interpreter(end):
                yield os.path.dirname(end)
                if os.path.realpath(os.path.dirname(step)) == os.path.dirname(end):
                    yield os.path.dirname(step)
    yield from installations.base_programs(os.path.dirname(folder))


def _outermost(paths: Iterable[str]) -> list[str]:
    kept: list[str] = []
    for path in sorted(set(paths)):
        if not any(is_in(path, each) for each in kept):
            kept.append(path)
    return kept
