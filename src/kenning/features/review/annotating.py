"""A change line by line, with each governing note beside the lines that touched it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from kenning.features.notes import ROOT, Library, NoteDocument, Problem, Verdicts, document
from kenning.features.review.reviewing import Review, Reviewed, review_of, subject_of
from kenning.graph.change import Change, FileChange
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.ids import folders
from kenning.model.scope import KNOWLEDGE
from kenning.parse.file import ParsedFile
from kenning.parse.knowledge import RECORDS, Place, place_of
from kenning.text.hunks import CAME, SAME, WENT, DiffLine, Hunk, hunks
from kenning.text.lines import split_lines

_CONTEXT = 3
_FILES_PER_ITEM, _LINES_PER_ITEM = 4, 30
"""How many files, and lines of each, are shown for each item that the limit allows a list."""


@dataclass(frozen=True)
class Passage:
    """Some lines of a diff, whose changes all fall under the same notes."""

    lines: Hunk
    notes: tuple[str, ...]
    skipped: int = 0
    """How many unchanged lines are left out before it."""
    inside: str = ""
    """The block in which its first change lies."""


@dataclass(frozen=True)
class AnnotatedFile:
    """The diff of one file."""

    path: str
    change: str
    """`added`, `deleted`, `changed`, or `moved` for one that is new and has just the text of one that `was`."""
    passages: tuple[Passage, ...] = ()
    notes: tuple[str, ...] = ()
    """Those on all of it, or on a folder above."""
    came: int = 0
    went: int = 0
    more: int = 0
    """How many lines of the diff the limit cut."""
    problem: str | None = None
    omission: str | None = None
    was: str | None = None
    is_record: bool = False
    """Whether Kenning wrote it, as it does a confirmation."""


@dataclass(frozen=True)
class Annotated:
    """A change's files, with the knowledge last, and the notes that they name."""

    files: tuple[AnnotatedFile, ...]
    more: int
    notes: dict[str, NoteDocument]


def annotated_review(
    snapshot: Snapshot, revision: str | None, staged: bool, limit: int | None
) -> tuple[Review, Annotated]:
    """A review, and the diff that it is of."""
    subject = subject_of(snapshot, revision, staged)
    review = review_of(subject, limit)
    return review, _annotated(subject, review.problems, limit)


def annotated_draft(drafted: Snapshot, paths: Iterable[str], limit: int | None) -> Annotated:
    """What a draft would do to some files of the work tree."""
    change = Change.between(drafted.present(), drafted, paths)
    return _annotated(Reviewed(Verdicts(Library(drafted)), change, [], False), (), limit)


def _annotated(subject: Reviewed, problems: Sequence[Problem], limit: int | None) -> Annotated:
    verdicts, library = subject.verdicts, subject.verdicts.library
    annotator = _Annotator(verdicts, problems, limit and limit * _LINES_PER_ITEM)
    moves = _moves(subject.change.files)
    changed = {file.path: file for file in subject.change.files if file.path not in moves.values()}
    paths = sorted({*changed, *subject.unread}, key=lambda path: (path.startswith(KNOWLEDGE), _is_record(path), path))
    files = [
        annotator.file(changed[path], moves.get(path)) if path in changed else annotator.unread(path)
        for path in paths[: limit and limit * _FILES_PER_ITEM]
    ]
    named = {name for file in files for name in file.notes}
    named |= {name for file in files for passage in file.passages for name in passage.notes}
    named |= {problem.id for problem in problems if problem.id in library.notes}
    notes = {name: document(verdicts, library.notes[name]) for name in sorted(named)}
    return Annotated(tuple(files), len(paths) - len(files), notes)


def _moves(files: Sequence[FileChange]) -> dict[str, str]:
    """For each new file that has the very text of a deleted one, the path of that."""
    gone = {file.old.plain: file.path for file in files if file.old.text and not file.new.blocks}
    came = (file for file in files if file.old.content is None)
    return {file.path: gone.pop(file.new.plain) for file in came if file.new.plain in gone}


def _is_record(path: str) -> bool:
    return place_of(path) in RECORDS


class _Annotator:
    def __init__(self, verdicts: Verdicts, problems: Sequence[Problem], most_lines: int | None) -> None:
        self._verdicts, self._library, self._most_lines = verdicts, verdicts.library, most_lines
        self._violations = [problem for problem in problems if problem.problem == "violated"]
        self._watchers: dict[str, list[str]] = {}
        for note in self._library.notes.values():
            for watch in verdicts.watches.of(note):
                self._watchers.setdefault(watch.target, []).append(note.id)

    def unread(self, path: str) -> AnnotatedFile:
        """A file whose text is left out."""
        known = self._library.snapshot.file(path)
        omission = known.omission if known else None
        return AnnotatedFile(path, "changed", notes=self._above(path), omission=omission or "not read")

    def file(self, file: FileChange, was: str | None) -> AnnotatedFile:
        """A file's diff."""
        if was:
            return AnnotatedFile(file.path, "moved", notes=self._above(file.path), was=was)
        found = list(hunks(split_lines(file.old.text), split_lines(file.new.text), _CONTEXT))
        marks = [line.mark for hunk in found for line in hunk]
        passages, known = tuple(self._passages(file, found)), self._library.snapshot.file(file.path)
        beside = {name for passage in passages for name in passage.notes}
        return AnnotatedFile(
            file.path,
            "deleted" if not file.new.blocks else "changed" if file.old.blocks else "added",
            passages,
            notes=tuple(name for name in self._above(file.path) if name not in beside),
            came=marks.count(CAME),
            went=marks.count(WENT),
            more=len(marks) - sum(len(passage.lines) for passage in passages),
            problem=known.problem if known else None,
            omission=(known.omission if known else None) or file.old.omission,
            is_record=_is_record(file.path),
        )

    def _passages(self, file: FileChange, found: Sequence[Hunk]) -> Iterator[Passage]:
        done, room = 1, self._most_lines
        for hunk in found:
            if room is not None and room < 1:
                return
            first, *others = self._divided(file, hunk[:room])
            yield from (replace(first, skipped=hunk[0].old - done), *others)
            done, room = hunk[-1].old + 1, room and room - len(hunk)

    def _divided(self, file: FileChange, hunk: Hunk) -> Iterator[Passage]:
        """A new passage starts at each change that falls under other notes than the one before it.

        A line that came stays with the one that it replaces.
        """
        start, inside, notes, before = 0, "", tuple[str, ...](), tuple[str, ...]()
        for at, line in enumerate(hunk):
            if line.mark != SAME and line.text.strip():
                around = _around(file.old if line.mark == WENT else file.new, line.number)
                here = self._on(file.path, around, line)
                if inside and here != before and (hunk[at - 1].mark, line.mark) != (WENT, CAME):
                    stop = _lead_in(hunk, at)
                    yield Passage(hunk[start:stop], notes, inside=inside)
                    start, inside, notes = stop, "", ()
                inside, before = inside or next(iter(around), file.path), here
                notes = tuple(dict.fromkeys((*notes, *here)))
        yield Passage(hunk[start:], notes, inside=inside)

    def _on(self, path: str, blocks: Sequence[str], line: DiffLine) -> tuple[str, ...]:
        """The notes that forbid a line, and those that govern or watch a block around it."""
        broken = (each.id for each in self._violations if (CAME, each.path, each.start) == (line.mark, path, line.new))
        governing = (note.id for note, _ in self._library.governors_of(blocks))
        watching = (name for block in blocks for name in self._watchers.get(block, ()))
        return self._live([*broken, *governing, *watching])

    def _above(self, path: str) -> tuple[str, ...]:
        """A file of rules for the whole repository is no news about one change."""
        governors = [] if path.startswith(KNOWLEDGE) else self._library.governors_of([path, *folders(path), ROOT])
        is_root = self._library.is_root
        return self._live(note.id for note, anchor in governors if not is_root(anchor) or note.place == Place.NOTE)

    def _live(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in dict.fromkeys(names) if not self._verdicts.withdrawal(self._library.notes[name]))


def _lead_in(hunk: Hunk, at: int) -> int:
    """Where the unchanged lines that lead up to a change begin, with no blank one among them."""
    while hunk[at - 1].mark == SAME and hunk[at - 1].text.strip():
        at -= 1
    return at


def _around(file: ParsedFile, line: int) -> list[str]:
    """The blocks on a line, innermost first, less the file."""
    blocks = (block for block in reversed(file.blocks) if block.start <= line <= block.end)
    return [block.id for block in blocks if block.kind not in (Kind.FILE, Kind.CHUNK)]
