"""Which paths and contents a draft may hold."""

import os

from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, OutOfScope, Refused
from kenning.model.ids import folders
from kenning.model.scope import PATH_ONLY, Omission
from kenning.model.stored import is_stored
from kenning.parse.sniff import sniff
from kenning.text.decoding import text_of
from kenning.worktree.files import is_in, resolved
from kenning.worktree.location import LOCAL_STORE, TEMPORARY

HISTORIES = (".git", ".hg", ".svn", ".jj", LOCAL_STORE)
"""The folders in which tools keep old texts, and hooks that they run."""
MAX_BYTES = 50 * 2**20
"""Of one file. A draft's files are held in memory and kept in the journal, and GitHub warns of any larger one."""
_MAX_PATH = 1000
"""Bytes. macOS allows 1,024."""


def check_path(snapshot: Snapshot, path: str) -> None:
    """Raise unless a draft may hold this path: one in scope, which is a file of the graph or nothing yet."""
    if is_stored(path):
        raise BadRequest(f"{path} is in the store and never changes; only the work tree's files can be drafted")
    if len(path.encode(errors="replace")) > _MAX_PATH:
        raise BadRequest(f"{path[:50]!r}... is over {_MAX_PATH} bytes long; pick a shorter path")
    location = snapshot.location
    file, known = resolved(location.root, path), snapshot.file(path)
    is_private = any(is_in(file, folder) for folder in (location.store, location.git_dir) if folder)
    if is_private or path.endswith(TEMPORARY) or any(name in HISTORIES for name in path.lower().split("/")):
        raise BadRequest(f"{path} belongs to version control or to Kenning's store; pick another path")
    above = (each.omission for each in map(snapshot.file, folders(path)) if each)
    omission = snapshot.scope.omits(path) or (known.omission if known else next(above, None))
    if omission and omission not in PATH_ONLY:
        raise OutOfScope(f"{path} is out of scope ({omission}); `kenning status` lists what is left out")
    if not known and os.path.lexists(file):
        state = "a folder" if os.path.isdir(file) else "ignored by git"
        raise BadRequest(f"{path} is {state}, so it cannot be drafted; pick another path")
    check_size(path, size_of(location.root, path))


def check_content(path: str, content: bytes | None) -> None:
    """Raise unless the journal may keep this."""
    check_size(path, len(content or b""))
    if content and sniff(path, text_of(content)) is Omission.SECRET:
        raise OutOfScope(f"{path} would put a private key in the draft, and Kenning never stores one")


def size_of(root: str, path: str) -> int:
    """A file's bytes, which are none if it is not there."""
    try:
        return os.lstat(resolved(root, path)).st_size
    except (OSError, BadRequest):
        return 0


def check_size(path: str, size: int) -> None:
    """Raise if a file of so many bytes is too large."""
    if size > MAX_BYTES:
        raise Refused(f"{path} is over {MAX_BYTES >> 20} MiB, the most for a draft; change it in the work tree")
