"""What ingesting and capturing share: reading a file that a user names, and storing a text."""

import json
import os
import stat
from dataclasses import dataclass

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.errors import BadRequest, OutOfScope
from kenning.model.ids import path_id
from kenning.model.stored import DOCUMENT, Provenance, Trust
from kenning.model.tokens import estimate
from kenning.parse.secrets import masked
from kenning.store.journal import Record
from kenning.store.pieces import pack
from kenning.store.records import keep_afresh, live
from kenning.sync.stored import is_forbidden

MAX_SOURCE_BYTES = 100_000_000
MAX_TEXT_BYTES = 20_000_000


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
    root = os.path.join(snapshot.store.location.root, "")
    paths = [
        path_id(each.removeprefix(root)).replace(os.sep, "/")
        for each in (os.path.realpath(file), os.path.abspath(file))
    ]
    if any(is_forbidden(snapshot.store.scope, path + "/" * os.path.isdir(file)) for path in paths):
        raise OutOfScope(f"{paths[1]} is denied or is a secret, so it is not read")
    return paths[0]


def read_source(file: str) -> bytes:
    """The bytes of a regular file."""
    try:
        status = os.stat(file)
        if not stat.S_ISREG(status.st_mode):
            raise BadRequest(f"{path_id(file)} is not a regular file; pipe it to standard input and give -")
        if status.st_size > MAX_SOURCE_BYTES:
            raise BadRequest(f"{path_id(file)} has more than {MAX_SOURCE_BYTES} bytes")
        with open(file, "rb") as opened:
            return opened.read()
    except OSError as error:
        raise BadRequest(f"cannot read {path_id(file)}: {error.strerror}") from error


def storable(text: str) -> str:
    """A text with its secrets masked, and nothing in it that would make it read as binary."""
    if len(text) > MAX_TEXT_BYTES:
        raise BadRequest(f"the text has more than {MAX_TEXT_BYTES} characters; split it")
    return (
        masked(path_id(text) if not text.isascii() and _has_surrogates(text) else text)
        .replace("\0", "\ufffd")
        .lstrip("\ufeff")
    )


def label(text: str | None) -> str | None:
    """A name, address or the like, on one line and with no secret."""
    return " ".join(storable(text).split())[:300] if text and text.strip() else None


def lowered(trust: str | None, default: Trust, ceiling: Trust) -> Trust:
    """The trust that a user asked for, which may not pass `ceiling`."""
    chosen = Trust.named(trust) if trust else default
    if chosen.rank < ceiling.rank:
        raise BadRequest(f"this text can be trusted as {ceiling} at most, not as {chosen}")
    return chosen


def recorded(snapshot: Snapshot, stored_id: str) -> tuple[str, Provenance] | None:
    """The version and provenance that the journal has for an id."""
    for record in live(snapshot.store.journal, _kind(stored_id), stored_id):
        if record.version and "trust" in (details := json.loads(record.details)):
            return record.version, Provenance.from_json(details)
    return None


def store(snapshot: Snapshot, stored_id: str, text: str, about: Provenance, reason: str) -> Stored:
    """Record a text unless the journal has just this. Its bytes are written in any case, which heals damage."""
    journal, content, kind = snapshot.store.journal, pack(text.encode()), _kind(stored_id)
    with journal.database.writing():
        keep_afresh(journal, content)
        before = recorded(snapshot, stored_id)
        is_known = before == (content.version, about)
        if not is_known or not snapshot.block(stored_id):
            snapshot.store.record(
                [Record(kind, stored_id, content.version, json.dumps(vars(about)))], about.author, reason
            )
    state = "unchanged" if is_known else "updated" if before else "new"
    return Stored(stored_id, kind, estimate(text), about.name, about.trust, state)


def _kind(stored_id: str) -> Kind:
    return Kind.DOCUMENT if stored_id.startswith(DOCUMENT) else Kind.CAPTURE


def _has_surrogates(text: str) -> bool:
    return any("\udc80" <= character <= "\udcff" for character in text)
