"""`review`: what a change has broken or forgotten."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from kenning.features.datalog import rule_problems
from kenning.features.history import recent_history
from kenning.features.impact import NeededTests, changed_outside, unseen_changes
from kenning.features.notes import (
    GoverningNote,
    Library,
    Problem,
    Severity,
    Verdicts,
    caused_by,
    errors_first,
    explained,
    governing,
)
from kenning.features.review.companions import Companion, companions
from kenning.features.review.companions.clues import Inquiry
from kenning.features.review.knowledge import CitedNote, Mention, cited, describing, is_of_the_past, mention
from kenning.features.review.patches import Patch
from kenning.features.review.users import Use, left_behind
from kenning.graph import views
from kenning.graph.change import Change, FileChange, unread_since
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.errors import BadRequest
from kenning.model.results import Item, bounded, check_positive
from kenning.model.scope import KNOWLEDGE
from kenning.parse.file import ParsedFile
from kenning.parse.knowledge import Place
from kenning.parse.specs import is_prose
from kenning.worktree.git_revisions import staged_blobs

_MAX_FILES = 60
"""Companions are sought for so many of a change's files."""

Found = TypeVar("Found")
Shown = TypeVar("Shown")


@dataclass(frozen=True)
class Suspect(Item):
    """A block that still uses a removed or re-signed definition, on this `line`."""

    line: int
    uses: str
    signature_now: str | None
    """That of the definition, or `None` if it is gone."""
    certain: bool


@dataclass(frozen=True)
class Review:
    """What a change has broken or forgotten, most urgent first. It is `ok` unless one of its problems is an error."""

    ok: bool
    errors: int
    base: str | None
    """The commit from which the change starts, if there is one yet."""
    files: int
    """How many files it changes."""
    harmless: bool
    """Whether it changes nothing but comments and layout."""
    problems: tuple[Problem, ...] = ()
    users: tuple[Suspect, ...] = ()
    companions: tuple[Companion, ...] = ()
    notes: tuple[CitedNote, ...] = ()
    docs: tuple[Mention, ...] = ()
    tests: tuple[Item, ...] = ()
    """In the order in which to run them."""
    more: dict[str, int] = field(default_factory=dict)
    """How many the limit cut from each of those lists, if it cut any."""
    test_doubts: tuple[str, ...] = ()
    """Why the change may need more tests than were found."""
    gaps: tuple[str, ...] = ()
    """What it had to do without, such as history in the search for companions."""
    _prefix: str = ""
    """The workspace's folder in git's work tree."""


class Reviewed(NamedTuple):
    """A change, with the verdicts on the state that it ends in."""

    verdicts: Verdicts
    change: Change
    unread: list[str]
    """The changed files whose text is left out."""
    staged: bool


def review(snapshot: Snapshot, revision: str | None, staged: bool, limit: int | None) -> Review:
    """Review the change since `HEAD` left a revision, or the uncommitted one. `limit` holds for each list."""
    check_positive("limit", limit)
    return review_of(subject_of(snapshot, revision, staged), limit)


def subject_of(snapshot: Snapshot, revision: str | None, staged: bool) -> Reviewed:
    """What is to be reviewed."""
    if not snapshot.git.is_usable:
        raise BadRequest(
            "a review compares with a git commit, and this is no git work tree; `kenning check` needs none"
        )
    snapshot = views.staged(snapshot) if staged else snapshot
    change = _change(snapshot, revision)
    return Reviewed(Verdicts(Library(snapshot)), change, _unread(snapshot, change, staged), staged)


def review_of(subject: Reviewed, limit: int | None) -> Review:
    """Review a change."""
    verdicts, change, unread, staged = subject
    snapshot, is_whole = verdicts.library.snapshot, limit is None
    changed = frozenset([*(file.path for file in change.files), *unread])
    unseen = tuple(unseen_changes(snapshot)) if change.base and not staged else ()
    if not changed:
        modes = snapshot.git.changed_since(change.base) if change.base and not (staged or snapshot.overlay) else ()
        return Review(ok=True, errors=0, base=change.base, files=len(modes), harmless=not modes, gaps=unseen)
    more = dict[str, int]()

    def first(name: str, found: Sequence[Found], describe: Callable[[Found], Shown]) -> tuple[Shown, ...]:
        shown = bounded(found, limit, describe)
        if shown.more:
            more[name] = shown.more
        return shown.items

    problems = errors_first([*caused_by(verdicts, change, rule_problems).caused, *_unparsed(snapshot, change)])
    errors = [problem for problem in problems if problem.severity is Severity.ERROR]
    patches = [patch for patch in map(Patch, change.files) if not patch.is_harmless]
    code = [patch for patch in patches if not patch.path.startswith(KNOWLEDGE)]
    substance = Change(tuple(patch.file for patch in code), change.base)
    unparsed = {problem.path for problem in problems if problem.problem == "broken"}  # They hide their blocks.
    uses = [use for use in left_behind(snapshot, code) if use.became or use.used.path not in unparsed]
    sought, gaps = _companions(Inquiry(snapshot, code[:_MAX_FILES], changed), change.base, uses) if code else ([], [])
    if len(code) > _MAX_FILES:
        gaps.append(f"companions were sought for the first {_MAX_FILES} of {len(code)} files; review it in parts")
    outside = changed_outside(snapshot, change.base) if change.base else []
    tests = NeededTests(snapshot, substance, (), [*unread, *outside]) if code or unread else None
    return Review(
        ok=not errors,
        errors=len(errors),
        base=change.base,
        files=len(changed),
        harmless=not patches and not unread,
        problems=first("problems", problems, partial(explained, verdicts, is_whole=is_whole)),
        users=first("users", uses, partial(_suspect, snapshot)),
        companions=first("companions", _with_declared(problems, sought), lambda companion: companion),
        notes=first(
            "notes",
            _governing(verdicts, substance, is_whole),
            lambda each: cited(verdicts, each.note, each.anchor, each.diff),
        ),
        docs=first("docs", _outdated(snapshot, substance), lambda each: mention(snapshot, *each)),
        tests=first("tests", list(tests.routes) if tests else [], snapshot.item),
        more=more,
        test_doubts=tuple(tests.doubts) if tests else (),
        gaps=(*gaps, *unseen),
        _prefix=snapshot.location.prefix,
    )


def _change(snapshot: Snapshot, revision: str | None) -> Change:
    # `HEAD`, unlike what is checked out, has each submodule at the commit that is recorded for it.
    start = snapshot.commit() and (snapshot.revision or "HEAD") if revision is None else revision
    if start is not None:
        return Change.since(snapshot, start)
    paths = (file.path for file in snapshot.files() if file.version)  # Before the first commit, all is new.
    return Change(tuple(FileChange(ParsedFile(path), snapshot.parsed_file(path)) for path in paths))


def _unread(snapshot: Snapshot, change: Change, staged: bool) -> list[str]:
    """The changed files whose text is left out, such as a lock file or a picture."""
    if not change.base:
        return []
    if staged:
        blobs = staged_blobs(snapshot.git)
    elif snapshot.revision and snapshot.cut is None:
        blobs = snapshot.git.tree(snapshot.revision)
    else:
        return unread_since(snapshot, change.base, change)
    differing = {path for path, _ in snapshot.git.tree(change.base).items() ^ blobs.items()}
    return sorted(differing - {file.path for file in change.files})


def _unparsed(snapshot: Snapshot, change: Change) -> Iterator[Problem]:
    """The files that no longer parse. It is only a warning, since a grammar can lag behind its language."""
    for file in change.files:
        known = snapshot.file(file.path)
        if known and known.problem and not file.old.parsed.problem and not file.path.startswith(KNOWLEDGE):
            yield Problem(file.path, Kind.FILE, file.path, 1, 1, Severity.WARNING, "broken", None, known.problem)


def _companions(inquiry: Inquiry, base: str | None, uses: Sequence[Use]) -> tuple[list[Companion], list[str]]:
    """Only what came before the change is evidence, so a branch's own commits are not."""
    history = recent_history(inquiry.snapshot, base)
    return companions(inquiry, history, uses), list(history.gaps)


def _governing(verdicts: Verdicts, change: Change, is_whole: bool) -> list[GoverningNote]:
    """A file of rules for the whole repository, such as AGENTS.md, is no news about one change."""
    notes, is_root = governing(verdicts, change, is_whole), verdicts.library.is_root
    return [each for each in notes if each.diff or not is_root(each.anchor) or each.note.place == Place.NOTE]


def _with_declared(problems: Sequence[Problem], sought: Sequence[Companion]) -> list[Companion]:
    """Those that a `changes_with` link declares come first."""
    declared = {each.path: Companion(each.path, True, each.why) for each in problems if each.problem == "unaccompanied"}
    return [*declared.values(), *(each for each in sought if each.path not in declared)]


def _suspect(snapshot: Snapshot, use: Use) -> Suspect:
    item, used = snapshot.item(use.user), use.became or use.used
    return Suspect(**vars(item), line=use.line, uses=used.id, signature_now=use.declared, certain=use.certain)


def _outdated(snapshot: Snapshot, change: Change) -> list[tuple[Block, dict[str, bool]]]:
    """The docs about the changed blocks, less those that have changed too."""
    pages = describing(snapshot, (block for file in change.files for block in _describable(file)))
    edited = set(change.changed)
    return [(page, about) for page, about in pages.items() if page not in edited and not is_of_the_past(page)]


def _describable(file: FileChange) -> list[Block]:
    """No page is about what is new, and neither a new import nor an edit to another page outdates one."""
    if is_prose(file.path) or not file.changed:
        return []
    if all(block.kind in (Kind.FILE, Kind.CHUNK) for block in file.new.blocks):
        return file.new.blocks[:1] if file.old.blocks else []
    return [block for block in file.changed if block.kind is not Kind.FILE and block.id in file.old.by_id]
