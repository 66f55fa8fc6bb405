"""A saved index, from which another clone can start. The file is gzip: a line that names the build, then the index."""

import gzip
import io
import os
import shutil
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

from kenning.model.errors import BadRequest, BadWorkspace, KenningWarning, StoreError
from kenning.store.database import remove
from kenning.store.index.index import Index, State
from kenning.store.index.reader import Reader
from kenning.store.index.texts import Texts
from kenning.store.index.writer import Writer
from kenning.sync.store import Store, build
from kenning.sync.update import PathChange, Update
from kenning.worktree.files import write_whole
from kenning.worktree.privacy import OWNER_ONLY

_HEAD = b"kenning index "
_NO_CUT = -1
"""An index at this cut is in step with no journal, so a catch-up records all of its files."""


def save(store: Store, file: str) -> None:
    """Save what an index has of committed files. Documents, captures and uncommitted work stay behind."""
    if os.path.lexists(file) and not _is_replaceable(file):
        raise BadRequest(f"{file} exists, and is no saved index; name another file")
    with _scratch(store) as path:
        with closing(Index(path)) as copy:
            copy.database.copy_from(store.index.database)
            _make_public(store, copy)
        try:
            write_whole(os.path.abspath(file), _packed(path), OWNER_ONLY)
        except OSError as error:
            raise BadWorkspace(f"cannot write {file}: {error.strerror}") from error


def start_from(store: Store, file: str) -> str | None:
    """Give a store that has no index a saved one, and return the policy under which that was made."""
    if store.index.state().build == build():
        return None
    with _scratch(store) as path:
        try:
            _unpack(file, path)
            with closing(Index(path)) as saved:
                policy = saved.state().policy
                saved.set_state(State(build(), store.journal.mark(_NO_CUT), _NO_CUT))
                store.index.database.copy_from(saved.database)
                return policy
        except (OSError, EOFError, zlib.error, StoreError) as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else f"it is damaged ({error})"
        except _OtherBuild as error:
            cause = str(error)
    warnings.warn(f"{file} is passed over, and the index is built anew: {cause}", KenningWarning, 2)
    return None


class _OtherBuild(Exception):
    """A file is whole, and is no index that this code would have made."""


def _packed(path: str) -> bytes:
    content = io.BytesIO()
    with gzip.GzipFile(fileobj=content, mode="wb", compresslevel=1, mtime=0) as packed, open(path, "rb") as plain:
        packed.write(_HEAD + build().encode() + b"\n")
        shutil.copyfileobj(plain, packed)
    return content.getvalue()


def _unpack(file: str, path: str) -> None:
    """Gzip's checksum covers every byte, and is checked at the end."""
    with gzip.open(file) as packed:
        head = packed.readline(100)
        if not head.startswith(_HEAD):
            raise _OtherBuild("it is no saved index")
        if head != _HEAD + build().encode() + b"\n":
            raise _OtherBuild("another version of Kenning saved it")
        with open(path, "xb") as plain:
            shutil.copyfileobj(packed, plain)


def _make_public(store: Store, copy: Index) -> None:
    reader, git = Reader(copy.database), store.git
    private = set(reader.stored_paths())
    if git.is_usable and git.commit("HEAD"):
        private |= reader.stamps().keys() - (git.tracked() - git.changed_since("HEAD"))
    texts = Texts(reader, store.journal.content)
    update = Update(copy.database, texts, store.journal.keep, store.location.root, store.scope, store.parses)
    update.apply(dict.fromkeys(private, PathChange(None)), scope_changed=False)
    with copy.database.writing():
        Writer(copy.database).drop_traces()
        copy.set_state(State(build(), policy=copy.state().policy))
    copy.database.compact()


def _is_replaceable(file: str) -> bool:
    """An empty file or a saved index, though it be cut short."""
    try:
        with gzip.open(file) as packed:
            return os.path.getsize(file) == 0 or packed.read1(len(_HEAD)) == _HEAD
    except (OSError, EOFError, zlib.error):
        return False


@contextmanager
def _scratch(store: Store) -> Iterator[str]:
    """A name for a copy of the index, as private as that is."""
    path = f"{store.location.index}.{os.urandom(4).hex()}"
    try:
        yield path
    finally:
        remove(path)
