"""Writing to the work tree safely."""

import os
import shutil
from contextlib import suppress

from kenning.model.errors import BadRequest
from kenning.model.ids import path_id
from kenning.sync.location import TEMPORARY


def resolved(root: str, path: str) -> str:
    """Where the file with this id is, or would be. It is inside the workspace, and reached through no link."""
    file = root
    for name in path.split("/"):
        if name in ("", ".", "..") or name.lower() == ".git" or "\0" in name or os.path.basename(name) != name:
            raise BadRequest(f"{path!r} is not a path inside the workspace")
        if not name.isascii() and os.path.isdir(file):  # The disk may spell its accents another way.
            name = next((each for each in sorted(os.listdir(file)) if path_id(each) == name), name)
        if os.path.islink(file := os.path.join(file, name)):
            raise BadRequest(f"{path} is reached through a symbolic link, which Kenning does not write through")
    return file


def write_whole(file: str, content: bytes) -> None:
    """Replace a file in one step, keeping its mode, so that no reader and no crash sees a part of it."""
    os.makedirs(os.path.dirname(file), exist_ok=True)
    temporary = os.path.join(os.path.dirname(file), f".{os.urandom(6).hex()}{TEMPORARY}")
    try:
        with open(temporary, "xb") as opened:
            opened.write(content)
            opened.flush()
            os.fsync(opened.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(file, temporary)
        os.replace(temporary, file)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
