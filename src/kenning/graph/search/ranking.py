"""Orders the blocks that match a query by a weighted sum of named signals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import overload

from kenning.graph.lookup import dotted_name
from kenning.graph.roles import FileRole, conventional_role
from kenning.graph.search.lexical import bm25
from kenning.graph.search.query import Query
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, DEFINITIONS, Block, Kind
from kenning.model.errors import BadRequest
from kenning.model.ids import typed_path
from kenning.model.scope import matches
from kenning.parse.words import Vocabulary
from kenning.store.postings import POSITION_BITS
from kenning.sync.impacts import WHOLE_FILE

_WEIGHTS = {"exact name": 10.0, "words": 1.0, "file": 0.6, "named": 0.25, "traceback": 0.2, "code": 0.25, "test": -0.5}
_POOL = 400
"""How many of the best by words get every signal. The rest follow in their order by words."""


@dataclass(frozen=True)
class Filter:
    """Which blocks may match."""

    globs: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ()

    @staticmethod
    def of(globs: Sequence[str], kinds: Sequence[str]) -> "Filter":
        """Check what a user typed."""
        try:
            checked = Filter(tuple(map(typed_path, globs)), tuple(Kind(kind.lower()) for kind in kinds))
        except ValueError as error:
            raise BadRequest(f"{error}; the kinds are {', '.join(Kind)}") from error
        try:
            matches(checked.globs, "")
        except ValueError as error:
            raise BadRequest(f"{error}; a glob is spelt as in .gitignore") from error
        return checked


@dataclass(frozen=True)
class Match:
    """A ranked block."""

    block: Block
    score: float
    why: str
    is_named: bool = False
    """Whether the text points at it, and does not just share words with it."""


class Ranking(Sequence[Match]):
    """All matches, best first. Those past the pool are loaded only when asked for."""

    def __init__(self, snapshot: Snapshot, best: list[Match], rest: list[int], is_weak: bool) -> None:
        self._snapshot, self.best, self._rest = snapshot, best, rest
        self.is_weak = is_weak
        """Whether even the best match has little of what the text asks for."""

    def __len__(self) -> int:
        return len(self.best) + len(self._rest)

    @overload
    def __getitem__(self, at: int) -> Match: ...
    @overload
    def __getitem__(self, at: slice) -> list[Match]: ...
    def __getitem__(self, at: int | slice) -> Match | list[Match]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        if at < len(self.best):
            return self.best[at]
        return Match(self._snapshot.index.block_at(self._rest[at - len(self.best)]), 0.0, "words")


def rank(snapshot: Snapshot, query: Query, allowed: Filter) -> Ranking:
    """Rank every block that shares a term with the query, or that it names."""
    index, totals = snapshot.index, snapshot.index.totals()
    words = bm25(index.postings, query.terms, sum(totals.values()))
    files = bm25(index.postings, query.terms, totals.get(Kind.FILE, 0), WHOLE_FILE)
    best_words, best_file = max(words.values(), default=1), max(files.values(), default=1)
    paths = index.paths_by_number()
    of_kind = {slot for kind in allowed.kinds for slot in index.slots_of_kind(kind)}

    @cache
    def file_part(number: int) -> float | None:
        if allowed.globs and not matches(allowed.globs, paths[number]):
            return None
        is_test = conventional_role(paths[number]) is FileRole.TEST
        return _WEIGHTS["file"] * files.get(number << POSITION_BITS, 0) / best_file + _WEIGHTS["test"] * is_test

    def in_order(slots: set[int]) -> list[int]:
        keyed = (
            (-words.get(slot, 0) / best_words - part, paths[slot >> POSITION_BITS], slot)
            for slot in (slots & of_kind if allowed.kinds else slots)
            if (part := file_part(slot >> POSITION_BITS)) is not None
        )
        return [slot for _, _, slot in sorted(keyed)]

    named = {slot for name in (query.text, *query.names) for slot in index.slots_named(name.rpartition(".")[2])}
    ordered = in_order(words.keys() | named)
    pool = dict.fromkeys([*ordered[:_POOL], *in_order(named)[:_POOL]])
    best = []
    for slot in pool:
        block = index.block_at(slot)
        signals = dict(_signals(block, query))
        signals |= {
            "words": words.get(slot, 0) / best_words,
            "file": files.get(slot >> POSITION_BITS << POSITION_BITS, 0) / best_file,
        }
        why = next((name for name in ("exact name", "traceback", "named") if signals.get(name)), "words")
        best.append(Match(block, sum(_WEIGHTS[name] * value for name, value in signals.items()), why, why != "words"))
    best.sort(key=lambda match: (-match.score, match.block.id))
    held = set(read_terms(snapshot, best[0].block)) & query.terms.keys() if best else set()
    is_weak = not best or (not best[0].is_named and len(held) < min(len(query.terms) / 2, 4))
    return Ranking(snapshot, best, [slot for slot in ordered if slot not in pool], is_weak)


def read_terms(snapshot: Snapshot, block: Block) -> list[str]:
    """The terms in a block's id and text."""
    return Vocabulary().terms(f"{block.id} {snapshot.text(block)}")


def _signals(block: Block, query: Query) -> Iterator[tuple[str, float]]:
    dotted = "." + dotted_name(block)
    is_definition = block.kind in DEFINITIONS
    yield (
        "exact name",
        (query.text in (block.name, block.id) or (is_definition and dotted.endswith("." + query.text)))
        * (1 + is_definition),
    )
    yield "named", is_definition and any(dotted.endswith("." + name) for name in query.names)
    yield (
        "traceback",
        any(name == block.name and path.endswith(block.path.split("/", 1)[-1]) for path, name in query.frames),
    )
    yield "code", block.kind in CALLABLES
    yield "test", conventional_role(block.path) is FileRole.TEST
