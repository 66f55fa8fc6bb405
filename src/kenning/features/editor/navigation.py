"""Go to definition and references, for ids, links and wikilinks."""

from collections.abc import Iterator
from functools import cache

from kenning.features.editor.citations import citations
from kenning.features.editor.scene import Scene
from kenning.features.editor.spans import Cursor, Extent, Span
from kenning.graph.lookup import candidates
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.stored import is_stored
from kenning.parse.specs import is_prose

_ID = r"[\w$.](?:[\w$]|[-./#](?=[\w$])|::(?=\w))*"
_NAME = r"[\w$]+"
_MAX_MEANINGS = 20
_MAX_SOURCES = 200
"""References come from so many notes and sections, since the page of each has to be parsed."""


def meant(scene: Scene, path: str, offset: int) -> list[Block]:
    """The blocks that the word under a cursor names."""
    found = _in_prose(scene, path, offset) if is_prose(path) else _in_code(scene, path, offset)
    return [block for block in found if not is_stored(block.path)][:_MAX_MEANINGS]


def definitions(scene: Scene, path: str, cursor: Cursor) -> list[Extent]:
    """Where a name in prose leads. In code, that is for the language's own server to say."""
    if not is_prose(path):
        return []
    return [scene.declaration(block) for block in meant(scene, path, scene.offset(path, cursor))]


def references(scene: Scene, path: str, cursor: Cursor, with_declaration: bool) -> list[Extent]:
    """The prose and notes that point at what is under a cursor, or else at the section or note that it is in."""
    offset = scene.offset(path, cursor)
    blocks = meant(scene, path, offset)
    if not blocks and is_prose(path):
        block = scene.block_at(path, offset)
        note = scene.library.note_at(block)
        blocks = [scene.snapshot.known(note.id) if note else block]
    places = {place for block in blocks for place in _pointing_at(scene, block)}
    declared = map(scene.declaration, blocks if with_declaration else ())
    return [*declared, *(scene.extent(*place) for place in sorted(places))]


def _in_prose(scene: Scene, path: str, offset: int) -> list[Block]:
    for citation in citations(scene, path):
        if citation.span.touches(Span(offset, offset)):
            block = scene.snapshot.block(citation.target)
            return [block] if block else []
    word = scene.text(path).around(offset, _ID)
    if not word:
        return []
    name, span = word
    is_ordinary = name.isalpha() and name[1:].islower() and scene.text(path).text[span.begin - 1 : span.begin] != "`"
    return [] if is_ordinary else candidates(scene.snapshot, name)


def _in_code(scene: Scene, path: str, offset: int) -> list[Block]:
    snapshot, block, word = scene.snapshot, scene.block_at(path, offset), scene.text(path).around(offset, _NAME)
    if not word:
        return []
    if block.kind in (*DEFINITIONS, Kind.KEY) and scene.text(path).name_of(block) == word[1]:
        return [block]
    used = dict.fromkeys(edge.dst for edge in snapshot.edges_from(block.id) if edge.certain)
    return [each for each in map(snapshot.known, used) if each.name == word[0]]


def _pointing_at(scene: Scene, block: Block) -> Iterator[tuple[str, Span]]:
    """The index has one edge for each pair of blocks, so each page is searched for all its citations."""
    edges = (edge for edge in scene.snapshot.edges_to(block.id) if effect_of(edge.rel) is not Effect.CODE)
    named = (edge for edge in edges if edge.via != "title")  # A title's words may be there by chance.
    starts = ((scene.snapshot.known(edge.src), edge) for edge in named)
    sources = [(src, edge) for src, edge in starts if not is_stored(src.path)]

    @cache
    def cited(path: str) -> list[Span]:
        return [each.span for each in citations(scene, path) if each.target == block.id]

    for src, edge in sources[:_MAX_SOURCES]:
        text = scene.text(src.path)
        if edge.rel == "mentions" and edge.line:
            yield src.path, text.first(block.id if block.kind is Kind.NOTE else block.name, text.lines(edge.line))
        else:
            yield from ((src.path, span) for span in cited(src.path) or [text.name_of(src)])
