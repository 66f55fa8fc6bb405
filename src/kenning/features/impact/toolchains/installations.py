"""Where toolchains keep their programs, packages and caches. A sandbox lets some of these in."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from glob import escape, glob

VARIABLES = """
    VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION RBENV_ROOT RBENV_VERSION ASDF_DATA_DIR
    GOROOT GOPATH GOMODCACHE JAVA_HOME CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN
""".split()  # noqa: SIM905
SYSTEM_SETTINGS = ("python3*", "java*", "perl", "php/*/mods-available", "R")
"""Patterns for what they need of `/etc`."""
BYTECODE = "__pycache__"
"""The folder that holds what is compiled of the sources beside it."""

_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_PREFIX_MARKS = (*_ENVIRONMENT_MARKS, "shims", "go.env", "release")
_BESIDE_BIN = ("lib", "lib64", "libexec", "include", "pkg/mod", "registry", "git/db", "git/checkouts")
_OWN_PROGRAMS = (".venv/bin", "venv/bin", "node_modules/.bin")
_INSTALLED = re.compile(r"-packages/|/lib/python|node_modules/")


def is_environment(folder: str) -> bool:
    """Whether a folder is marked as a virtual environment."""
    return _has_any(folder, _ENVIRONMENT_MARKS)


def is_own_environment(root: str, folder: str) -> bool:
    """Whether a folder is the workspace's environment, whose interpreter a sandbox uses."""
    programs = os.path.join(folder, "bin")
    return programs in own_programs(root) and _has_any(programs, ["python"])


def is_whole_prefix(folder: str) -> bool:
    """Whether a folder holds one toolchain and nothing else."""
    return _has_any(folder, _PREFIX_MARKS)


def is_cache(folder: str) -> bool:
    """Whether a folder is marked as one that a tool can make again."""
    return _has_any(folder, ["CACHEDIR.TAG"])


def holds_packages(folder: str, names: Collection[str]) -> bool:
    """Whether a folder with these entries is one of installed packages."""
    return os.path.basename(os.path.normpath(folder)) == "node_modules" or any(m in names for m in _ENVIRONMENT_MARKS)


def is_installed(path: str) -> bool:
    """Whether a path, which may be another machine's, is in a package or a standard library."""
    return bool(_INSTALLED.search(path))


def has_bytecode(name: str) -> bool:
    """Whether `BYTECODE` may hold a file's strings."""
    return name.endswith(".py")


def is_interpreter(program: str) -> bool:
    """Whether a program is one to which an environment links."""
    return bool(re.fullmatch(r"(python|pypy)[\d.]*t?", os.path.basename(program)))


def own_programs(root: str) -> list[str]:
    """The folders in which a workspace has programs installed."""
    usual = (os.path.join(root, name) for name in _OWN_PROGRAMS)
    return [each for each in usual if os.path.isdir(each) and os.path.realpath(each) == each]


def beside_programs(prefix: str) -> list[str]:
    """The folders that the programs in a prefix's `bin` may need."""
    return [os.path.join(prefix, name) for name in _BESIDE_BIN]


def in_home(home: str) -> list[str]:
    """The folders of toolchains that nothing on the PATH leads to."""
    return [os.environ.get("RUSTUP_HOME") or os.path.join(home, ".rustup")]


def base_programs(environment: str) -> list[str]:
    """The folder of the interpreter from which an environment was made, if it names one."""
    homes = re.findall(r"(?m)^home *= *(/.*?)\s*$", _start_of(os.path.join(environment, "pyvenv.cfg")))
    return [home for home in homes if os.access(os.path.join(home, "python3"), os.X_OK)]


def editable(environment: str) -> Iterator[str]:
    """The folders that an environment imports from without holding them."""
    packages = os.path.join(escape(environment), "lib", "python*", "site-packages")
    for path in sorted([*glob(packages + "/*.pth"), *glob(packages + "/__editable__*_finder.py")]):
        yield from re.findall(r"(?m)^(/.*?)\s*$" if path.endswith(".pth") else r"': '(/[^']+)'", _start_of(path))


def importing_from(folders: Iterable[str]) -> dict[str, str]:
    """The variables that put some copies of editable folders before the originals."""
    tops = [os.path.dirname(path) if _has_any(path, ["__init__.py"]) else path for path in folders]
    return {"PYTHONPATH": os.pathsep.join(tops)} if tops else {}


def _has_any(folder: str, names: Iterable[str]) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in names)


def _start_of(path: str) -> str:
    """A pipe in a file's place must not make this wait."""
    with (
        suppress(OSError, ValueError),
        open(path, opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file,
    ):
        return file.read(100_000)
    return ""
