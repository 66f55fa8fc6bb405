"""Writing to the work tree safely."""

import os
import re
import stat
import sys
from contextlib import suppress

from kenning.model.errors import BadRequest
from kenning.model.ids import is_inside, name_of, normal
from kenning.sync.location import LOCAL_STORE, TEMPORARY
from kenning.sync.reading import is_link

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
        if is_link(file := _entry(file, name)):
            raise BadRequest(f"{path} is reached through a symbolic link, which Kenning does not write through")
    return file


def write_whole(file: str, content: bytes) -> None:
    """Replace a file in one step, keeping its mode, so that no reader and no crash sees a part of it."""
    temporary = os.path.join(os.path.dirname(file), f".{os.urandom(6).hex()}{TEMPORARY}")
    try:
        stage(temporary, content, file)
        os.replace(temporary, file)
    finally:
        with suppress(OSError):
            os.unlink(temporary)


def stage(staged: str, content: bytes, file: str) -> None:
    """Write what is to replace `file`. It gets that file's mode first, so that a private text is never exposed."""
    os.makedirs(os.path.dirname(staged), exist_ok=True)
    with open(staged, "xb") as opened:
        with suppress(FileNotFoundError):
            os.chmod(staged, stat.S_IMODE(os.stat(file).st_mode))
        opened.write(content)
        opened.flush()
        os.fsync(opened.fileno())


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
