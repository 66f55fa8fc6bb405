"""Finds an old state of a watched block, in git's history or in the journal, to show or to follow what changed."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial

from kenning.features.notes.fingerprints import fingerprints_in
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.ids import is_inside
from kenning.parse.file import ParsedFile, Placed
from kenning.worktree.git import RevisionPath

_MAX_STATES = 25
"""How far back each of the two histories is searched."""

_Contents = Callable[[str], object]
"""Gives what a path held at one moment, as bytes if that can be read."""


@dataclass(frozen=True)
class OldBlock(Placed):
    """A block as it was."""

    fingerprint: str
    file_then: Callable[[str], ParsedFile]
    """Gives any file as it was at the same moment."""

    def stood_beside(self, other: Block) -> bool:
        """Whether a block with `other`'s id existed at the same moment, and so cannot be what this became."""
        file = self.file_then(other.path)
        return bool(file.text) and other.id in file.by_id


def old_block(snapshot: Snapshot, path: str, block_id: str, fingerprints: Collection[str]) -> OldBlock | None:
    """The latest state of a block that had one of the fingerprints, or its latest of all if none are given."""
    seen = {""}
    for contents in _moments(snapshot, path) if is_inside(path) else ():
        file_then = partial(_in_scope, snapshot, contents)
        file = file_then(path)
        if file.text not in seen and (block := file.by_id.get(block_id)):
            (fingerprint,) = fingerprints_in(file.text, file.blocks, [block])
            if not fingerprints or fingerprint in fingerprints:
                return OldBlock(block, file, fingerprint, file_then)
        seen.add(file.text)
    return None


def _moments(snapshot: Snapshot, path: str) -> Iterator[_Contents]:
    """The moments just before each change to a path, newest first. Git's come first, as every clone has them."""
    if snapshot.git.is_usable:
        for revision in ("HEAD", *(commit + "^" for commit in snapshot.git.commits_touching(path, _MAX_STATES))):
            yield partial(_at_revision, snapshot, revision)
    for cut, _ in snapshot.timeline.history(path)[:_MAX_STATES]:
        yield partial(_before_cut, snapshot, cut)


def _in_scope(snapshot: Snapshot, contents: _Contents, path: str) -> ParsedFile:
    content = None if snapshot.scope.omits(path) else contents(path)
    if isinstance(content, bytes):
        return ParsedFile.admitted(path, content, snapshot.scope.max_file_bytes)
    return ParsedFile(path)


def _at_revision(snapshot: Snapshot, revision: str, path: str) -> object:
    place = RevisionPath(revision, path)
    return snapshot.git.contents([place], snapshot.scope.max_file_bytes).get(place)


def _before_cut(snapshot: Snapshot, cut: int, path: str) -> bytes | None:
    version = next((version for at, version in snapshot.timeline.history(path) if at < cut), None)
    return snapshot.timeline.intact(version) if version else None
