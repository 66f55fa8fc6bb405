"""The blocks and references of a document or capture."""

from dataclasses import replace
from typing import Any

from kenning.model.blocks import Kind
from kenning.model.provenance import Provenance
from kenning.model.stored import DOCUMENT
from kenning.parse import chains
from kenning.parse.chunks import chunked
from kenning.parse.facts import Parsed, Reference
from kenning.parse.mentions import NAMED, references_in
from kenning.parse.titles import SOURCE
from kenning.text.lines import with_line_feeds


def parse_stored(path: str, text: str, details: dict[str, Any]) -> Parsed:
    """Chunks are numbered by position. A capture that one chunk would hold has none."""
    about, text, is_document = Provenance.from_json(details), with_line_feeds(text), path.startswith(DOCUMENT)
    file, *chunks = chunked(path, text).blocks
    title = about.name or (chunks[0].signature if chunks else "")
    whole = replace(file, kind=Kind.DOCUMENT if is_document else Kind.CAPTURE, name=about.name, signature=title)
    chunks = [replace(chunk, id=f"{path}/{number}") for number, chunk in enumerate(chunks, 1)]
    blocks = [whole, *chunks] if is_document or len(chunks) > 1 else [whole]
    sources = filter(None, (about.name, about.address, about.path)) if is_document else ()
    references = [
        *references_in(text, blocks),
        *(Reference(chunk.id, "mentions", NAMED + SOURCE + name, chunk.start) for name in sources for chunk in chunks),
        *(Reference(path, "grounds", chains.block(anchor.id), 1) for anchor in about.anchors),
        *(Reference(path, "derives_from", chains.block(source.id), 1) for source in about.sources),
    ]
    return Parsed(blocks, references=references, details=details)
