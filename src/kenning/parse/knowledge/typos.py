"""Finds a note's typos of the pen. Any word is a valid field, status or relation, so a misspelt one has no effect."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import lru_cache

from kenning.model.edges import EFFECTS, Effect
from kenning.model.notes import PROPOSED, WITHDRAWN, Link
from kenning.parse.knowledge.front_matter import FrontMatter
from kenning.parse.knowledge.relations import relation_name

_FIELDS = ("anchors", "status", "keywords", "aliases", "topics", "quote", "forbid", "expect", "except")
_STATUSES = (PROPOSED, *sorted(WITHDRAWN))
_INERT = (Effect.CODE, Effect.PROSE, Effect.NEIGHBOURS, Effect.SUPPORTS)
_RELATIONS = tuple(name for name, effect in EFFECTS.items() if effect not in _INERT)
_ALIKE = 0.82
"""Two swapped letters in `status` are within this, and `state` and `author` are not."""


def typos(front: FrontMatter, status: str, links: Iterable[Link]) -> Iterator[tuple[int, str]]:
    """Each line with a word that is nearly a known one, and what to say of it."""
    found = [(front.line(name), _slip("field", relation_name(name), _FIELDS + _RELATIONS)) for name in front.fields]
    found.append((front.line("status"), _slip("status", status, _STATUSES)))
    found += ((link.line, misspelt_relation(link.rel)) for link in links if not link.tentative)
    return ((line, remark) for line, remark in sorted(set(found)) if remark)


def misspelt_relation(relation: str) -> str:
    """What to say of a relation that is nearly one with an effect, or nothing."""
    return _slip("relation", relation, _RELATIONS)


@lru_cache(maxsize=1000)
def _slip(what: str, word: str, known: tuple[str, ...]) -> str:
    nearest = [] if word in known or word in EFFECTS else get_close_matches(word, known, 1, _ALIKE)
    return f"the {what} {word!r} has no effect; did you mean {nearest[0]!r}?" if nearest else ""
