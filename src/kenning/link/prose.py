"""Draws the edges that come from names in prose: mentions, wikilinks, and what notes and links declare."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from kenning.link.memory import remembered
from kenning.link.namesakes import Namesakes
from kenning.link.questions import Questions
from kenning.link.values import Target
from kenning.model.blocks import Kind
from kenning.model.edges import ANCHOR
from kenning.model.ids import slug, split_id
from kenning.parse.facts import Reference
from kenning.parse.knowledge import NOTES, Place, place_of
from kenning.parse.mentions import without_code, without_wikilinks
from kenning.parse.specs import MARKDOWN, ONCE_TEXT, spec_of
from kenning.parse.titles import ALIAS, SOURCE, TITLE, title_key
from kenning.store.index.layout import EdgeRow
from kenning.store.index.reader import Reader
from kenning.text.lines import LineTable, pieces
from kenning.text.words import Vocabulary

_MAX_MEANINGS = 3
"""A name that more definitions share mentions none of them."""


class ProseLinker:
    """Links one file after another."""

    def __init__(self, questions: Questions, reader: Reader) -> None:
        self.questions, self.memory = questions, questions.memory
        self._namesakes, self._reader = Namesakes(questions), reader
        self._vocabulary = Vocabulary()

    def named(self, path: str, references: Iterable[Reference]) -> Iterator[EdgeRow]:
        """The edges of references whose chains are only names."""
        is_link = place_of(path) in (Place.LINK, Place.DECISION_RECORD)
        for src, rel, chain, line in references:
            name = chain[1:]
            src = self._note(src) or src if is_link else src
            if rel == "mentions":
                targets = self._mentioned(name) or self._beside(path, name)
            elif rel == "ref":
                targets = [(rel, dst, "wikilink", True) for dst in self._wikilink(path, name)]
            else:
                targets = [(rel, dst, "declared", True) for dst in self._declared(name, rel == ANCHOR)]
            yield from ((src, rel, dst, via, certain, line) for rel, dst, via, certain in targets if dst != src)

    def titles(self, path: str, read: Callable[[], str]) -> Iterator[EdgeRow]:
        """A mention for each note whose title a file's prose has, by word stems.

        This leaves no probes. The files to relink for a new title are found through the search index.
        """
        if not self._titles:
            return
        text = read()
        blocks, prose, lines = self._reader.blocks_in(path), without_wikilinks(without_code(text)), LineTable(text)
        for position, begin, stop in pieces(blocks):
            src = blocks[1 if place_of(path) in NOTES and len(blocks) > 1 else position].id
            for paragraph in re.finditer(r"(?:[^\n]*\S[^\n]*\n?)+", prose[begin:stop]):
                for dst in self._titles_in(self._vocabulary.terms(paragraph[0])):
                    if dst != src:
                        yield src, "mentions", dst, "title", False, lines.line(begin + paragraph.start())

    @cached_property
    def _titles(self) -> dict[str, dict[tuple[str, ...], list[str]]]:
        """The notes of each title, by its first stem."""
        titles: defaultdict[str, dict[tuple[str, ...], list[str]]] = defaultdict(dict)
        for key, chain in self._reader.exports_under(TITLE):
            stems = tuple(key.removeprefix(TITLE).split())
            titles[stems[0]].setdefault(stems, []).append(chain[1:])
        return titles

    def _titles_in(self, stems: list[str]) -> Iterator[str]:
        titles, present = self._titles, set(stems)
        for first in sorted(present.intersection(titles)):
            for title, notes in titles[first].items():
                if present.issuperset(title) and f" {' '.join(title)} " in f" {' '.join(stems)} ":
                    yield from notes

    def _note(self, name: str) -> str | None:
        return self._only_export(ALIAS + name.lower())

    def _only_export(self, key: str) -> str | None:
        found = {chain[1:] for _, chain in self.questions.exported(key)}
        return found.pop() if len(found) == 1 else None

    def _declared(self, name: str, is_anchor: bool) -> list[str]:
        if note := self._note(name):
            return [note]
        if not re.search(r"/|::|#", name) and not self.questions.exists(name):
            meant = self._namesakes.definitions(name)
            if len(meant) == 1:
                return [meant[0].id]
        path, separator, rest = split_id(name)
        if is_anchor and separator == "#" and rest.isdigit() and spec_of(path) in ONCE_TEXT:
            return [name, path]  # The chunk may be one that the file had as text.
        return [name, name + "/"] if is_anchor and not name.endswith("/") else [name]

    def _wikilink(self, path: str, name: str) -> list[str]:
        """As a note's id or title, a block's id, a page's name, or a definition's."""
        if note := self._note(name) or self._only_export(TITLE + title_key(name)):
            return [note]
        page, separator, rest = split_id(name)
        files = (
            [path] if not page else self._namesakes.files(page) or self._namesakes.files(page + MARKDOWN.suffixes[0])
        )
        if len(files) == 1:
            return [files[0] + separator + (slug(rest) if separator == "#" else rest)]
        meant = self._namesakes.definitions(name)
        return [meant[0].id] if len(meant) == 1 else []

    @remembered
    def _mentioned(self, name: str) -> Sequence[Target]:
        if name.startswith(SOURCE):
            return [("mentions", chain[1:], "source", True) for _, chain in self.questions.exported(name)]
        path, separator, rest = split_id(name)
        if "-" in name and (note := self._note(name)):
            return [("mentions", note, "id", True)]
        files = self._namesakes.files(path) if "." in path else []
        if len(files) == 1:
            return [("mentions", files[0] + separator + rest, "path", files[0] == path)]
        meant = self._namesakes.definitions(name.replace("::", ".").replace("#", "."))
        is_plain = name.isalpha() and name.islower()
        few = len(meant) <= (1 if is_plain else _MAX_MEANINGS)
        return [
            ("mentions", each.id, "name", False)
            for each in meant
            if few and not (is_plain and each.kind is Kind.VARIABLE)
        ]

    def _beside(self, path: str, name: str) -> list[Target]:
        if "." not in name or "/" not in name:
            return []
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        return [("mentions", target, "path", True)] if self.questions.exists(target) else []
