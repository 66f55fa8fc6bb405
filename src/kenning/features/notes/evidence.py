"""What a confirmation keeps of the watched code beyond its fingerprints, and the judgement of a change by that."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

from kenning.features.notes.as_text import as_text
from kenning.features.notes.library import Library
from kenning.features.notes.quotes import quoted_statements
from kenning.features.notes.signals import Alarm, Signal, SketchPair
from kenning.features.notes.sketches import Sketch, sketch
from kenning.features.notes.substance import substance
from kenning.model.blocks import CALLABLES, Block, Kind
from kenning.model.ids import version_of
from kenning.model.notes import Confirmation, Note
from kenning.parse.specs import TEXT
from kenning.parse.statements import Statement, statements

_DIGITS = 16


def claim_hash(note: Note) -> str:
    """Stands for all of a note that its evidence depends on."""
    parts = (note.claim.words, note.claim.absolute, note.claim.denied, note.quotes)
    return _hash("\0".join(part) for part in parts)


class ClaimEvidence:
    """The evidence in one snapshot's code. A block is parsed only when it is asked about."""

    def __init__(self, library: Library) -> None:
        self._snapshot = library.snapshot
        self._statements: dict[Block, list[Statement]] = {}

    def sketch(self, note: Note, block: Block) -> Sketch:
        """What a note's words say of a block. Its name or heading is no part of that."""
        if block.kind is Kind.FILE:
            return sketch(self._substance(block, note), note.claim)
        (code,) = self._statements_of([block])
        if block.kind is Kind.SECTION and block.header:
            return sketch([each for each in code if each.line > block.header[1]], note.claim)
        has_body = block.kind not in (Kind.VARIABLE, Kind.KEY) and len(code) > 1
        return sketch(code, note.claim, block.name if has_body else "")

    def quoted(self, note: Note, block: Block) -> str:
        """A hash of the statements of a block that a note quotes, with their order and nesting, if there are any."""
        found = {id(statement) for quote in note.quotes for statement in self._quoted(quote, block)}
        quoted = [each for each in self._statements_of([block])[0] if id(each) in found] if found else []
        margin = min((each.depth for each in quoted), default=0)
        return _hash("\0".join([str(each.depth - margin), *each.shape]) for each in quoted) if quoted else ""

    def lost_quotes(self, note: Note, targets: Iterable[str]) -> list[str]:
        """Those of a note's quotes that none of some blocks has."""
        blocks = list(filter(None, map(self._snapshot.block, targets))) if note.quotes else []
        return [quote for quote in note.quotes if not any(self._quoted(quote, block) for block in blocks)]

    def alarms(self, note: Note, block: Block, confirmations: Sequence[Confirmation]) -> set[Alarm]:
        """What says that a block's change touches a note's claim.

        After a merge each branch's confirmation vouches for its own edits, so an alarm must hold against them all.
        """
        olds = (Sketch.read(each.sketches[block.id], note.claim) for each in confirmations)
        found = set.intersection(*(self._alarms_since(old, note, block) for old in olds))
        # Only a merge leaves two by one confirmer. A count of branches cannot tell which side added which.
        is_merge = len({each.by for each in confirmations}) < len(confirmations)
        return found - {Alarm(Signal.NEW_GUARD)} if is_merge else found

    def is_claim_touched(self, note: Note, block: Block, earlier: "ClaimEvidence") -> bool:
        """Whether a block that differs from what it was in an earlier state does so in what touches a note's claim."""
        old = earlier._snapshot.block(block.id)
        if not old or note.quotes:
            return not old or not self.quoted(note, block) or self.quoted(note, block) != earlier.quoted(note, old)
        return bool(self._alarms_since(earlier.sketch(note, old), note, block))

    def _alarms_since(self, old: Sketch, note: Note, block: Block) -> set[Alarm]:
        helpers, constants = (cache(partial(self._used, note, block, kinds)) for kinds in (CALLABLES, {Kind.VARIABLE}))
        return SketchPair(note.claim, old, self.sketch(note, block), helpers, constants).alarms()

    def _used(self, note: Note, block: Block, kinds: Collection[Kind]) -> Sketch:
        """The sketch of the definitions of some kinds that a block calls or uses."""
        edges = (edge for inner in self._snapshot.within(block) for edge in self._snapshot.edges_from(inner.id))
        used = filter(None, (self._snapshot.block(edge.dst) for edge in edges if edge.rel in ("calls", "uses")))
        outside = {each for each in used if each.kind in kinds and not block.encloses(each)}
        by_file = ([each for each in outside if each.path == path] for path in {each.path for each in outside})
        return sketch([each for blocks in by_file for code in self._statements_of(blocks) for each in code], note.claim)

    def _quoted(self, quote: str, block: Block) -> list[Statement]:
        return quoted_statements(quote, self._statements_of([block])[0], block)

    def _statements_of(self, blocks: Sequence[Block]) -> list[list[Statement]]:
        """For some blocks of one file."""
        missing = [block for block in blocks if block not in self._statements]
        if missing:
            self._statements |= zip(missing, statements(self._snapshot.file_text(blocks[0].path), missing), strict=True)
        return [self._statements[block] for block in blocks]

    def _substance(self, file: Block, note: Note) -> list[Statement]:
        is_text = file.language == TEXT.name
        parsed = as_text(self._snapshot, file.path) if is_text else self._snapshot.parsed_file(file.path)
        kept = substance(parsed, note.claim.words)
        return statements(kept.text, [replace(kept.whole, language=file.language)])[0]


def _hash(parts: Iterable[str]) -> str:
    return version_of("\n".join(parts).encode())[:_DIGITS]
