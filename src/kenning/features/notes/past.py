"""Finds an old state of a watched block, in git's history or in the journal, to show or to follow what changed."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from kenning.features.notes.fingerprints import fingerprints_in
from kenning.features.notes.substance import substance_fingerprint
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.ids import is_inside
from kenning.parse.file import ParsedFile, Placed
from kenning.worktree.git import RevisionPath
from kenning.worktree.git_log import commits_changing

_MAX_STATES = 25
"""How far back each of the two histories is searched."""


class _Moment(NamedTuple):
    contents: Callable[[str], object]
    """Gives what a path held then, as bytes if that can be read."""
    next_commit: str = ""
    """The commit that ended it, as its short hash and subject."""


@dataclass(frozen=True)
class OldBlock(Placed):
    """A block as it was."""

    fingerprint: str
    file_then: Callable[[str], ParsedFile]
    """Gives any file as it was at the same moment."""
    commits: tuple[str, ...]
    """Those that have changed it since, newest first."""

    def stood_beside(self, other: Block) -> bool:
        """Whether a block with `other`'s id existed at the same moment, and so cannot be what this became."""
        file = self.file_then(other.path)
        return bool(file.text) and other.id in file.by_id


def old_block(
    snapshot: Snapshot, path: str, block_id: str, fingerprints: Collection[str], said: Collection[str] = ()
) -> OldBlock | None:
    """The latest state of a block that had one of the fingerprints, or its latest of all if none are given.

    A file's fingerprint depends on the words that its note has `said`.
    """
    later: list[str] = []
    commits: list[str] = []
    for contents, next_commit in _moments(snapshot, path) if is_inside(path) else ():
        file_then = partial(_in_scope, snapshot, contents)
        file = file_then(path)
        block = file.by_id.get(block_id) if file.text else None
        found = _fingerprints(file, block, said) if block else []
        if next_commit and found != later:
            commits.append(next_commit)
        later = found
        if block and (not fingerprints or any(each in fingerprints for each in found)):
            return OldBlock(block, file, found[0], file_then, tuple(commits) if next_commit else ())
    return None


def _fingerprints(file: ParsedFile, block: Block, said: Collection[str]) -> list[str]:
    found = fingerprints_in(file.text, file.blocks, [block])
    return [*found, substance_fingerprint(file, said)] if block.kind is Kind.FILE else found


def _moments(snapshot: Snapshot, path: str) -> Iterator[_Moment]:
    """The moments just before each change to a path, newest first. Git's come first, as every clone has them."""
    head = snapshot.commit()
    if head:
        yield _Moment(partial(_at_revision, snapshot, head))
        for commit in commits_changing(snapshot.git, head, path, _MAX_STATES):
            yield _Moment(partial(_at_revision, snapshot, commit.id + "^"), commit.label)
    for cut, _ in snapshot.timeline.history(path)[:_MAX_STATES]:
        yield _Moment(partial(_before_cut, snapshot, cut))


def _in_scope(snapshot: Snapshot, contents: Callable[[str], object], path: str) -> ParsedFile:
    content = None if snapshot.scope.omits(path) else contents(path)
    if isinstance(content, bytes):
        return ParsedFile.admitted(path, content, snapshot.scope.max_file_bytes, snapshot.scope.language(path))
    return ParsedFile(path)


def _at_revision(snapshot: Snapshot, revision: str, path: str) -> object:
    place = RevisionPath(revision, path)
    return snapshot.git.contents([place], snapshot.scope.max_file_bytes).get(place)


def _before_cut(snapshot: Snapshot, cut: int, path: str) -> bytes | None:
    version = next((version for at, version in snapshot.timeline.history(path) if at < cut), None)
    return snapshot.timeline.intact(version) if version else None
