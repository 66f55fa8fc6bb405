"""Writing to the work tree safely."""

import os
import re
import shutil
import stat
import sys
import time
from contextlib import suppress

from kenning.model.errors import BadRequest
from kenning.model.ids import is_inside, name_of, normal
from kenning.model.scope import Omission
from kenning.worktree.git_folder import common_dir
from kenning.worktree.location import LOCAL_STORE, TEMPORARY, Location
from kenning.worktree.privacy import OWNER_ONLY
from kenning.worktree.reading import is_link, read_file

_LEFTOVER = rf"\.[0-9a-f]{{12}}{TEMPORARY}"
_LONGEST_WRITE_SECONDS = 60
_LONGEST_NAME = 255
"""In bytes, as on every common file system."""
_ALIASED_ON_WINDOWS = r"(?i)[\\:]|[. ](/|\Z)|~\d|(\A|/)(con|prn|aux|nul|com\d|lpt\d)(\.|/|\Z)"
"""Separators, streams, short names and devices: each would reach something that the path does not name."""


def resolved(root: str, path: str) -> str:
    """Where the file with this id is, or would be. It is inside the workspace, and reached through no link."""
    spelt = name_of(path)
    is_alias = sys.platform == "win32" and re.search(_ALIASED_ON_WINDOWS, spelt)
    if is_alias or not is_inside(spelt) or spelt.lower().partition("/")[0] == LOCAL_STORE:
        raise BadRequest(f"{path!r} is not a path inside the workspace")
    file = root
    for name in spelt.split("/"):
        if not _can_be_named(name):
            raise BadRequest(f"{path[:80]!r} cannot name a file: a name is text of at most {_LONGEST_NAME} bytes")
        file = _entry(file, name)
        if is_link(file):
            raise BadRequest(f"{path} is reached through a symbolic link, which Kenning does not write through")
    return file


def is_in(path: str, folder: str) -> bool:
    """Whether an absolute path is a folder, or lies in it."""
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def on_disk(root: str, path: str) -> bytes | Omission | None:
    """What a path holds at this instant."""
    try:
        file = resolved(root, path)
    except BadRequest:
        return Omission.LINK
    return read_file(root, file, 2**62)[0] if os.path.lexists(file) else None


def write_whole(file: str, content: bytes, mode: int | None = None) -> None:
    """Replace a file in one step, so that no reader and no crash sees a part of it. `mode` is for a new file."""
    temporary = os.path.join(os.path.dirname(file), f".{os.urandom(6).hex()}{TEMPORARY}")
    try:
        stage(temporary, content, file, mode)
        os.replace(temporary, file)
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def write_in_tree(
    location: Location, path: str, content: bytes, mode: int | None = None, folder_mode: int | None = None
) -> None:
    """`write_whole`, for a file of the work tree. It also clears away what a killed write left in that folder."""
    hide_temporaries(location)
    file = resolved(location.root, path)
    _make_folder(os.path.dirname(file), folder_mode)
    write_whole(file, content, mode)
    for entry in os.scandir(os.path.dirname(file)):
        with suppress(OSError):
            if re.fullmatch(_LEFTOVER, entry.name) and time.time() - entry.stat().st_mtime > _LONGEST_WRITE_SECONDS:
                os.unlink(entry.path)


def hide_temporaries(location: Location) -> None:
    """Have git ignore the files that are being written, which a killed process leaves behind."""
    if not location.git_dir:
        return
    line = f"*{TEMPORARY}\n".encode()
    with suppress(OSError, BadRequest):
        rules = resolved(common_dir(location.git_dir), "info/exclude")
        _make_folder(os.path.dirname(rules))
        with open(rules, "a+b") as opened:
            opened.seek(0)
            if line not in (known := opened.read()):
                opened.write(line if known.endswith(b"\n") or not known else b"\n" + line)


def stage(staged: str, content: bytes, file: str, mode: int | None = None) -> None:
    """Write what is to replace `file`. It gets that file's owner and mode first, so that no private text is exposed."""
    _make_folder(os.path.dirname(staged))
    is_new = not os.path.exists(file)
    first_mode = 0o666 if is_new and mode is None else OWNER_ONLY
    with open(staged, "xb", opener=lambda path, flags: os.open(path, flags, first_mode)) as opened:
        if is_new:
            _own_like_folder(staged)
        else:
            _own_like(staged, file)
            shutil.copystat(file, staged)  # An access control list is among what this copies.
            os.utime(staged)
        if is_new and mode is not None:
            os.chmod(staged, mode)
        opened.write(content)
        opened.flush()
        os.fsync(opened.fileno())


def _make_folder(folder: str, mode: int | None = None) -> None:
    missing = []
    while not os.path.isdir(folder):
        missing.append(folder)
        folder = os.path.dirname(folder)
    for each in reversed(missing):
        os.makedirs(each, 0o777 if mode is None else mode | stat.S_IRWXU, exist_ok=True)
        _own_like_folder(each)


def _own_like_folder(made: str) -> None:
    """What root makes in a user's folder, as from a container, is that user's."""
    if sys.platform != "win32" and os.geteuid() == 0:
        _own_like(made, os.path.dirname(made))


def _own_like(made: str, model: str) -> None:
    if sys.platform != "win32":
        status = os.stat(model)
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):  # Only root can give a file away.
            with suppress(OSError):
                os.chown(made, owner, group)


def _can_be_named(name: str) -> bool:
    try:
        return len(os.fsencode(name)) <= _LONGEST_NAME
    except UnicodeError:
        return False


def _entry(folder: str, name: str) -> str:
    """The disk may spell a name's accents another way."""
    if not name.isascii() and not os.path.lexists(os.path.join(folder, name)):
        with suppress(OSError):
            name = min((each for each in os.listdir(folder) if normal(each) == name), default=name)
    return os.path.join(folder, name)


def name_on_disk(root: str, path: str) -> str:
    """Its path from the root. An id composes accents and escapes some characters, and the disk may do neither."""
    is_plain = path.isascii() and "\\" not in path
    return path if is_plain else os.path.relpath(resolved(root, path), root).replace(os.sep, "/")
