"""What ingesting and capturing share: reading a file that a user names, and storing a text."""

import hashlib
import json
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedReader

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.errors import BadRequest, OutOfScope
from kenning.model.ids import file_id, normal, path_id
from kenning.model.provenance import Provenance
from kenning.model.stored import DOCUMENT, Trust
from kenning.store.journal.journal import Record
from kenning.sync.stored import is_forbidden
from kenning.text.secrets import masked
from kenning.text.tokens import estimate

MAX_SOURCE_BYTES = 100_000_000
"""A source is held in memory, and a PDF of a thousand illustrated pages is smaller."""
MAX_CHARACTERS = 20_000_000
"""About 7,000 pages, or 10,000 chunks, which is well within the blocks that the index can hold for one file."""
MAX_LABEL = 2000
"""For a name, an address, an author, a task or a run. It is about the longest address that browsers agree on."""


@dataclass(frozen=True)
class Stored:
    """A document or capture that is in the journal. `state` is `new`, `updated` or `unchanged`."""

    id: str
    kind: Kind
    tokens: int
    name: str
    trust: Trust
    state: str


def source_path(snapshot: Snapshot, file: str) -> str:
    """How provenance names a file. Deny rules come first, and hold for the path as given and as resolved."""
    if "\0" in file or re.search("[\ud800-\udc7f\udd00-\udfff]", file):
        raise BadRequest(f"no file can be named {file!r}")
    root = os.path.join(snapshot.root, "")
    paths = [
        file_id(each.removeprefix(root).replace(os.sep, "/"))
        for each in (os.path.realpath(file), os.path.abspath(file))
    ]
    slash = "/" if os.path.isdir(file) else ""
    if any(is_forbidden(snapshot.scope, path + slash) for path in paths):
        raise OutOfScope(f"{paths[1]} is denied or is a secret, so it is not read")
    return paths[0]


def read_source(file: str) -> bytes:
    """The bytes of a regular file."""
    with _opened(file) as opened:
        check_size(path_id(file), os.fstat(opened.fileno()).st_size)
        return opened.read(MAX_SOURCE_BYTES)


def hash_source(file: str) -> str:
    """The hash of a regular file of any size."""
    with _opened(file) as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def check_size(name: str, size: int) -> None:
    """Refuse a source that is too large."""
    if size > MAX_SOURCE_BYTES:
        raise BadRequest(f"{name} has more than {MAX_SOURCE_BYTES} bytes; split it")


def storable(text: str) -> str:
    """A text with its secrets masked, and nothing in it that UTF-8 lacks or that would make it read as binary."""
    if len(text) > MAX_CHARACTERS:
        raise BadRequest(f"the text has more than {MAX_CHARACTERS} characters; split it")
    return masked(re.sub("[\0\ud800-\udfff]", "\ufffd", text).lstrip("\ufeff"))


def label(text: str | None) -> str | None:
    """A name, address or the like, on one line and with no secret."""
    if text and len(text) > MAX_LABEL:
        raise BadRequest(f"a name or an address has at most {MAX_LABEL} characters, and {text[:40]!r}... has more")
    return normal(" ".join(storable(text or "").split())) or None


def lowered(trust: str | None, default: Trust, ceiling: Trust) -> Trust:
    """The trust that a user asked for, which may not pass `ceiling`."""
    chosen = Trust.named(trust) if trust else default
    if chosen.rank < ceiling.rank:
        raise BadRequest(f"this text can be trusted as {ceiling} at most, not as {chosen}")
    return chosen


def recorded(snapshot: Snapshot, stored_id: str) -> tuple[str, Provenance] | None:
    """The version and provenance that the journal has for an id."""
    for record in snapshot.timeline.live(_kind(stored_id), stored_id):
        if not record.version:
            continue
        details = json.loads(record.details)
        if Provenance.is_spelt_by(details):
            return record.version, Provenance.from_json(details)
    return None


def store(snapshot: Snapshot, stored_id: str, text: str, about: Provenance, reason: str) -> Stored:
    """Record a text unless the journal has just this. Its bytes are written in any case, which heals damage."""
    kind = _kind(stored_id)
    with snapshot.transaction(about.author, reason) as transaction:
        version = transaction.keep(text.encode(), afresh=True)
        before = recorded(snapshot, stored_id)
        is_known = before == (version, about)
        if not is_known or not snapshot.block(stored_id):
            transaction.record([Record(kind, stored_id, version, json.dumps(about.to_json()))])
    state = "unchanged" if is_known else "updated" if before else "new"
    return Stored(stored_id, kind, estimate(text), about.name, about.trust, state)


def _kind(stored_id: str) -> Kind:
    return Kind.DOCUMENT if stored_id.startswith(DOCUMENT) else Kind.CAPTURE


@contextmanager
def _opened(file: str) -> Iterator[BufferedReader]:
    try:
        if not stat.S_ISREG(os.stat(file).st_mode):
            raise BadRequest(f"{path_id(file)} is not a regular file; pipe it to standard input and give -")
        with open(file, "rb") as opened:
            yield opened
    except OSError as error:
        raise BadRequest(f"cannot read {path_id(file)}: {error.strerror}") from error
