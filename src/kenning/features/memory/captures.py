"""`capture` and `promote`: a tool's result, a model's output or a user's remark, kept as evidence."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kenning.features.memory import intake
from kenning.features.memory.catalogue import Catalogue
from kenning.features.memory.intake import Stored
from kenning.features.notes import Author, Library, Wording, Written, word
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.errors import BadRequest
from kenning.model.ids import version_of
from kenning.model.notes import PROPOSED
from kenning.model.provenance import Provenance, Watched
from kenning.model.stored import CAPTURE, DIGITS, TRUST_BY_ORIGIN, Trust, is_stored, origin_named
from kenning.text.decoding import decode

_STORE_ID = rf"\b(doc|capture):[0-9a-f]{{{DIGITS}}}(/\d+)?"


@dataclass(frozen=True)
class Circumstances:
    """What a user says about a capture."""

    origin: str
    trust: str | None
    storage: str | None
    name: str | None
    anchors: Sequence[str]
    views: Sequence[str]
    summary_of: Sequence[str]
    author: str | None
    task: str | None
    run: str | None


def capture(
    snapshot: Snapshot, text: str | None, file: str | os.PathLike[str] | None, known: str | None, said: Circumstances
) -> Stored:
    """Store a text or a file, or add views and anchors to a `known` capture."""
    if sum(each is not None for each in (text, file, known)) != 1:
        raise BadRequest("give one thing to capture: a text, --file FILE, or --id with views or anchors to add")
    catalogue = Catalogue(Library(snapshot))
    about = _provenance(catalogue, snapshot, said)
    if known is not None:
        block = _capture(snapshot, known)
        catalogue.verify(block)
        capture_id, text = block.id, snapshot.text(block)
    else:
        text, about = _content(snapshot, text, None if file is None else os.fspath(file), about)
        capture_id = CAPTURE + version_of(text.encode())[:DIGITS]
    with snapshot.transaction():
        if earlier := intake.recorded(snapshot, capture_id):  # Capturing it again cannot raise its authority.
            old = earlier[1]
            anchors, sources = _merged(old.anchors, about.anchors), _merged(old.sources, about.sources)
            trust = Trust.least(old.trust, *catalogue.trusts(each.id for each in about.sources))
            views = tuple(sorted({*old.views, *about.views}))
            about = replace(old, trust=trust, views=views, anchors=anchors, sources=sources)
        return intake.store(snapshot, capture_id, text, about, "capture")


def promote(
    snapshot: Snapshot, name: str, note_name: str, typed: str | None, title: str | None, origin: str | None
) -> Written:
    """Write a proposed note that quotes a capture and says in words where it came from."""
    author, block = Author(snapshot), _capture(snapshot, name)
    catalogue = Catalogue(author.library)
    catalogue.verify(block)
    about = catalogue.entries[block.id]
    if not typed and len(about.views) != 1:
        raise BadRequest(f"say with --type what kind of note {block.id} is, such as decision or gotcha")
    names = {name: each.name for name, each in catalogue.entries.items()}
    sources = [names.get(each.id.partition("/")[0]) or each.id for each in about.sources]
    facts = {"origin": about.origin, "trust": about.trust, "author": about.author, "task": about.task, "run": about.run}
    facts |= {"commit": about.commit and about.commit[:12], "sources": ", ".join(sources)}
    told = "; ".join(f"{fact} {value}" for fact, value in facts.items() if value)
    # Quoting keeps any line of it from being read as a relation.
    quoted = "\n".join(f"> {line}".rstrip() for line in snapshot.text(block).strip().splitlines())
    prose = re.sub(_STORE_ID, "a stored text", f"{quoted}\n\nPromoted from a capture: {told}.")
    anchors = [
        each.id for each in about.anchors if not is_stored(each.id.partition("/")[0]) and snapshot.block(each.id)
    ]
    return author.new(
        typed or about.views[0], note_name, Wording(title, prose, PROPOSED, (), anchors), None, origin or about.origin
    )


def _capture(snapshot: Snapshot, name: str) -> Block:
    block = look_up(snapshot, name)
    if block.kind is not Kind.CAPTURE:
        raise BadRequest(f"{block.id} is a {block.kind} and not a capture; `kenning search --kind capture` finds them")
    return block


def _provenance(catalogue: Catalogue, snapshot: Snapshot, said: Circumstances) -> Provenance:
    origin = origin_named(said.origin)
    storage = (said.storage or ("summarized" if said.summary_of else "inline")).lower()
    if storage not in ("inline", "external", "summarized") or (storage == "summarized") != bool(said.summary_of):
        raise BadRequest("storage is inline, external with --file, or summarized with --summary-of")
    anchors, sources = ([look_up(snapshot, name) for name in names] for names in (said.anchors, said.summary_of))
    trust = intake.lowered(said.trust, TRUST_BY_ORIGIN[origin], TRUST_BY_ORIGIN[origin])
    return Provenance(
        intake.label(said.name) or "",
        origin,
        Trust.least(trust, *catalogue.trusts(block.id for block in sources)),  # A summary is no better than its source.
        storage,
        author=intake.label(said.author),
        task=intake.label(said.task),
        run=intake.label(said.run),
        commit=snapshot.commit(),
        with_model=origin == "llm",
        views=tuple(sorted({word(view, "view") for view in said.views})),
        anchors=tuple(Watched(block.id, catalogue.fingerprint(block.id)) for block in anchors),
        sources=tuple(Watched(block.id, catalogue.fingerprint(block.id)) for block in sources),
    )


def _content(snapshot: Snapshot, text: str | None, file: str | None, about: Provenance) -> tuple[str, Provenance]:
    if file is not None:
        path = intake.source_path(snapshot, file)
        about = replace(about, name=about.name or path.rpartition("/")[2], path=path)
        if about.storage == "external":
            about = replace(about, source_hash=intake.hash_source(file))
            return f"{path} has SHA-256 {about.source_hash}\n", about
        content = intake.read_source(file)
        about = replace(about, source_hash=version_of(content))
        if (decoded := decode(content)) is None:
            raise BadRequest(f"{path} is not text; --storage external keeps its path and hash")
        text = decoded.text
    elif about.storage == "external":
        raise BadRequest("--storage external keeps a file's path and hash, so give --file")
    text = intake.storable(text or "")
    if not text.strip():
        raise BadRequest("there is no text to capture")
    return text, about


def _merged(old: Sequence[Watched], new: Sequence[Watched]) -> tuple[Watched, ...]:
    return tuple(sorted({each.id: each for each in (*old, *new)}.values()))
