"""What the hook remembers of one conversation in one workspace. It is kept in the user's private cache."""

import json
import os
import shutil
import time
from contextlib import suppress
from functools import cached_property

from kenning.model.ids import version_of
from kenning.worktree.baseline import Baseline
from kenning.worktree.files import write_whole
from kenning.worktree.location import Location, private_cache
from kenning.worktree.privacy import OWNER_ONLY

_KEPT_SECONDS = 7 * 24 * 3600


class Conversation:
    """Each fact is a file, so that of several hooks that run at once, only one is the first.

    Without a name, or a folder to write in, nothing is remembered.
    """

    def __init__(self, location: Location, name: str) -> None:
        self.location, self._name = location, name

    def is_news(self, *fact: object) -> bool:
        """Whether this is the first time that it is asked about a fact."""
        if self._folder:
            try:
                os.close(os.open(self._file(fact), os.O_CREAT | os.O_EXCL, OWNER_ONLY))
            except FileExistsError:
                return False
        return True

    def drop(self, *fact: object) -> bool:
        """Make a fact news again, and say whether it was known."""
        with suppress(FileNotFoundError):
            if self._folder:
                os.unlink(self._file(fact))
                return True
        return False

    @property
    def baseline(self) -> Baseline | None:
        """The work tree as the agent found it."""
        kept = self._read("baseline")
        return Baseline(**kept) if isinstance(kept, dict) else None

    @baseline.setter
    def baseline(self, baseline: Baseline) -> None:
        self._write("baseline", baseline._asdict())

    @property
    def elsewhere(self) -> list[str]:
        """The roots of the other workspaces in which the agent has edited."""
        kept = self._read("elsewhere")
        return kept if isinstance(kept, list) else []

    def add_elsewhere(self, root: str) -> None:
        """Remember one more."""
        if root not in (self.location.root, *self.elsewhere):
            self._write("elsewhere", [*self.elsewhere, root])

    @cached_property
    def _folder(self) -> str | None:
        if not self._name or not (cache := private_cache(self.location)):
            return None
        folder = os.path.join(cache.store, "conversations", version_of(ascii(self._name).encode()))
        if not os.path.isdir(folder):
            os.makedirs(folder, 0o700, exist_ok=True)
            _clear_old(os.path.dirname(folder))
        return folder

    def _file(self, fact: object) -> str:
        return os.path.join(self._folder or "", version_of(ascii(fact).encode()))

    def _read(self, name: str) -> object:
        if self._folder:
            with suppress(FileNotFoundError, ValueError), open(self._file(name), "rb") as file:
                return json.load(file)
        return None

    def _write(self, name: str, value: object) -> None:
        if self._folder:
            write_whole(self._file(name), json.dumps(value).encode(), OWNER_ONLY)


def _clear_old(conversations: str) -> None:
    for entry in os.scandir(conversations):
        with suppress(OSError):
            if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(entry.path)
