"""Finds what a block became when it was moved or renamed, and edited too."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from kenning.features.notes.past import OldBlock
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, Block, Kind
from kenning.parse.specs import is_test_path, spec_of
from kenning.text.words import Vocabulary

_ALIKE_NAMESAKE, _ALIKE_OTHER = 0.4, 0.6
"""The least share of their pairs of adjacent tokens that a block and its heir have in common."""
_LEAD = 0.15
"""By how much an heir must be more alike than any other block."""
_FEWEST_PAIRS = 12
"""A shorter text is like another by chance, so only a namesake can be its heir."""
_FILES_SEARCHED = 8


def likely_heirs(snapshot: Snapshot, old: OldBlock) -> tuple[Block | None, list[Block]]:
    """The one clear heir if there is one, and the new blocks that are much like the old one, most alike first."""
    pairs = _pairs(old.text)
    scores = {block: _likeness(pairs, _pairs(snapshot.text(block))) for block in _candidates(snapshot, old)}
    alike = (block for block, score in scores.items() if score >= _ALIKE_NAMESAKE and not old.stood_beside(block))
    ranked = sorted(alike, key=lambda block: (-scores[block], block.id))
    namesakes = [block for block in ranked if block.name.lower() == old.block.name.lower()]
    if len(namesakes) == 1 and scores[ranked[0]] - scores[namesakes[0]] < _LEAD:
        return namesakes[0], ranked
    if not ranked or scores[ranked[0]] < _ALIKE_OTHER or pairs.total() < _FEWEST_PAIRS:
        return None, ranked
    is_clear = all(scores[ranked[0]] - scores[other] >= _LEAD for other in ranked[1:])
    return ranked[0] if is_clear and not _is_sibling(old, ranked[0].name, snapshot.text(ranked[0])) else None, ranked


def _is_sibling(old: OldBlock, name: str, text: str) -> bool:
    """Whether a word has left both the name and the body, as when `delete_user` goes and `delete_invoice` comes."""
    terms = Vocabulary().terms
    dropped = set(terms(old.block.name)) - set(terms(name))
    return bool(dropped.intersection(terms(old.text.replace(old.block.name, ""))).difference(terms(text)))


def _candidates(snapshot: Snapshot, old: OldBlock) -> Iterable[Block]:
    """The blocks of its kind in its own file, in those with its name, and in those with most of its rare words."""
    weights = Counter[str]()
    for term in sorted(set(Vocabulary().terms(old.text))):
        having = snapshot.paths_with([term])
        weights.update({path: 1_000_000 // len(having) for path in having})
    similar = _kin(old.block, sorted(weights, key=lambda path: (-weights[path], path)))[:_FILES_SEARCHED]
    named = _kin(old.block, [block.path for block in snapshot.blocks_named(old.block.name)])
    kinds = CALLABLES if old.block.kind in CALLABLES else {old.block.kind}
    blocks = (block for path in {old.block.path, *similar, *named} for block in snapshot.blocks_in(path))
    return (block for block in blocks if block.kind in kinds and block.kind is not Kind.CHUNK)


def _kin(block: Block, paths: Sequence[str]) -> list[str]:
    """Those of some files that could hold it: in its family of languages, and tests only if it was among tests."""

    def sort_of(path: str) -> tuple[str, bool]:
        return spec_of(path).family or spec_of(path).name, is_test_path(path)

    return [path for path in paths if sort_of(path) == sort_of(block.path)]


def _pairs(text: str) -> Counter[tuple[str, str]]:
    return Counter(pairwise(re.findall(r"\w+|[^\w\s]+", text)))


def _likeness(one: Counter[tuple[str, str]], other: Counter[tuple[str, str]]) -> float:
    return 2 * (one & other).total() / max(one.total() + other.total(), 1)
