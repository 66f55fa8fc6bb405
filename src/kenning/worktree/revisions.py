"""Says which commit a revision means in each of a workspace's repositories.

A submodule is at the commit that the repository around it records. Any other repository reads the revision for itself.
One that does not know it is at its `HEAD`, or, for a commit of the repository around it, as it was at that time.
"""

import re
import warnings
from collections.abc import Iterable, Mapping
from functools import cache

from kenning.model.errors import KenningWarning
from kenning.model.ids import folders, version_of
from kenning.worktree.git import STAGED, Git, RepositoryAt

_HASH = r"[0-9a-f]{7,64}[\^~\d]*"
_JOINT = r"(?:[0-9a-f]{7,64}(?:@[0-9a-f]{8})?\+)*[0-9a-f]{7,64}@[0-9a-f]{8}"
"""A revision of several repositories: their commits, each but the workspace's own with a hash of its folder."""


def joint(repositories: Iterable[RepositoryAt]) -> str:
    """The revision that means these commits, and no other repository but their submodules."""
    return "+".join(f"{each.commit}@{_key(each.folder)}" if each.folder else each.commit for each in repositories)


class Revisions:
    """Git is asked about a repository only when that one's commit is needed."""

    def __init__(self, members: Mapping[str, Git]) -> None:
        self._members = members
        self.at = cache(self._at)
        self.pin = cache(self._pin)
        self._pins = cache(self._ask_pins)
        self._commit = cache(lambda folder, revision: members[folder].commit(revision))

    def resolved(self, revision: str) -> str | None:
        """A revision in a form that later commits do not change, if any repository knows it."""
        if re.fullmatch(_JOINT, revision):
            return revision if any(self.at(folder, revision) for folder in self._members) else None
        known = next(filter(None, (self._commit(folder, revision) for folder in self._members)), None)
        if not known or re.fullmatch(_HASH, revision):
            return known
        found = (self.at(folder, revision) for folder in self._members)
        return joint(each for each in found if each and not each.is_pinned)

    def around(self, path: str) -> list[str]:
        """The repositories that hold a file or a folder, innermost first."""
        return [folder for folder in (*folders(path), "") if folder in self._members and folder != path]

    def _at(self, folder: str, revision: str) -> RepositoryAt | None:
        git, pin = self._members[folder], self.pin(folder, revision)
        if own := self._own(folder, revision, pin):
            return RepositoryAt(folder, git, own)
        if pin and self._commit(folder, pin):
            return RepositoryAt(folder, git, pin, is_pinned=True)
        if pin:
            lacking = f"{folder} lacks the commit {pin[:12]}, so its files count as absent then"
            warnings.warn(f"{lacking}; `git fetch` in that folder gets it", KenningWarning, 2)
        elif not re.fullmatch(_JOINT, revision) and not self._is_submodule(folder):
            assumed = self._assumed(folder, revision)
            return RepositoryAt(folder, git, assumed) if assumed else None
        return None

    def _own(self, folder: str, revision: str, pin: str | None) -> str | None:
        """What a revision says of a repository itself."""
        if revision == STAGED:  # A submodule whose own commit is not staged would be committed as it is recorded.
            return STAGED if pin in (None, self._commit(folder, "HEAD")) else None
        if re.fullmatch(_JOINT, revision):
            stated = {key: commit for commit, _, key in (each.partition("@") for each in revision.split("+"))}
            commit = stated.get(_key(folder) if folder else "")
            return commit and self._commit(folder, commit)
        is_decided = any(self._commit(outer, revision) for outer in self.around(folder))
        return None if is_decided and (pin or self._is_submodule(folder)) else self._commit(folder, revision)

    def _assumed(self, folder: str, revision: str) -> str | None:
        head, is_hash = self._commit(folder, "HEAD"), re.fullmatch(_HASH, revision)
        knowing = (outer for outer in self.around(folder) if self._commit(outer, revision))
        outer = next(knowing, None) if head and is_hash else None
        if outer is None:
            return head
        time = self._members[outer].run("rev-list", "--max-count=1", "--timestamp", revision, "--").split()[0].decode()
        then = self._members[folder].run(
            "rev-list", "--max-count=1", "--first-parent", f"--min-age={time}", "HEAD", "--"
        )
        return then.decode().strip()

    def _pin(self, folder: str, revision: str) -> str | None:
        """The commit that the repository around another records for it."""
        around = self.around(folder)
        outer = self.at(around[0], revision) if around else None
        return self._pins(outer.folder, outer.commit).get(folder.removeprefix(outer.folder)) if outer else None

    def _is_submodule(self, folder: str) -> bool:
        return any(folder.removeprefix(outer) in self._pins(outer, STAGED) for outer in self.around(folder)[:1])

    def _ask_pins(self, outer: str, commit: str) -> dict[str, str]:
        inner = (folder.removeprefix(outer) for folder in self._members if self.around(folder)[:1] == [outer])
        return self._members[outer].pins(commit, inner)


def _key(folder: str) -> str:
    return version_of(folder.encode())[:8]
