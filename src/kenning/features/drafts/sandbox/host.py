"""What a sandbox sees of the machine, all of it read-only: the system's programs, and the tools on the user's PATH.

A repository is untrusted, so nothing in it can add to this but a link to a Python interpreter.
"""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from glob import escape, glob

from kenning.model.errors import BadRequest
from kenning.worktree.files import is_in
from kenning.worktree.location import Location

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix/store", "/gnu/store", "/snap")
_SETTINGS = """
    alternatives ld.so.* passwd group hosts nsswitch.conf localtime timezone os-release protocols services mime.types
    locale.alias ssl/certs ssl/openssl.cnf pki/tls/certs pki/ca-trust crypto-policies fonts terminfo
    python3* java* perl php/*/mods-available R
"""
_VARIABLES = """
    LANG LC_ALL TZ VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION RBENV_ROOT RBENV_VERSION ASDF_DATA_DIR
    GOROOT GOPATH GOMODCACHE JAVA_HOME CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN
"""
_WHOLE_PREFIX = ("pyvenv.cfg", "conda-meta", "shims", "go.env", "release")
"""Marks of a folder that holds one toolchain and nothing else."""
_BESIDE_BIN = ("lib", "lib64", "libexec", "include", "pkg/mod", "registry", "git/db", "git/checkouts")
_PYTHON = r"(python|pypy)[\d.]*t?"


class Host:
    """The mounts and the environment for one command."""

    def __init__(self, location: Location, program: str, allow: Sequence[str], env: Sequence[str]) -> None:
        self._location = location
        self._home = os.path.expanduser("~")
        self.path = search_path(location.root)
        self.environment = {name: os.environ[name] for name in _VARIABLES.split() if name in os.environ}
        self.environment |= {"PATH": os.pathsep.join(self.path), "HOME": self._home, "TERM": "dumb"}
        self.environment.setdefault("LANG", "C.UTF-8")
        self.environment |= dict(map(_variable, env))
        if missing := [path for path in allow if not os.path.exists(path)]:
            raise BadRequest(f"--allow names {missing[0]}, which does not exist")
        if hidden := [path for path in allow if any(is_in(os.path.realpath(path), own) for own in ("/dev", "/proc"))]:
            raise BadRequest(f"--allow names {hidden[0]}, but a sandbox has its own /dev and /proc; copy it elsewhere")
        self._allowed = [os.path.abspath(path) for path in allow]
        self._bins = [*self.path, *([os.path.dirname(os.path.normpath(program))] if os.path.isabs(program) else [])]

    def mounts(self) -> Iterator[str]:
        """Bubblewrap's words. Each folder is bound at its real path, so that what is masked there has no other."""
        settings = (path for name in _SETTINGS.split() for path in sorted(glob("/etc/" + name)))
        tools = list(self._tools())
        wanted = [*_SYSTEM, *settings, *filter(self._is_narrow, map(os.path.normpath, tools)), *self._allowed]
        real = {path: os.path.realpath(path) for path in wanted if os.path.exists(path)}
        bound = [path for path in _outermost(real.values()) if not is_in(path, self._location.root)]
        # A link through `a/../b` leads nowhere unless `a` is there, though it may be empty.
        passed = {path.partition("/../")[0] for path in tools if "/../" in path}
        empty = ["/tmp", "/var/tmp", self._home, *sorted(each for each in passed if os.path.realpath(each) == each)]
        yield from (word for path in empty for word in ("--dir", path))
        yield from (word for path in bound for word in ("--ro-bind", path, path))
        for alias in _outermost(path for path in real if real[path] != path):
            if not any(is_in(alias, each) for each in (*bound, self._location.root)) and not is_in(self._home, alias):
                yield from ("--symlink", real[alias], alias)
        for private in _outermost(self._private()):
            if any(is_in(private, each) for each in bound) and not is_in(private, self._location.root):
                yield from ("--tmpfs", private, "--remount-ro", private)

    def editable(self) -> list[str]:
        """The folders that the Python environments on the path import from without holding them."""
        return [path for folder in self._bins for path in _editable(os.path.dirname(folder))]

    def _private(self) -> Iterator[str]:
        yield self._location.store
        if git_dir := self._location.git_dir:
            is_linked = os.path.basename(os.path.dirname(git_dir)) == "worktrees"
            yield os.path.dirname(os.path.dirname(git_dir)) if is_linked else git_dir

    def _tools(self) -> Iterator[str]:
        bins = list(dict.fromkeys(self._bins))
        for folder in bins:
            is_ours = is_in(os.path.realpath(folder), self._location.root)
            if not any(is_in(folder, system) for system in _SYSTEM):
                bins += [each for each in dict.fromkeys(_linked_from(folder, only_python=is_ours)) if each not in bins]
            yield folder
            prefix = os.path.dirname(folder)
            if any(os.path.exists(os.path.join(prefix, mark)) for mark in _WHOLE_PREFIX):
                yield prefix
            if os.path.basename(folder) == "bin":
                yield from (os.path.join(prefix, name) for name in _BESIDE_BIN if not is_ours)
            if not is_ours:
                yield from (path for path in _editable(prefix) if not self._is_of_this_repository(path))
        yield os.environ.get("RUSTUP_HOME") or os.path.join(self._home, ".rustup")

    def _is_of_this_repository(self, path: str) -> bool:
        """Another work tree has the same denied files, and not the draft's code."""
        trees = (os.path.dirname(each) for each in self._private() if os.path.basename(each) == ".git")
        return any(is_in(os.path.realpath(path), tree) for tree in trees)

    def _is_narrow(self, path: str) -> bool:
        """A PATH may name the home folder, or one that holds every project."""
        real = os.path.realpath(path)
        wide = self._home, tempfile.gettempdir(), self._location.root, "/etc", "/run", "/var", "/proc", "/dev"
        return not any(is_in(os.path.realpath(each), real) for each in wide)


def is_environment(folder: str) -> bool:
    """Whether a folder is marked as one of installed packages."""
    return any(os.path.exists(os.path.join(folder, mark)) for mark in ("pyvenv.cfg", "conda-meta"))


def is_own_environment(root: str, folder: str) -> bool:
    """Whether a folder is the workspace's environment, whose interpreter a sandbox uses."""
    programs = os.path.join(folder, "bin")
    return programs in own_programs(root) and os.path.isfile(os.path.join(programs, "python"))


def own_programs(root: str) -> list[str]:
    """The folders in which a workspace has programs installed."""
    usual = (os.path.join(root, name) for name in (".venv/bin", "venv/bin", "node_modules/.bin"))
    return [each for each in usual if os.path.isdir(each) and os.path.realpath(each) == each]


def search_path(root: str) -> list[str]:
    """The user's PATH, after the workspace's own environments."""
    given = (os.path.normpath(each) for each in os.get_exec_path() if os.path.isabs(each))
    return list(dict.fromkeys([*own_programs(root), *given]))


def find_program(root: str, *names: str) -> str | None:
    """The first of some programs that a sandbox would find."""
    return next((name for name in names if shutil.which(name, path=os.pathsep.join(search_path(root)))), None)


def _variable(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not name or "\0" in given or (not equals and name not in os.environ):
        raise BadRequest(f"--env takes NAME=VALUE, or the NAME of a variable that is set, not {given!r}")
    return name, value if equals else os.environ[name]


def _linked_from(folder: str, only_python: bool) -> Iterator[str]:
    """The folders of the programs that a folder's links lead to, as an environment's do to its interpreter."""
    with suppress(OSError):
        for entry in sorted(os.scandir(folder), key=lambda each: each.name):
            if not (entry.is_symlink() and os.path.isfile(entry.path) and os.access(entry.path, os.X_OK)):
                continue
            target, end = os.readlink(entry.path), os.path.realpath(entry.path)
            step = target if os.path.isabs(target) else os.path.normpath(os.path.join(folder, target))
            if not only_python:
                yield from map(os.path.dirname, (step, end))
            elif re.fullmatch(_PYTHON, os.path.basename(end)):
                yield os.path.dirname(end)
                if os.path.realpath(spelt := os.path.dirname(step)) == os.path.dirname(end):
                    yield spelt
    with (
        suppress(OSError, ValueError),
        open(os.path.join(os.path.dirname(folder), "pyvenv.cfg"), opener=_at_once) as file,
    ):
        homes = re.findall(r"(?m)^home *= *(/.*?)\s*$", file.read(4096))
        yield from (home for home in homes if os.access(os.path.join(home, "python3"), os.X_OK))


def _editable(prefix: str) -> Iterator[str]:
    packages = os.path.join(escape(prefix), "lib", "python*", "site-packages")
    for path in sorted([*glob(packages + "/*.pth"), *glob(packages + "/__editable__*_finder.py")]):
        with suppress(OSError, ValueError), open(path, opener=_at_once) as file:
            pattern = r"(?m)^(/.*?)\s*$" if path.endswith(".pth") else r"': '(/[^']+)'"
            yield from re.findall(pattern, file.read(100_000))


def _at_once(path: str, flags: int) -> int:
    """A pipe in a file's place must not make this wait."""
    return os.open(path, flags | os.O_NONBLOCK)


def _outermost(paths: Iterable[str]) -> list[str]:
    kept: list[str] = []
    for path in sorted(set(paths)):
        if not any(is_in(path, each) for each in kept):
            kept.append(path)
    return kept
