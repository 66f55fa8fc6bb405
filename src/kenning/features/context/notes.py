"""The knowledge that comes with a packet's code: constraints, doubts, open decisions and withdrawn rulings."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from kenning.features.context.excerpts import span
from kenning.features.context.packet import Candidate, Level, Role
from kenning.features.notes import Governor, LastCommit, Library, Verdicts, bearing_sections
from kenning.graph.roles import FileRole
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import DEFINITIONS, Block, Kind
from kenning.model.edges import Effect, effect_of
from kenning.model.notes import RULINGS, Confirmer, Freshness, Link, Note
from kenning.parse.knowledge import Place

_PATTERN = "pattern"
_BINDING = RULINGS | {"requirement"}
_EXPLAINED_MATCHES = 4
"""Of the blocks that a text finds, so many have their notes in full. The others have the titles."""
_LONG_NOTE = 2500
"""A note of more characters, which nothing requires, waits until the code is in."""
_LONG_EXAMPLE = 4000
"""An example of more characters is shown as its signature."""
_CODE = (Level.FULL, Level.CODE, Level.SIGNATURE)


def is_goal(note: Note) -> bool:
    """Whether a packet for this note must hold all its premises."""
    return note.type in ("task", "requirement")


class Knowledge:
    """The notes' part in one packet."""

    def __init__(self, verdicts: Verdicts, whole: Snapshot | None = None, task: str = "") -> None:
        """If the packet's state hides some files of `whole`, notes are judged there, so that none seems gone."""
        self._library, self._snapshot = verdicts.library, verdicts.library.snapshot
        self._verdicts, self._committed = Verdicts(Library(whole)) if whole else verdicts, LastCommit(self._snapshot)
        self._task = task
        self._code: list[Block] = []
        """The blocks whose notes have been explained."""
        self._shown: dict[str, None] = {}
        self._labels: dict[str, tuple[Role, str, Freshness]] = {}

    def note_at(self, block: Block) -> Note | None:
        """The note that a block is, holds or lies in."""
        return self._library.note_at(block)

    def anchored_code(self, note: Note) -> list[Block]:
        """The blocks that a note anchors or implements."""
        bound = (link.dst for link in self._library.links_from(note.id, Effect.BINDS))
        found = map(self._snapshot.block, (*self._library.anchors(note), *bound))
        return [block for block in found if block and block.kind is not Kind.NOTE]

    def target(self, note: Note, why: str = "") -> Candidate:
        """A note that the packet was asked for."""
        return replace(self.whole(note, why), role=Role.TARGET)

    def whole(self, note: Note, why: str) -> Candidate:
        """A note's prose, with a reference to all that it depends on."""
        self._shown[note.id] = None
        title = self.title(note, why)
        premises = (self._premise(link, whole=False) for link in self._library.links_from(note.id, Effect.REQUIRES))
        lines = frozenset((*note.prose, *(title.block.header or ())))
        return replace(title, levels=(Level.FULL,), lines=lines, brings=(*title.brings, *filter(None, premises)))

    def bearing(self, note: Note, why: str) -> Candidate:
        """`whole`, but of a long file of rules only the sections that bear on the task and its code."""
        whole = self.whole(note, why)
        sections = bearing_sections(self._snapshot, note, self._code, self._task)
        if sections is None:
            return whole
        return replace(whole, levels=(Level.EXCERPT,), lines=sections.lines.union(span(whole.block.header)))

    def title(self, note: Note, why: str) -> Candidate:
        """A note's title, with the titles of the notes that contradict it and the decisions that it leaves open."""
        brought = [self._bare(other, "") for other in self._contradicting(note)]
        brought += (self._bare(other, f"left open by {note.id}") for other in self._ends(note.id, Effect.DEFERS))
        return replace(self._bare(note, why), brings=tuple(brought))

    def required(self, blocks: Iterable[Block]) -> Iterator[Candidate]:
        """The live rulings and open decisions that are anchored directly on some blocks."""
        for block in blocks if self._library.notes else ():
            for note, anchor in self._live(self._library.governors_of([block.id])):
                if note.type in RULINGS:
                    yield self.whole(note, f"governs {anchor}")
                for other in self._ends(note.id, Effect.DEFERS):
                    if self._verdicts.of(other).freshness is not Freshness.INVALID:
                        yield self.whole(other, f"left open by {note.id}")

    def closure(self, note: Note) -> Iterator[Candidate]:
        """All the premises of a task or requirement, whole, and the signature of each definition that they anchor."""
        for each in (note, *Verdicts(self._library).premises(note)):
            yield from filter(
                None, (self._premise(link, whole=True) for link in self._library.links_from(each.id, Effect.REQUIRES))
            )
            for block in self.anchored_code(each):
                if block.kind in DEFINITIONS:
                    yield Candidate(block, Role.EVIDENCE, (Level.SIGNATURE,), f"anchor of {each.id}")

    def governing(self, blocks: Sequence[Block]) -> Iterator[Candidate]:
        """The live notes on some blocks, on what they lie in, and on what lies in them: titles first, then prose."""
        found = [each for block in blocks if self._library.notes for each in self._live(self._covering(block))]
        yield from (self.title(note, f"governs {anchor}") for note, anchor in found)
        self._code += blocks
        yield from self._explained(found)

    def among(self, candidates: Iterable[Candidate], chosen: Container[str]) -> Iterator[Candidate]:
        """Candidates as they may enter: a note in its role, and code with the titles of the notes that govern it."""
        if not self._library.notes:
            yield from candidates
            return
        explained = 0
        for candidate in candidates:
            if note := self.note_at(candidate.block):
                yield from self._found(note, candidate)
                yield from self.examples(chosen)
                continue
            if candidate.role is Role.LEAD:
                yield candidate
                continue
            governors = self._live(self._library.governors(candidate.block))
            titles = (self.title(note, f"governs {anchor}") for note, anchor in governors if note.id not in chosen)
            yield replace(candidate, brings=tuple(each for title in titles for each in (title, *title.brings)))
            if candidate.block.id in chosen and explained < _EXPLAINED_MATCHES:
                explained += 1
                self._code.append(candidate.block)
                yield from self._explained([each for each in governors if not each.anchor.endswith("/")])

    def related(self, blocks: Sequence[Block], chosen: Container[str]) -> Iterator[Candidate]:
        """What links join to the targets and to the notes shown, and the withdrawn rulings on the targets."""
        for name in [*(block.id for block in blocks), *(name for name in self._shown if name in chosen)]:
            for link in (*self._library.links_from(name), *self._library.links_to(name)):
                yield from self._linked(link, link.dst if link.src == name else link.src)
        for block in blocks if self._library.notes else ():
            for note, anchor in self._covering(block):
                if self._verdicts.of(note).freshness is Freshness.INVALID:
                    yield from (show(note, f"governed {anchor}") for show in (self.title, self.whole))

    def examples(self, chosen: Container[str]) -> Iterator[Candidate]:
        """For each pattern whose prose is shown, the first definition that it anchors. The others are leads."""
        for note in [self._library.notes[name] for name in self._shown if name in chosen]:
            if note.type != _PATTERN or self._verdicts.of(note).freshness is Freshness.INVALID:
                continue
            anchored = sorted(self.anchored_code(note), key=lambda block: block.kind not in DEFINITIONS)
            why = f"example of {note.id}"
            for block in anchored[:1]:
                yield Candidate(block, Role.EVIDENCE, _CODE[1:] if block.size <= _LONG_EXAMPLE else _CODE[2:], why)
            yield from (Candidate(block, Role.LEAD, (Level.REFERENCE,), why) for block in anchored[1:])

    def doubts(self, changed: Iterable[Block], removed: Iterable[Block]) -> Iterator[Candidate]:
        """The titles of the stale notes on some blocks, and of the live notes on blocks that are gone."""
        if not self._library.notes:
            return
        governors = [each for block in changed for each in self._library.governors(block)]
        stale = [each for each in governors if self._verdicts.of(each.note).freshness is Freshness.STALE]
        orphaned = self._live(self._library.governors_of(block.id for block in removed))
        yield from (self.title(note, f"governs {anchor}") for note, anchor in (*stale, *orphaned))

    def remainder(self, chosen: Container[str], with_rules: bool) -> Iterator[Candidate]:
        """The prose of the notes that bind or are in doubt. Files of rules are for one who will change the code."""
        pressing = [name for name, (role, _, _) in self._labels.items() if role in (Role.CONSTRAINT, Role.TO_VERIFY)]
        notes = (self._library.notes[name] for name in pressing if name in chosen)
        return (self.bearing(note, "") for note in notes if with_rules or note.place != Place.RULES)

    def _covering(self, block: Block) -> list[Governor]:
        inside = (each.id for each in self._snapshot.within(block))
        return [*self._library.governors(block), *self._library.governors_of(inside)]

    def _explained(self, governors: Sequence[Governor]) -> Iterator[Candidate]:
        prose = (self.bearing(note, f"governs {anchor}") for note, anchor in governors)
        return (each for each in prose if each.block.size <= _LONG_NOTE or Level.EXCERPT in each.levels)

    def _found(self, note: Note, found: Candidate) -> Iterator[Candidate]:
        title = self.title(note, found.why)
        if found.role is Role.TARGET and title.role is Role.BACKGROUND:
            title = replace(title, role=Role.TARGET)
        yield title
        if found.role is Role.LEAD:
            return
        if found.block.kind is Kind.SECTION and title.block.size > _LONG_NOTE:
            yield replace(found, role=title.role, why=title.why, freshness=title.freshness, is_match=False)
        elif title.block.size <= _LONG_NOTE or found.role is Role.TARGET:
            yield self.bearing(note, found.why)

    def _linked(self, link: Link, other: str) -> Iterator[Candidate]:
        effect, is_forward = effect_of(link.rel), other == link.dst
        is_evidence = effect is Effect.BINDS or (effect is Effect.SUPPORTS and not is_forward)
        comes_whole = (
            is_evidence
            or effect in (Effect.WITHDRAWS, Effect.CONTRADICTS)
            or (effect is Effect.REQUIRES and is_forward)
        )
        why = f"{link.src} {link.rel} it" if is_forward else f"{link.rel} {link.dst}"
        if note := self._library.notes.get(other):
            forms = [self.title(note, why), self.whole(note, why)] if comes_whole else [self.title(note, why)]
            for candidate in forms:
                is_promoted = is_evidence and candidate.role is Role.BACKGROUND
                yield replace(candidate, role=Role.EVIDENCE) if is_promoted else candidate
            return
        block = self._snapshot.block(other)
        if block and effect is not Effect.ANCHORS:
            role, levels = (Role.EVIDENCE, _CODE) if comes_whole else (Role.BACKGROUND, (Level.SIGNATURE,))
            is_record = effect is Effect.BINDS and link.src not in self._library.notes
            verdict = self._verdicts.of(link) if is_record else None
            if verdict and verdict.freshness is Freshness.STALE:
                why += f", a stale link: {verdict.why}"
            yield Candidate(block, role, levels, why, verdict.freshness if verdict else None)

    def _premise(self, link: Link, whole: bool) -> Candidate | None:
        why = f"premise of {link.src}"
        if note := self._library.notes.get(link.dst):
            return self.whole(note, why) if whole else self._bare(note, why)
        block = self._snapshot.block(link.dst)
        if not block:
            return None
        level = Level.SIGNATURE if block.kind in (*DEFINITIONS, Kind.FILE) else Level.FULL
        return Candidate(block, Role.EVIDENCE, (level if whole else Level.REFERENCE,), why)

    def _bare(self, note: Note, why: str) -> Candidate:
        if note.id not in self._labels:
            self._labels[note.id] = self._label(note)
        role, label, freshness = self._labels[note.id]
        return Candidate(
            self._snapshot.known(note.id), role, (Level.SIGNATURE,), f"{label}, {why}" if why else label, freshness
        )

    def _label(self, note: Note) -> tuple[Role, str, Freshness]:
        """A note's role, and the words that say how far it can be trusted."""
        from kenning.graph.ownership import ownership  # It is slow to import, and many packets have no note.

        verdict = self._verdicts.of(note)
        if verdict.freshness is Freshness.INVALID:
            return Role.COUNTEREXAMPLE, f"invalid: {verdict.why}", verdict.freshness
        is_stale, is_open = verdict.freshness is Freshness.STALE, bool(self._library.links_to(note.id, Effect.DEFERS))
        contradicted = [other.id for other in self._contradicting(note)]
        is_foreign = ownership(self._verdicts.library.snapshot, note.path).role in (
            FileRole.UNTRUSTED,
            FileRole.VENDORED,
        )
        state = f"stale: {verdict.why}" if is_stale else verdict.freshness.value
        flags = {
            state: True,
            "its code has changed since it was confirmed": verdict.is_touched,
            "open decision": is_open,
            "untrusted or vendored": is_foreign,
            note.status: note.is_tentative,
            "confirmed only by a model": verdict.by is Confirmer.MODEL,
            "uncommitted": self._committed.differs(note.path),
            f"contradicts {', '.join(contradicted)}": bool(contradicted),
        }
        in_doubt = is_stale or is_foreign or is_open or note.is_tentative
        role = Role.TO_VERIFY if in_doubt else Role.CONSTRAINT if note.type in _BINDING else Role.BACKGROUND
        return role, ", ".join(flag for flag, is_set in flags.items() if is_set), verdict.freshness

    def _contradicting(self, note: Note) -> list[Note]:
        links = (
            *self._library.links_from(note.id, Effect.CONTRADICTS),
            *self._library.links_to(note.id, Effect.CONTRADICTS),
        )
        names = dict.fromkeys(link.dst if link.src == note.id else link.src for link in links)
        others = (self._library.notes[name] for name in names if name in self._library.notes)
        return [other for other in others if self._verdicts.own(other).freshness is not Freshness.INVALID]

    def _ends(self, src: str, effect: Effect) -> list[Note]:
        notes = self._library.notes
        return [notes[link.dst] for link in self._library.links_from(src, effect) if link.dst in notes]

    def _live(self, governors: Iterable[Governor]) -> list[Governor]:
        return [each for each in governors if self._verdicts.of(each.note).freshness is not Freshness.INVALID]
