"""What a packet takes from outside the repository. All of it is fenced, and none of it is ever a constraint."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from kenning.features.context.packet import Candidate, Level, Role
from kenning.features.memory import Catalogue
from kenning.features.notes import Library
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.notes import Freshness
from kenning.model.stored import Trust, is_stored
from kenning.text.controls import spelt_out

MEMORY, FAILURE, OVERVIEW, COMMIT = "memory:", "failure:", "overview:", "commit:"
"""What starts the id of an item that is no block."""
_MAX_CAPTURES = 5
"""For each target."""
_MAX_COMMITS = 2
"""Each takes several runs of git to find."""
_FAILURE_LINES = 30


class Evidence:
    """The documents, captures and commit messages that one packet may hold."""

    def __init__(self, library: Library, trust: str, views: Sequence[str]) -> None:
        self._snapshot, self._catalogue = library.snapshot, Catalogue(library)
        self._trust, self._views = Trust.named(trust), views

    def admitted(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        """The candidates, less the stored texts that the request bars, and with the others labelled."""
        for candidate in candidates:
            if not is_stored(candidate.block.path):
                yield candidate
            elif candidate.block.path not in self._barred:
                # A lead's line has no fence, so a stored text is only named.
                role = Role.LEAD if candidate.role is Role.LEAD else Role.EVIDENCE
                yield self.labelled(replace(candidate, role=role, best_line=None, is_match=False))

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
            "a summary" if about.sources else "",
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

    def commits(self, blocks: Sequence[Block]) -> Iterator[Candidate]:
        """For the first of some definitions, the latest commit that made lines of each and says why."""
        for block in [each for each in blocks if each.kind in DEFINITIONS][:_MAX_COMMITS]:
            from kenning.features.history import stated_reason

            if reason := stated_reason(self._snapshot, block):
                text, why = spelt_out(f"{reason.subject}\n{reason.body}"), f"made lines of {block.name}"
                yield replace(literal(Kind.CAPTURE, COMMIT + reason.commit[:12], text, why), drawn_on=(block.path,))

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
            if entry.pinned:
                pins.append(replace(entries[-1], levels=(Level.REFERENCE,)))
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
