"""Finds git, and runs it so that no user's setting changes an answer and no command of the repository's runs."""

import os
import stat
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import TypeAlias

from kenning.model.errors import BadWorkspace

Process: TypeAlias = "subprocess.Popen[bytes]"

MAX_SECONDS = 120
"""For one run of git. Listing a million files takes a few seconds, so git is then waiting and not working."""
_SUSPICIOUS_SECONDS = 1.0

_SETTINGS = {
    "core.attributesFile": os.devnull,
    "core.excludesFile": os.devnull,
    "core.fsmonitor": "",  # Before version 2.36, git would take `false` for a program.
    "core.hooksPath": os.devnull,
    "core.untrackedCache": "false",
}
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",  # With no transport there is no ssh, credential or remote helper.
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",  # Replacements are not cloned, so they would make two clones disagree.
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}


def program(root: str) -> str | None:
    """The first `git` on the PATH that the workspace cannot have put there."""
    inside = os.path.normcase(os.path.join(root, ""))
    for folder in filter(os.path.isabs, os.get_exec_path()):
        file = os.path.join(folder, "git.exe" if sys.platform == "win32" else "git")
        if os.path.isfile(file) and os.access(file, os.X_OK):
            places = (os.path.join(os.path.realpath(folder), ""), os.path.realpath(file))
            if not any(os.path.normcase(place).startswith(inside) for place in places):
                return file
    return None


@contextmanager
def running(
    git: str | None, root: str, top: str, git_dir: str, words: Sequence[str], settings: Mapping[str, str]
) -> Iterator[Process]:
    """Git at work in `root`, a folder of the work tree `top`. It ends if it waits for ever or is left unfinished."""
    if git is None:
        raise BadWorkspace(f"this needs git, and the PATH has none outside {root}; install it")
    environment = _inherited() | _pending_index(git_dir) | _ENVIRONMENT | _as_variables({**_SETTINGS, **settings})
    command, pipe = [git, f"--git-dir={git_dir}", f"--work-tree={top}", *words], subprocess.PIPE
    try:
        process = subprocess.Popen(command, cwd=root, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)
    except OSError as error:
        raise BadWorkspace(f"cannot run {git} in {root}: {error.strerror}") from error
    with process, _Watchdog(process, (git_dir, root)):
        yield process


def is_safe_directory(root: str) -> bool:
    """Whether git would use a work tree that belongs to another user. With `--git-dir` it does not check."""
    if (git := program(root)) is None:
        return False
    chosen = {name: value for name, value in os.environ.items() if name.startswith("GIT_CONFIG")}
    try:
        command = [git, "-C", root, "rev-parse", "--git-dir"]
        return not subprocess.run(command, env=_inherited() | chosen, capture_output=True, timeout=5).returncode
    except (OSError, subprocess.TimeoutExpired):
        return False


def _inherited() -> dict[str, str]:
    """A hook that runs Kenning sets GIT_DIR and GIT_INDEX_FILE, which would point git elsewhere."""
    return {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}


def _pending_index(git_dir: str) -> dict[str, str]:
    """In a hook of `git commit -a` or `git commit PATH`, the index that is about to be committed here."""
    index = os.path.realpath(os.environ.get("GIT_INDEX_FILE", ""))
    return {"GIT_INDEX_FILE": index} if os.path.dirname(index) == git_dir and os.path.isfile(index) else {}


def _as_variables(settings: Mapping[str, str]) -> dict[str, str]:
    """Unlike `-c`, these can name a key that has `=` in it."""
    variables = {"GIT_CONFIG_COUNT": str(len(settings))}
    for number, (key, value) in enumerate(settings.items()):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


class _Watchdog(threading.Thread):
    """Git opens its files without looking, so a named pipe in the place of one makes it wait for ever."""

    def __init__(self, process: Process, folders: tuple[str, ...]) -> None:
        super().__init__(daemon=True)
        self._process, self._folders = process, folders
        self._done = threading.Event()
        self._complaint = ""

    def __enter__(self) -> None:
        self.start()

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self.join()
        self._process.kill()
        if self._complaint:
            raise BadWorkspace(self._complaint)

    def run(self) -> None:
        if self._done.wait(_SUSPICIOUS_SECONDS):
            return
        if pipe := self._pipe():
            complaint = f"git waits for ever on {pipe}, which is a named pipe; remove it"
        elif not self._done.wait(MAX_SECONDS):
            complaint = f"git gave no answer in {MAX_SECONDS} seconds; see whether `git status` does"
        else:
            return
        if self._process.poll() is None:
            self._complaint = complaint
            self._process.kill()

    def _pipe(self) -> str | None:
        git_dir, root = self._folders
        own = (os.path.join(git_dir, name) for name in ("config", "index", "packed-refs", "info/exclude"))
        for file in chain(own, _rule_files(root)):
            if self._done.is_set():
                break
            if _is_pipe(file):
                return file
        return None


def _rule_files(root: str) -> Iterator[str]:
    """Where git would look for rules, nearest first. `os.walk` would recurse, and folders can be nested deeper."""
    folders = [root]
    for folder in folders:
        yield from (os.path.join(folder, name) for name in (".gitignore", ".gitattributes"))
        with suppress(OSError), os.scandir(folder) as entries:
            folders += (entry.path for entry in entries if entry.is_dir(follow_symlinks=False))


def _is_pipe(file: str) -> bool:
    try:
        return stat.S_ISFIFO(os.stat(file).st_mode)
    except OSError:
        return False
