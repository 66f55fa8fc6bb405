"""Finds an old state of a watched block, in git's history or in the journal, to show or to follow what changed."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial

from kenning.graph.snapshot import Snapshot
from kenning.knowledge.prints import prints_in
from kenning.model.blocks import Block
from kenning.model.errors import StoreError
from kenning.model.ids import is_inside
from kenning.parse.decoding import text_of
from kenning.parse.languages import parse
from kenning.parse.sniff import sniff
from kenning.store.journal import Erased
from kenning.sync.git import Git, Place

_MAX_STATES = 25
"""How far back each of the two histories is searched."""

Moment = Callable[[str], str]
"""Gives the text that a path had at one moment, which is empty if it had none."""


@dataclass(frozen=True)
class OldBlock:
    """A block as it was."""

    block: Block
    text: str
    fingerprint: str
    moment: Moment

    def stood_beside(self, other: Block) -> bool:
        """Whether a block with `other`'s id existed at the same moment, and so cannot be what this became."""
        text = self.moment(other.path)
        return bool(text) and any(each.id == other.id for each in parse(other.path, text).blocks)


def old_block(snapshot: Snapshot, path: str, block_id: str, fingerprints: Collection[str]) -> OldBlock | None:
    """The latest state of a block that had one of the fingerprints, or its latest of all if none are given."""
    seen = {""}
    for moment in _moments(snapshot, path) if is_inside(path) else ():
        if (text := moment(path)) not in seen:
            seen.add(text)
            blocks = parse(path, text).blocks
            if found := [block for block in blocks if block.id == block_id]:
                (fingerprint,) = prints_in(text, blocks, found[:1])
                if not fingerprints or fingerprint in fingerprints:
                    return OldBlock(found[0], text[found[0].begin : found[0].stop], fingerprint, moment)
    return None


def _moments(snapshot: Snapshot, path: str) -> Iterator[Moment]:
    """The moments just before each change to a path, newest first. Git's come first, as every clone has them."""
    store = snapshot.store
    if store.location.git_dir:
        git = Git(store.location)
        for revision in ("HEAD", *(commit + "^" for commit in git.commits_touching(path, _MAX_STATES))):
            yield partial(_in_scope, snapshot, partial(_at_revision, git, revision, store.scope.max_file_bytes))
    for cut, _ in store.journal.history(store.location.tree, path)[:_MAX_STATES]:
        yield partial(_in_scope, snapshot, partial(_before_cut, snapshot, cut))


def _in_scope(snapshot: Snapshot, read: Callable[[str], bytes], path: str) -> str:
    scope = snapshot.store.scope
    content = b"" if scope.omits(path) else read(path)
    text = text_of(content) if len(content) <= scope.max_file_bytes else ""
    return "" if sniff(path, text) else text


def _at_revision(git: Git, revision: str, most: int, path: str) -> bytes:
    return b"".join(each for each in git.contents([Place(revision, path)], most).values() if isinstance(each, bytes))


def _before_cut(snapshot: Snapshot, cut: int, path: str) -> bytes:
    store = snapshot.store
    version = next((version for at, version in store.journal.history(store.location.tree, path) if at < cut), None)
    try:
        return store.journal.content(version) if version else b""
    except (Erased, StoreError):
        return b""  # A verdict does not need it.
