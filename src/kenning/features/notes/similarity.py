"""Which notes may say the same thing. This only proposes: merging is a person's call."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from kenning.features.notes.library import Library
from kenning.model.edges import Effect
from kenning.model.notes import Note
from kenning.model.results import Listing, bounded
from kenning.text.words import Vocabulary

_FILLERS = frozenset(Vocabulary().terms("a an and are as at be by for in is it of on or the to we with"))
_SHARED_WORDS = 0.6
"""The least share of their words that two titles have in common."""
_SAME_SPELLING = 0.88
_COMMON = 100
"""A word in more titles than this pairs none of them."""


@dataclass(frozen=True)
class Duplicate:
    """Two notes with titles that are alike."""

    a: str
    b: str
    similarity: float
    titles: tuple[str, str]


def duplicates(library: Library, limit: int | None) -> Listing[Duplicate]:
    """The pairs that no one has told apart yet, most alike first."""
    found = [
        Duplicate(a.id, b.id, round(likeness, 2), (a.title, b.title))
        for a, b, likeness in _pairs(library.notes.values(), library.notes.values())
        if a.id < b.id and not _told_apart(library, a.id, b.id)
    ]
    return bounded(sorted(found, key=lambda each: (-each.similarity, each.a, each.b)), limit, lambda each: each)


def similar_to(note: Note, library: Library) -> list[Note]:
    """The few notes whose titles are most like a new one's."""
    return [other for _, other, _ in sorted(_pairs([note], library.notes.values()), key=lambda each: -each[2])][:3]


def _told_apart(library: Library, a: str, b: str) -> bool:
    opposed = (link for end in (a, b) for link in library.links_from(end, Effect.WITHDRAWS, Effect.CONTRADICTS))
    return frozenset((a, b)) in library.distinctions or any({link.src, link.dst} == {a, b} for link in opposed)


def _pairs(some: Iterable[Note], others: Iterable[Note]) -> Iterator[tuple[Note, Note, float]]:
    vocabulary = Vocabulary()

    def stems(note: Note) -> frozenset[str]:
        return frozenset(vocabulary.terms(note.title)) - _FILLERS

    # Notes are compared only if a word of each starts alike, which a typing slip usually leaves true.
    starting: defaultdict[str, list[tuple[Note, frozenset[str]]]] = defaultdict(list)
    for other in others:
        for start in {stem[:4] for stem in stems(other)}:
            starting[start].append((other, stems(other)))
    for note in some:
        own = stems(note)
        groups = (starting[start] for start in sorted({stem[:4] for stem in own}))
        near = {other.id: (other, theirs) for group in groups if len(group) <= _COMMON for other, theirs in group}
        for other, theirs in near.values():
            likeness = len(own & theirs) / len(own | theirs)
            if likeness < _SHARED_WORDS and len(own - theirs) <= 1 and len(theirs - own) <= 1:
                likeness = _spelling(note.title, other.title)
            if likeness >= _SHARED_WORDS and other.id != note.id:
                yield note, other, likeness


def _spelling(one: str, other: str) -> float:
    ratio = SequenceMatcher(None, one.lower(), other.lower()).ratio()
    return ratio if ratio >= _SAME_SPELLING else 0
