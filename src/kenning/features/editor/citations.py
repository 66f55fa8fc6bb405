"""Where a note or a page points at something: anchors, relations, links and wikilinks, each with its span."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from kenning.features.editor.scene import Scene
from kenning.features.editor.spans import Span
from kenning.link.prose import ProseLinker
from kenning.link.questions import Questions
from kenning.model.notes import Note
from kenning.parse.commonmark import link_target, read_page
from kenning.parse.facts import Reference
from kenning.parse.knowledge.front_matter import Malformed
from kenning.parse.knowledge.note import lay_out
from kenning.parse.mentions import references_in
from kenning.parse.specs import MARKDOWN, NOTE, is_prose, spec_of
from kenning.store.index.texts import Texts
from kenning.text.lines import with_line_feeds

_DEFINITION = re.compile(r"\]:\s*<?([^\s>]+)")
"""The address of a reference link."""


class Citation(NamedTuple):
    """One place that points at an id, which need not exist."""

    span: Span
    target: str
    declared: bool = False
    """Whether it is an anchor or a relation, which `check` judges."""


def citations(scene: Scene, path: str) -> list[Citation]:
    """Those of one file, in the order of its text."""
    if not is_prose(path):
        return []
    note = scene.library.note_at(scene.snapshot.known(path))
    return sorted({*(_declared(scene, note) if note else ()), *_wikilinks(scene, path), *_links(scene, path)})


def _declared(scene: Scene, note: Note) -> Iterator[Citation]:
    text, library = scene.text(note.path), scene.library
    typed = [(link.dst, text.lines(link.line)) for link in note.links if not link.tentative]
    with suppress(Malformed):
        front = lay_out(text.text).front
        whole = text.lines(1, front.end) if front.end else Span(0, 0)
        typed += (
            (name, whole) for name in (*note.anchors, *(link.dst for link in note.links if link.line <= front.end))
        )
    for name, within in typed:
        for span in text.find(name, within):
            if not text.text.startswith(("::", "#", "/", ".", "-"), span.stop):  # Else it only starts another id.
                yield Citation(span, library.resolve(name), declared=True)


def _wikilinks(scene: Scene, path: str) -> Iterator[Citation]:
    snapshot, text = scene.snapshot, scene.text(path)
    linker = ProseLinker(Questions(snapshot, Texts(snapshot, snapshot.content)), snapshot)
    for _, rel, chain, line in dict.fromkeys(references_in(with_line_feeds(text.text), [snapshot.known(path)])):
        if rel == "ref":
            name, whole = chain[1:], text.lines(line)
            target = next((row[2] for row in linker.named(path, [Reference("", rel, chain, line)])), name)
            yield from (Citation(span, target) for span in text.find(name, whole) if _is_wikilink(text.text, span))


def _is_wikilink(text: str, span: Span) -> bool:
    before, after = text[max(0, span.begin - 20) : span.begin], text[span.stop : span.stop + 20]
    return before.rstrip().endswith("[[") and after.lstrip().startswith(("]]", "|"))


def _links(scene: Scene, path: str) -> Iterator[Citation]:
    if spec_of(path) not in (MARKDOWN, NOTE):
        return
    text = scene.text(path)
    defined: dict[str, list[Span]] = {}
    for found in _DEFINITION.finditer(text.text):
        defined.setdefault(found[1], []).append(Span(*found.span(1)))
    for address, line in dict.fromkeys(read_page(with_line_feeds(text.text)).links):
        if target := link_target(address, path):
            # A link's words may be its address too, and come first. A reference link's address is elsewhere.
            spans = text.find(address, text.lines(line)) or defined.get(address, [])
            addresses = [each for each in spans if text.text[each.stop : each.stop + 1] in ")> \r\n"]
            yield from (Citation(span, target) for span in addresses or [text.lines(line)])
