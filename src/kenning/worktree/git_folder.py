"""Finds a work tree's git folder, without running git, and tells whether it really is that work tree's."""

import os
import re
from contextlib import suppress

_GIT_FILE_BYTES = 100_000
"""What is read of git's own files. The keys that matter open a config, and the other files have one line."""


def git_dir_of(root: str) -> str | None:
    """The folder that a `.git` at `root` is or points at, if there is such a mark."""
    marker = os.path.join(root, ".git")
    git_dir = _pointer(marker, "gitdir:") or os.path.realpath(marker)
    return git_dir if git_dir != marker or os.path.isfile(os.path.join(git_dir, "HEAD")) else None


def common_dir(git_dir: str) -> str:
    """The folder that git shares among a repository's work trees."""
    return _pointer(os.path.join(git_dir, "commondir")) or git_dir


def is_shared(common: str) -> bool:
    """Whether `core.sharedRepository` opens a repository to its group."""
    config = _text(os.path.join(common, "config")).lower()
    return "sharedrepository" in config and bool(
        re.search(
            r"(?m)^[ \t]*sharedrepository[ \t]*(=[ \t]*(group|true|all|world|everybody|[12]|0\d[4-7]\d)\b|$)", config
        )
    )


def shallow_commits(common: str) -> frozenset[str]:
    """The commits at which a shallow clone's history ends."""
    return frozenset(_text(os.path.join(common, "shallow")).split())


def mismatch(root: str, git_dir: str) -> str | None:
    """Why a git folder is not this work tree's. Using it would show another's history, and write to its store."""
    common = common_dir(git_dir)
    if not os.path.isfile(os.path.join(git_dir, "HEAD")):
        return f"points at {git_dir}, where there is no repository"
    if common != git_dir and os.path.dirname(git_dir) != os.path.join(common, "worktrees"):
        return f"is no work tree of {common}, which its commondir names"
    if git_dir.startswith(os.path.join(root, "")):
        return None
    owner = work_tree_of(git_dir)
    return f"points at the repository of {owner}" if owner and os.path.isdir(owner) and owner != root else None


def work_tree_of(git_dir: str) -> str | None:
    """The folder that a git folder says it serves. One that `--separate-git-dir` made does not say."""
    if marker := _pointer(os.path.join(git_dir, "gitdir")):
        return os.path.dirname(marker)
    config = _text(os.path.join(git_dir, "config"))
    if named := re.search(r'(?im)^[ \t]*worktree[ \t]*=[ \t]*"?([^"\r\n\0]+)', config):
        return os.path.realpath(os.path.join(git_dir, named[1]))
    if re.search(r"(?im)^[ \t]*bare[ \t]*=[ \t]*true", config):
        return git_dir
    return os.path.dirname(git_dir) if os.path.basename(git_dir) == ".git" else None


def is_repository(folder: str) -> bool:
    return all(os.path.exists(os.path.join(folder, name)) for name in ("HEAD", "objects", "refs"))


def _pointer(file: str, label: str = "") -> str | None:
    """The path that one of git's one-line files points at."""
    target = _text(file).partition("\n")[0].removeprefix(label).strip()
    return os.path.realpath(os.path.join(os.path.dirname(file), target)) if target and "\0" not in target else None


def _text(file: str) -> str:
    if os.path.isfile(file):
        with suppress(OSError), open(file, "rb") as opened:
            return os.fsdecode(opened.read(_GIT_FILE_BYTES))
    return ""
