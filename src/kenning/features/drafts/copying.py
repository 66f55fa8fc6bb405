"""Puts files in a folder that stands for the work tree. Nothing in it leads back to the work tree."""

import os
import shutil
from contextlib import suppress

from kenning.model.errors import BadRequest
from kenning.worktree.files import is_in, resolved


def original(root: str, path: str) -> str | None:
    """The work tree's file at a path, if it has one that is reached through no link."""
    try:
        file = resolved(root, path)
    except BadRequest:
        return None
    return file if os.path.isfile(file) else None


def put(file: str, content: bytes, like: str | None) -> None:
    """Write a file afresh, with the mode of the file `like` if there is one."""
    os.makedirs(os.path.dirname(file), exist_ok=True)
    with suppress(FileNotFoundError):
        os.unlink(file)
    with open(file, "xb") as opened:
        opened.write(content)
    if like:
        shutil.copymode(like, file)


def copy_link(root: str, name: str, copy: str) -> bool:
    """Copy a symbolic link that stays in the workspace, so that it stays in the copy. Says whether it did."""
    link = os.path.join(root, name)
    target = os.path.realpath(link)
    if not is_in(target, root):
        return False
    made = os.path.join(copy, name)
    os.makedirs(os.path.dirname(made), exist_ok=True)
    os.symlink(os.path.relpath(target, os.path.dirname(link)), made)
    return True
