"""What git has of the knowledge. A note that the last commit lacks has had no chance of a review."""

import os
from collections.abc import Sequence
from functools import cached_property

from kenning.graph.snapshot import Snapshot
from kenning.model.ids import file_id, name_of
from kenning.parse.decoding import text_of
from kenning.parse.knowledge import Place
from kenning.parse.lines import split_lines
from kenning.sync.git import Git
from kenning.sync.git import Place as GitPlace

_SAMPLED = 20
"""Enough files to notice a rule by, and few enough for a command line."""


def ignored(snapshot: Snapshot, paths: Sequence[str]) -> list[str]:
    """Those of the first of some files that git ignores."""
    location = snapshot.store.location
    if not paths or not location.git_dir or not (git := Git(location)).is_installed:
        return []
    words = "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *map(name_of, paths[:_SAMPLED])
    return [file_id(name) for name in os.fsdecode(git.run(*words)).split("\0") if name]


class Committed:
    """Asks git, and only when it must."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def differs(self, path: str) -> bool:
        """Whether a file is new or edited. Outside git there is nothing to differ from."""
        if not self._snapshot.store.location.git_dir:
            return False
        blobs = self._entities if path.startswith(Place.NOTE.folder) else self._tree(path)
        file = self._snapshot.index.file(path)
        if not file or path not in blobs:
            return True
        if blobs[path] == file.git_blob:
            return False
        place = GitPlace(self._commit or "", path)
        if not isinstance(content := self._git.contents([place]).get(place), bytes):
            return True
        # A checkout may have changed its line ends.
        return split_lines(text_of(content)) != split_lines(self._snapshot.file_text(path))

    @cached_property
    def _git(self) -> Git:
        return Git(self._snapshot.store.location)

    @cached_property
    def _commit(self) -> str | None:
        return self._snapshot.commit()

    @cached_property
    def _entities(self) -> dict[str, str]:
        return self._tree(Place.NOTE.folder)

    def _tree(self, path: str) -> dict[str, str]:
        return self._git.tree(self._commit, path) if self._commit else {}
