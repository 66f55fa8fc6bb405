"""Which blocks differ from a git revision. Git only supplies the old bytes, so none of its filters run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.ids import version_of
from kenning.model.scope import Omission
from kenning.parse.decoding import text_of
from kenning.parse.languages import parse
from kenning.parse.lines import pieces, split_lines
from kenning.parse.sniff import sniff
from kenning.sync.git import Git


@dataclass(frozen=True)
class Changes:
    """The difference from a revision to a snapshot."""

    changed: list[Block]
    """The present blocks that are new, or whose own text differs."""
    removed: list[Block]
    """The blocks of the revision that are gone."""


def changes_since(snapshot: Snapshot, revision: str) -> Changes:
    """Compare block by block. Blank lines and line ends make no difference."""
    changes = Changes([], [])
    for path, old_text in old_texts(snapshot, revision):
        old_blocks = parse(path, old_text).blocks if old_text else []
        blocks = snapshot.blocks_in(path)
        old, new = own_lines(old_blocks, old_text), own_lines(blocks, snapshot.file_text(path))
        differing = [block for block in blocks if new[block.id] != old[block.id]]
        # An edit shifts every later chunk, so only those with a new line count, or else the first.
        old_lines = set(split_lines(old_text))
        edited = [each for each in differing if each.kind is not Kind.CHUNK or not old_lines.issuperset(new[each.id])]
        changes.changed.extend(edited or differing[:1])
        present = {block.id for block in blocks}
        changes.removed.extend(
            block for block in old_blocks if block.id not in present and block.kind is not Kind.CHUNK
        )
    return changes


def unread_since(snapshot: Snapshot, revision: str) -> list[str]:
    """The files that differ from a revision and whose text is left out, so that no block shows it."""
    git, scope = Git(snapshot.store.location), snapshot.store.scope
    known = {file.path: file.omission for file in snapshot.index.files()}
    new = (path for path in git.untracked() if known.get(path) not in (Omission.SECRET, Omission.ENVIRONMENT))
    differing = git.changed_since(revision).union(new)
    unread = {path for path in differing if known.get(path) or known.get(path + "/") or scope.omits(path)}
    return sorted(unread.union(path for path, text in old_texts(snapshot, revision) if not text and path not in known))


def old_texts(snapshot: Snapshot, revision: str) -> Iterator[tuple[str, str]]:
    """Each path in today's scope that differs from a revision, with its text there, which is empty if it had none."""
    git, scope = Git(snapshot.store.location), snapshot.store.scope
    then, now = git.tree(revision), {file.path: file for file in snapshot.index.files()}
    paths = [path for path, file in now.items() if file.version and file.git_blob != then.get(path)]
    paths += (path for path in then.keys() - now.keys() if not scope.omits(path))
    contents = git.contents_at(revision, (path for path in paths if path in then), scope.max_file_bytes)
    for path in sorted(paths):
        if isinstance(content := contents.get(path, b""), Omission):
            yield path, ""
        elif not (path in now and path in then and version_of(content) == now[path].version):
            text = text_of(content) if len(content) <= scope.max_file_bytes else ""
            yield path, "" if sniff(path, text) else text


def own_lines(blocks: Sequence[Block], text: str) -> defaultdict[str, list[str]]:
    """By id, the lines that lie in each block and in none inside it, less the blank ones."""
    own: defaultdict[str, list[str]] = defaultdict(list)
    for position, begin, stop in pieces(blocks) if blocks else ():
        own[blocks[position].id] += filter(str.strip, split_lines(text[begin:stop]))
    return own
