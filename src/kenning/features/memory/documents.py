"""`ingest`: documents from anywhere, kept in the journal so that they outlive their files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from kenning.features.memory import intake
from kenning.features.memory.conversion import Unreadable, document_text
from kenning.features.memory.intake import Stored
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.errors import BadRequest, OutOfScope
from kenning.model.ids import path_id, version_of
from kenning.model.provenance import Provenance
from kenning.model.results import Listing, bounded
from kenning.model.scope import Omission
from kenning.model.stored import DIGITS, DOCUMENT, Trust
from kenning.parse.knowledge import Place
from kenning.parse.sniff import sniff

Source = str | os.PathLike[str] | bytes
"""A file, a folder, or a document's own bytes."""


@dataclass(frozen=True)
class Skipped:
    """A file in a folder that was not ingested."""

    path: str
    why: str


@dataclass(frozen=True)
class Ingested(Listing[Stored]):
    """The documents, and the first few files that were passed over."""

    skipped: tuple[Skipped, ...] = ()
    more_skipped: int = 0


@dataclass(frozen=True)
class DocumentLabels:
    """What a user says about the documents."""

    id: str | None
    name: str | None
    address: str | None
    trust: str | None


def ingest(snapshot: Snapshot, sources: Sequence[Source], labels: DocumentLabels, limit: int | None) -> Ingested:
    """A file that is named must be readable, or nothing is stored. One in a folder may be skipped."""
    if not sources:
        raise BadRequest("give the files or folders to ingest, or - for standard input")
    folders = [os.fspath(each) for each in sources if not isinstance(each, bytes) and os.path.isdir(each)]
    if (labels.id or labels.name or labels.address) and (folders or len(sources) > 1):
        raise BadRequest("--id, --name and --address describe one document, so give one file")
    named = [
        _read(snapshot, each, labels) for each in sources if isinstance(each, bytes) or os.fspath(each) not in folders
    ]
    for folder in folders:
        intake.source_path(snapshot, folder)
    ids, skipped = {about["source_hash"]: name for name, about in snapshot.details(Place.DOCUMENT)[::-1]}, []
    with snapshot.transaction():
        done = [_store(snapshot, ids, *each, labels) for each in named]
    for file in (file for folder in folders for file in files_in(folder)):
        try:
            done.append(_store(snapshot, ids, *_read(snapshot, file, labels), labels))
        except (BadRequest, OutOfScope) as error:
            skipped.append(Skipped(path_id(file), str(error)))
    shown, passed = bounded(done, limit, lambda each: each), bounded(skipped, limit, lambda each: each)
    return Ingested(shown.items, shown.more, passed.items, passed.more)


def _read(snapshot: Snapshot, source: Source, labels: DocumentLabels) -> tuple[str, Provenance]:
    path = None if isinstance(source, bytes) else intake.source_path(snapshot, os.fspath(source))
    content = source if isinstance(source, bytes) else intake.read_source(os.fspath(source))
    intake.check_size("the input", len(content))
    name = intake.label(labels.name) or (path or "").rpartition("/")[2]
    try:
        text = document_text(name, content)
    except Unreadable as error:
        raise BadRequest(f"cannot ingest {path or 'the input'}: {error}") from error
    if sniff("", text) is Omission.SECRET:
        raise OutOfScope(f"{path or 'the input'} is a private key, so it is not stored")
    if not text.strip():
        raise BadRequest(f"cannot ingest {path or 'the input'}: it has no text")
    trust = intake.lowered(
        labels.trust, Trust.REMOTE_UNTRUSTED if labels.address else Trust.LOCAL_UNTRUSTED, Trust.TOOL
    )
    about = Provenance(
        name, "file", trust, path=path, source_hash=version_of(content), address=intake.label(labels.address)
    )
    return intake.storable(text), about


def _store(snapshot: Snapshot, ids: Mapping[str, str], text: str, about: Provenance, labels: DocumentLabels) -> Stored:
    """`ids` has each document by its source's hash. A known one keeps its name, address and trust unless told."""
    source = about.source_hash or ""
    document_id = _named(snapshot, labels.id) if labels.id else ids.get(source, DOCUMENT + source[:DIGITS])
    if known := intake.recorded(snapshot, document_id):
        old = known[1]
        is_same = old.source_hash == about.source_hash
        if not is_same and not labels.id:
            raise BadRequest(
                f"these bytes were {document_id}, which has been updated since; give --id to put them back"
            )
        name = about.name if labels.name else old.name
        if is_same:
            path, trust = old.path, old.trust
        else:
            path, trust = about.path, Trust.least(old.trust, about.trust)
        if labels.trust:
            trust = about.trust
        about = replace(about, name=name, path=path, address=about.address or old.address, trust=trust)
    return intake.store(snapshot, document_id, text, about, "ingest")


def _named(snapshot: Snapshot, name: str) -> str:
    block = look_up(snapshot, name)
    if block.kind is not Kind.DOCUMENT:
        raise BadRequest(f"--id takes a document, and {block.id} is a {block.kind}")
    return block.id


def files_in(folder: str) -> Iterator[str]:
    """What is ingested of a folder. Hidden files and links are left alone, since the user named neither."""
    for parent, inner, names in os.walk(folder):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        files = (os.path.join(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (file for file in files if not os.path.islink(file))
