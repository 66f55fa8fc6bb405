"""The blocks and files that a text points at: by name, by path, in a stack trace, or by asking about their edges."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from kenning.features.search.areas import Area, area_of
from kenning.features.search.common_words import COMMON_WORDS
from kenning.features.search.lexical import Column
from kenning.features.search.query import Query
from kenning.features.search.spelling import CitedPath, dotted
from kenning.graph.lookup import candidates
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, DEFINITIONS, Kind
from kenning.model.ids import split_id
from kenning.parse.specs import MODULE_SUFFIXES
from kenning.store.index.slots import Namesake, SlotReader

_MAX_NAMESAKES = 30
"""In a longer text, a name that more blocks share points at none of them."""
_OTHER_CASE, _NOT_A_DEFINITION, _UNCERTAIN = 0.7, 0.7, 0.5
"""What is left of a pointer's strength."""


class Pointers:
    """What one query points at. Each column says how surely a slot is meant, from 0 to 1."""

    def __init__(self, snapshot: Snapshot, reader: SlotReader, query: Query) -> None:
        self._snapshot, self._reader = snapshot, reader
        self._named, self._files = cache(reader.named), cache(self._closest_files)
        self.exact = {} if query.is_report else self._exactly(query.text.strip("`'\""))
        self.near = {
            each.slot: _exactness(each, each.name) for word in query.respelt for each in self._respelt(word, query)
        }
        """The blocks whose name is one letter from a word that the workspace lacks."""
        if not query.is_name:
            self.near = {
                each.slot: 0.5 for word in query.respelt if word in query.names for each in self._respelt(word, query)
            }
        self.names = _strongest(each for name in query.names for each in self._definitions(name))
        paths = (_shared(self._files(location.path)) for location in query.locations)
        self.files = _strongest([*paths, *(_shared(each) for name in query.names for each in self._modules(name))])
        frames = filter(None, map(self._frame, query.locations))
        self.frames = _strongest(dict.fromkeys(slots, depth**-0.5) for depth, slots in enumerate(frames, 1))
        self.asked_about, self.answers = self._answers(query)

    def _exactly(self, text: str) -> Column:
        """The blocks of which all of a text is the name, the title or the id."""
        found = {each.slot: _exactness(each, text) for each in self._named(text)}
        if not found and " " not in text and re.search(r"[./:#(\\>]", text):
            blocks = candidates(self._snapshot, text) or candidates(self._snapshot, dotted(text))
            ids, names = {block.id for block in blocks}, {block.name for block in blocks}
            found = {each.slot: 1.0 for name in names for each in self._named(name) if each.id in ids}
        return found

    def _respelt(self, word: str, query: Query) -> list[Namesake]:
        return [each for spelling in query.respelt.get(word, ()) for each in self._named(spelling)]

    def _answers(self, query: Query) -> tuple[str, Column]:
        """The name that a question asks about, and the far ends of the edges that it asks for."""
        words = [word.strip("`'\"?,") for word in query.intent.subject.split()]
        words = [word for word in words if word.lower() not in COMMON_WORDS] or words
        if not (relation := query.intent.relation) or len(words) != 1:
            return "", {}
        name = next((each.name for each in sorted(self._respelt(words[0], query), key=lambda each: each.id)), words[0])
        meant = self._exactly(name)
        surest = max(meant.values(), default=0)
        links = self._reader.links((slot for slot in meant if meant[slot] == surest), relation.out)
        asked = (link for link in links if link.rel in relation.rels and (link.far_is_test or not relation.only_tests))
        return name, _strongest({link.far: 1.0 if link.certain else _UNCERTAIN} for link in asked)

    def _definitions(self, name: str) -> Iterator[Column]:
        """What each part of a dotted name may mean, given the part before it."""
        parts = name.split(".")[-4:]
        for qualifier, part in zip(["", *parts], parts, strict=False):
            found = [each for each in self._named(part) if each.kind in DEFINITIONS or each.kind == Kind.KEY]
            # A variable is often named after its class.
            found = [each for each in found if each.name == part] or [each for each in found if each.kind == Kind.CLASS]
            found = _in_source(found)
            if qualifier:
                found = [each for each in found if qualifier.lower() in re.split(r"[/:.]", each.id.lower())] or found
            yield _shared(found)

    def _modules(self, name: str) -> Iterator[list[Namesake]]:
        """The files that the start of a dotted name may import."""
        parts = name.split(".")[:8]
        for end in range(2, len(parts) + 1):
            for extension in MODULE_SUFFIXES:
                path = "/" + "/".join(parts[:end]) + extension
                yield [each for each in self._named(parts[end - 1] + extension) if f"/{each.id}".endswith(path)]

    def _closest_files(self, path: str) -> list[Namesake]:
        """The files whose paths end most like this one. Where both have folders, they must share one."""
        parts = path.split("/")[::-1]
        files = [each for each in self._named(parts[0]) if each.kind == Kind.FILE]
        shared = {each: _shared_length(parts, each.id.split("/")[::-1]) for each in files}
        most = max(shared.values(), default=0)
        closest = (each for each in files if shared[each] == most)
        return _in_source([each for each in closest if most > 1 or len(parts) == 1 or "/" not in each.id])

    def _frame(self, location: CitedPath) -> list[int]:
        """The function that a frame names. Its line counts for less, since it may be from another version."""
        files, line = self._files(location.path), location.line or 0
        if len(files) != 1:
            return []
        distances = [
            (block.name not in location.beside, max(block.start - line, line - block.end, 0), block.size, slot)
            for slot, block in enumerate(self._snapshot.blocks_in(files[0].id), files[0].slot)
            if block.kind in CALLABLES and (block.name in location.beside or block.start <= line <= block.end)
        ]
        return [each[-1] for each in sorted(distances)[: 1 if line else 3]]


def _exactness(found: Namesake, text: str) -> float:
    is_definition = found.kind in DEFINITIONS or found.kind in (Kind.NOTE, Kind.FILE)
    return (1 if found.name == text else _OTHER_CASE) * (1 if is_definition else _NOT_A_DEFINITION)


def _in_source(found: list[Namesake]) -> list[Namesake]:
    return [each for each in found if area_of(split_id(each.id)[0]) is Area.SOURCE] or found


def _shared(found: list[Namesake]) -> Column:
    return {each.slot: len(found) ** -0.5 for each in found} if len(found) <= _MAX_NAMESAKES else {}


def _shared_length(one: list[str], other: list[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _strongest(columns: Iterable[Column]) -> Column:
    merged: dict[int, float] = {}
    for column in columns:
        for slot, strength in column.items():
            merged[slot] = max(strength, merged.get(slot, 0))
    return merged
