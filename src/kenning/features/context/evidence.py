"""What a packet takes from outside the repository. All of it is fenced, and none of it is ever a constraint."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from kenning.features.context.packet import Candidate, Level, Role
from kenning.features.memory import Catalogue
from kenning.features.notes import Library
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.notes import Freshness
from kenning.model.stored import Trust, is_stored

MEMORY, FAILURE = "memory:", "failure:"
"""What starts the id of an item that is no block."""
_MAX_CAPTURES = 5
"""For each target."""
_FAILURE_LINES = 30


class Evidence:
    """The documents and captures that one packet may hold."""

    def __init__(self, snapshot: Snapshot, trust: str, views: Sequence[str]) -> None:
        self._snapshot, self._catalogue = snapshot, Catalogue(Library(snapshot))
        self._trust, self._views = Trust.named(trust), views

    def admitted(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        """The candidates, less the stored texts that the request bars, and with the others labelled."""
        for candidate in candidates:
            if not is_stored(candidate.block.path):
                yield candidate
            elif candidate.block.path not in self._barred:
                yield self.labelled(replace(candidate, role=Role.EVIDENCE))

    def labelled(self, candidate: Candidate) -> Candidate:
        """A candidate that says, if it is stored text, where it came from and how far it holds."""
        path = candidate.block.path
        if not is_stored(path):
            return candidate
        self._catalogue.verify(candidate.block)
        about, (freshness, why) = self._catalogue.entries[path], self._catalogue.freshness(path)
        stale = f"stale: {why}" if freshness is Freshness.STALE else ""
        facts = (
            f"{about.origin} text",
            about.trust,
            "a summary" * bool(about.sources),
            *about.views,
            stale,
            candidate.why,
        )
        return replace(candidate, why=", ".join(filter(None, facts)), freshness=freshness)

    def about(self, blocks: Sequence[Block]) -> Iterator[Candidate]:
        """The captures that are anchored on some blocks or that sum them up."""
        for block in blocks if self._catalogue.entries else ():
            edges = (edge for edge in self._snapshot.edges_to(block.id) if edge.rel in ("grounds", "derives_from"))
            captures = [edge.src for edge in edges if is_stored(edge.src) and edge.src not in self._barred]
            for name in captures[:_MAX_CAPTURES]:
                yield Candidate(
                    self._snapshot.known(name), Role.EVIDENCE, (Level.FULL, Level.REFERENCE), f"on {block.id}"
                )

    @cached_property
    def _barred(self) -> set[str]:
        return set(self._catalogue.barred(self._trust, self._views))


def remembered(snapshot: Snapshot, task: str) -> tuple[list[Candidate], list[Candidate]]:
    """A task's pins, as the references that a packet must hold, and its entries in full: pinned, then latest first."""
    from kenning.features.memory import Memory

    pins, entries = [], []
    latest_first = Memory(snapshot, task).entries()[::-1]
    for entry in sorted(latest_first, key=lambda each: not each.pinned):
        if entry.text:
            entries.append(literal(Kind.MEMORY, MEMORY + entry.key, entry.text, "pinned" if entry.pinned else ""))
            pins += [replace(entries[-1], levels=(Level.REFERENCE,))] * entry.pinned
        elif block := snapshot.block(entry.key):
            pins.append(Candidate(block, Role.EVIDENCE, (Level.REFERENCE,), "pinned"))
    return pins, entries


def failing(snapshot: Snapshot) -> tuple[list[Block], list[Candidate]]:
    """The tests that were seen to fail on today's code with the blocks in their tracebacks, and what each said."""
    from kenning.features.impact import failures

    found = failures(snapshot)
    tails = ("\n".join(each.text.splitlines()[-_FAILURE_LINES:]) for each in found)
    said = [
        literal(Kind.CAPTURE, FAILURE + each.test.id, tail, "tool text")
        for each, tail in zip(found, tails, strict=True)
        if tail
    ]
    return list(dict.fromkeys(block for each in found for block in (each.test, *each.frames))), said


def literal(kind: Kind, name: str, text: str, why: str) -> Candidate:
    """A text that is no block of the graph."""
    block = Block(name, kind, name, "", 1, max(1, len(text.splitlines())), 0, len(text))
    return Candidate(block, Role.EVIDENCE, (Level.FULL,), why, text=text)
