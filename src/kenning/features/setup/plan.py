"""The edits that `init` makes. All are worked out before any is written, so one bad file leaves every file alone."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from typing import Literal, TypeVar

from kenning.features.setup.clients import PROGRAM
from kenning.model.errors import BadWorkspace, Refused
from kenning.model.scope import MAX_FILE_BYTES, Omission
from kenning.text.conflicts import conflict_line
from kenning.text.decoding import Decoded, decode
from kenning.worktree.files import resolved, write_whole
from kenning.worktree.reading import read_file

T = TypeVar("T")

_LINKABLE = (".md", ".json", ".jsonc", ".toml", ".js")
"""What a link may lead to, as `CLAUDE.md` often leads to `AGENTS.md`. Any other target is not meant for this text."""


@dataclass(frozen=True)
class FileEdit:
    """What happens to one file. The `diff` has no lines but those that change, since the others may hold keys."""

    path: str
    action: Literal["created", "updated", "removed"]
    diff: str


class PendingEdits:
    """Some files of one workspace, with their texts as edited so far."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._found: dict[str, Decoded | None] = {}
        self._texts: dict[str, str] = {}

    def real(self, path: str) -> str:
        """Where a path leads, which must be in the workspace."""
        real = os.path.relpath(os.path.realpath(os.path.join(self._root, path)), self._root).replace(os.sep, "/")
        if real.startswith("../") or not real.endswith(_LINKABLE):
            raise Refused(f"{path} is a link to {real}, which `kenning init` will not write; edit that by hand")
        return real

    def exists(self, path: str) -> bool:
        """Whether anything had this path before the edits."""
        return os.path.lexists(os.path.join(self._root, path))

    def ask(self, path: str, question: Callable[[str], T]) -> T:
        """Call a function with a file's text, which is empty if there is no such file."""
        text = self._text(path)
        try:
            if line := conflict_line(text):
                raise ValueError(f"it has a merge conflict at line {line}")
            return question(text)
        except (ValueError, RecursionError) as error:
            raise BadWorkspace(f"cannot edit {path}, so nothing was changed: {error}; mend it and retry") from error

    def edit(self, path: str, change: Callable[[str], str]) -> None:
        """Change a file's text. A file that is left with none is removed."""
        self._texts[self.real(path)] = self.ask(path, change)

    def revise(self, path: str, change: Callable[[str], str]) -> None:
        """As `edit`, but a file that `init` cannot have written is passed over, whatever is wrong with it."""
        with suppress(Refused):
            if PROGRAM in self._text(path):
                self.edit(path, change)

    def edits(self) -> tuple[FileEdit, ...]:
        """How the files would change."""
        olds = {path: found.text if found else "" for path, found in self._found.items()}
        return tuple(
            FileEdit(path, self._action(path), _diff(olds[path], text))
            for path, text in self._texts.items()
            if text != olds[path]
        )

    def write(self) -> None:
        """Make the changes, each file in its own encoding."""
        for edit in self.edits():
            file = resolved(self._root, edit.path)
            try:
                if edit.action == "removed":
                    self._remove(file)
                else:
                    write_whole(file, (self._found[edit.path] or Decoded("")).encode(self._texts[edit.path]))
            except OSError as error:
                raise BadWorkspace(f"cannot write {edit.path}: {error.strerror}; mend that and retry") from error

    def _text(self, path: str) -> str:
        if (real := self.real(path)) not in self._texts:
            self._found[real] = found = self._read(real)
            self._texts[real] = found.text if found else ""
        return self._texts[real]

    def _action(self, path: str) -> Literal["created", "updated", "removed"]:
        if self._found[path] is None:
            return "created"
        return "updated" if self._texts[path].strip() else "removed"

    def _read(self, path: str) -> Decoded | None:
        if not os.path.lexists(resolved(self._root, path)):
            return None
        content, _ = read_file(self._root, path, MAX_FILE_BYTES)
        if isinstance(content, Omission) or (decoded := decode(content)) is None:
            reason = content if isinstance(content, Omission) else Omission.BINARY
            raise BadWorkspace(f"cannot edit {path}, so nothing was changed: it is {reason}")
        return decoded

    def _remove(self, file: str) -> None:
        os.unlink(file)
        with suppress(OSError):  # It holds other files.
            while (file := os.path.dirname(file)) != self._root:
                os.rmdir(file)


def _diff(old: str, new: str) -> str:
    return "\n".join(list(unified_diff(old.splitlines(), new.splitlines(), n=0, lineterm=""))[2:])
