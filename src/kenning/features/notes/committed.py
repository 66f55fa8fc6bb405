"""What git has of the knowledge. A note that the last commit lacks has had no chance of a review."""

from collections.abc import Sequence
from functools import cached_property

from kenning.graph.snapshot import Snapshot
from kenning.parse.knowledge import Place
from kenning.text.decoding import text_of
from kenning.text.lines import differ
from kenning.worktree.git import RevisionPath

_SAMPLED = 20
"""Enough files to notice a rule by, and few enough for a command line."""


def ignored(snapshot: Snapshot, paths: Sequence[str]) -> list[str]:
    """Those of the first of some files that git ignores."""
    return snapshot.git.ignored_among(paths[:_SAMPLED]) if paths and snapshot.git.is_usable else []


class LastCommit:
    """Asks git, and only when it must."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def differs(self, path: str) -> bool:
        """Whether a file is new or edited. Outside git there is nothing to differ from."""
        git = self._snapshot.git
        if not self._snapshot.location.git_dir and not (git.is_usable and git.is_versioned(path)):
            return False
        blobs = self._entities if path.startswith(Place.NOTE.folder) else self._tree(path)
        file = self._snapshot.file(path)
        if not file or path not in blobs:
            return True
        if blobs[path] == file.git_blob:
            return False
        place = RevisionPath(self._commit or "", path)
        if not isinstance(content := git.contents([place]).get(place), bytes):
            return True
        return differ(text_of(content), self._snapshot.file_text(path))

    @cached_property
    def _commit(self) -> str | None:
        return self._snapshot.commit()

    @cached_property
    def _entities(self) -> dict[str, str]:
        return self._tree(Place.NOTE.folder)

    def _tree(self, path: str) -> dict[str, str]:
        return self._snapshot.git.tree(self._commit, path) if self._commit else {}
