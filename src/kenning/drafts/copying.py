"""Puts files in a folder that stands for the work tree. Nothing in it leads back to the work tree."""

import os
import shutil
from contextlib import suppress


def put(file: str, content: bytes, like: str) -> None:
    """Write a file afresh, with the mode of the file `like` if there is one."""
    os.makedirs(os.path.dirname(file), exist_ok=True)
    with suppress(FileNotFoundError):
        os.unlink(file)
    with open(file, "xb") as opened:
        opened.write(content)
    if os.path.isfile(like) and not os.path.islink(like):
        shutil.copymode(like, file)


def copy_link(root: str, name: str, copy: str) -> bool:
    """Copy a symbolic link that stays in the workspace, so that it stays in the copy. Says whether it did."""
    link = os.path.join(root, name)
    target = os.path.realpath(link)
    if not (target + os.sep).startswith(os.path.join(root, "")):
        return False
    os.makedirs(os.path.dirname(made := os.path.join(copy, name)), exist_ok=True)
    os.symlink(os.path.relpath(target, os.path.dirname(link)), made)
    return True
