"""A note: one block that spans its file. A decision record or a file of rules keeps its sections inside that block."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from kenning.model.blocks import Block, Kind
from kenning.model.edges import ANCHOR
from kenning.model.notes import Note
from kenning.parse import chains
from kenning.parse.canonical import canonical
from kenning.parse.facts import Parsed, Reference
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.front_matter import FrontMatter, Malformed
from kenning.parse.knowledge.note import NoteText, lay_out, read_note
from kenning.parse.knowledge.record_names import other_names
from kenning.parse.languages.markdown import Markdown
from kenning.parse.languages.restructured import LANGUAGE as RESTRUCTURED
from kenning.parse.mentions import NAMED, references_in
from kenning.parse.titles import ALIAS, SOURCE, TITLE, title_key
from kenning.text.lines import split_lines


class NoteLanguage(Markdown):
    """Markdown with front matter and relation lines."""

    def parse(self, path: str, text: str) -> Parsed:
        is_own = place_of(path) is Place.NOTE
        try:
            parts = lay_out(text, with_relations=is_own)
            note = read_note(path, parts)
        except Malformed as error:
            return Parsed([], problem=str(error))
        page = super().parse(path, text)
        if place_of(path) is Place.RULES and not note.prose:
            return page
        file, *sections = page.blocks
        signature = f"{note.title} ({', '.join(note.keywords)})" if note.keywords else note.title
        whole = replace(file, id=note.id, kind=Kind.NOTE, name=note.title, parent=path, signature=signature)
        blocks = [file, replace(whole, header=(parts.title_line, parts.title_line))]
        blocks += (replace(each, parent=note.id) if each.parent == path else each for each in sections if not is_own)
        prose, lines = set(note.prose), self.shown(path, text).split("\n")
        # Front matter and relation lines declare their edges, and mention nothing.
        visible = "\n".join(line if at in prose else " " * len(line) for at, line in enumerate(lines, 1))
        found = [*page.references, *references_in(visible, blocks)]
        references = [*_declared(note), *(reference._replace(src=note.id) for reference in found)]
        return Parsed(blocks, references=references, exports=list(_names(note)), details=note.to_json())

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        for block, tokens in zip(blocks, super().essence(text, blocks), strict=True):
            if block.kind is Kind.NOTE:  # A new link or anchor does not change what a note says.
                parts = lay_out(text, with_relations=place_of(block.path) is Place.NOTE)
                tokens = [word for at in parts.prose for word in parts.lines[at - 1].split()]
            yield tokens


def lay_out_restructured(text: str) -> NoteText:
    """Find the parts of a decision record in reStructuredText. What is indented there is a sample or a quotation."""
    lines, plain = split_lines(text), canonical(text)
    shown = ["" if line[:1].isspace() else line for line in RESTRUCTURED.shown("", plain).split("\n")]
    titles = ((block.name, block.header) for block in RESTRUCTURED.parse("record.rst", plain).blocks if block.header)
    title, (first, last) = next(titles, ("", (1, 0)))
    return NoteText(lines, FrontMatter(), title, first, range(first, last + 1), None, {}, shown)


def _declared(note: Note) -> Iterator[Reference]:
    yield from (Reference(note.id, ANCHOR, NAMED + anchor, 1) for anchor in note.anchors)
    yield from (Reference(link.src, link.rel, NAMED + link.dst, link.line) for link in note.links)


def _names(note: Note) -> Iterator[tuple[str, str]]:
    """The other names under which the linker and `look_up` find a note."""
    place, aliases, title = place_of(note.path), [note.id, *note.aliases], note.title
    if place is Place.DECISION_RECORD:
        aliases += other_names(note.path)
        title = re.sub(r"(?i)^(adr)?[-\s]*\d+[-.:\s]*", "", title)
    yield from ((ALIAS + alias.lower(), chains.block(note.id)) for alias in dict.fromkeys(aliases))
    yield from ((SOURCE + source, chains.block(note.id)) for source in note.sources)
    if place is not Place.RULES and (key := title_key(title)):
        yield TITLE + key, chains.block(note.id)


LANGUAGE = NoteLanguage()
