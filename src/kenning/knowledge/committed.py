"""Whether a note is as the last commit has it. One that is not has had no chance of a review."""

from functools import cached_property

from kenning.graph.snapshot import Snapshot
from kenning.parse.decoding import text_of
from kenning.parse.knowledge import Place
from kenning.parse.lines import split_lines
from kenning.sync.git import Git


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
        content = b"".join(self._git.blobs([blobs[path]]).values())  # A checkout may have changed its line ends.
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
