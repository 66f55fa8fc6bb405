"""A change: the blocks that differ between two states. Blank lines and line ends make no difference."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.ids import version_of
from kenning.model.scope import Omission
from kenning.parse.file import ParsedFile
from kenning.parse.specs import TEXT, spec_of
from kenning.text.lines import split_lines
from kenning.worktree.git import RevisionPath
from kenning.worktree.git_revisions import fork_point


@dataclass(frozen=True)
class FileChange:
    """Two versions of one file."""

    old: ParsedFile
    new: ParsedFile

    @property
    def path(self) -> str:
        """The file's path."""
        return self.new.path

    def differs(self, block_id: str) -> bool:
        """Whether the lines that are a block's own differ. One that is absent has none."""
        return self.old.own_lines.get(block_id, []) != self.new.own_lines.get(block_id, [])

    @cached_property
    def changed(self) -> list[Block]:
        """The present blocks that are new, or whose own text differs."""
        differing = [block for block in self.new.blocks if self.differs(block.id)]
        # An edit shifts every later chunk, so only those with a new line count, or else the first.
        old_lines = set(split_lines(self.old.text))
        chunks = (block for block in differing if block.kind is Kind.CHUNK)
        shifted = {block for block in chunks if old_lines.issuperset(self.new.own_lines[block.id])}
        return [block for block in differing if block not in shifted] or differing[:1]

    @cached_property
    def removed(self) -> list[Block]:
        """The old blocks that are gone. A file whose text was left out has none."""
        gone = (block for block in self.old.blocks if block.id not in self.new.by_id)
        return [block for block in gone if block.kind is not Kind.CHUNK] if self.old.text else []

    @property
    def is_beyond_blocks(self) -> bool:
        """Whether no block accounts for it, as for a change of order, mode or encoding."""
        old, new = ([each.id for each in file.blocks if not self.differs(each.id)] for file in (self.old, self.new))
        return old != new or (len(old), len(new)) == (len(self.old.blocks), len(self.new.blocks))


@dataclass(frozen=True)
class Change:
    """The files that differ between two states, by path."""

    files: tuple[FileChange, ...] = ()
    base: str | None = None
    """The git commit that it starts from, if it starts from one."""

    @classmethod
    def since(cls, snapshot: Snapshot, revision: str) -> "Change":
        """From where `HEAD` left a git revision to a snapshot, within today's scope.

        Every command that takes a `REV` for a change gets it here, so none blames a branch for its trunk's commits.
        """
        base = fork_point(snapshot.git, revision)
        then, scope = snapshot.git.tree(base), snapshot.scope
        now = {file.path: file for file in snapshot.files()}
        paths = [path for path, file in now.items() if file.version and file.git_blob != then.get(path)]
        paths = [path for path in paths if path in then or snapshot.git.is_versioned(path)]
        paths += (path for path in then.keys() - now.keys() if not scope.omits(path))
        # A deleted file that has no parser takes no named block with it, so a clone may lack its content.
        optional = {path for path in paths if path not in now and spec_of(path) is TEXT}
        contents = snapshot.git.contents_at(base, (then.keys() & paths) - optional, scope.max_file_bytes)
        held = snapshot.git.contents((RevisionPath(base, path) for path in optional), scope.max_file_bytes)
        contents |= {path: held.get(RevisionPath(base, path), Omission.UNREADABLE) for path in optional}
        files = []
        for path in sorted(paths):
            content = contents.get(path)
            # Git knows a content by another hash under a filter, and in a SHA-256 repository.
            if isinstance(content, bytes) and path in now and version_of(content) == now[path].version:
                continue
            old = (
                ParsedFile(path)
                if content is None
                else ParsedFile.admitted(path, content, scope.max_file_bytes, scope.language(path))
            )
            files.append(FileChange(old, snapshot.parsed_file(path)))
        return cls(tuple(files), base)

    @classmethod
    def between(cls, old: Snapshot, new: Snapshot, paths: Iterable[str]) -> "Change":
        """From one snapshot to another, in some files that are known to differ."""
        return cls(tuple(FileChange(old.parsed_file(path), new.parsed_file(path)) for path in sorted(paths)))

    @property
    def changed(self) -> list[Block]:
        """The present blocks that are new, or whose own text differs."""
        return [block for file in self.files for block in file.changed]

    @property
    def removed(self) -> list[Block]:
        """The old blocks that are gone."""
        return [block for file in self.files for block in file.removed]

    @property
    def affected(self) -> list[Block]:
        """`changed`, and each file that has changed in a way that no block accounts for."""
        return [*self.changed, *(each for file in self.files if file.is_beyond_blocks for each in file.new.blocks[:1])]


def unread_since(snapshot: Snapshot, revision: str, change: Change) -> list[str]:
    """The files that differ from a revision and whose text is left out, so that no block of the change shows it."""
    known = {file.path: file.omission for file in snapshot.files()}
    new = (path for path in snapshot.git.untracked() if known.get(path) not in (Omission.SECRET, Omission.ENVIRONMENT))
    differing = snapshot.git.changed_since(change.base or revision).union(new)
    unread = {path for path in differing if known.get(path) or known.get(path + "/") or snapshot.scope.omits(path)}
    return sorted(unread.union(file.path for file in change.files if file.old.omission and not file.new.blocks))
