"""A work tree at one moment, as a commit and what differs from it. Taking one needs no index."""

import os
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from kenning.model.ids import version_of
from kenning.worktree.files import name_on_disk
from kenning.worktree.git import Git
from kenning.worktree.location import Location
from kenning.worktree.policy import ScopePolicy
from kenning.worktree.reading import read_file
from kenning.worktree.scan import scan

_KEPT_BYTES = 8_000_000
_OWN_COMMITS = ("commit:", "commit (amend):")


class Baseline(NamedTuple):
    """It is plain JSON, with each byte of a text as one character."""

    commit: str | None
    versions: dict[str, str]
    """For each file in scope that differs from the commit, its version, or else why it has none."""
    texts: dict[str, str | None]
    """Those of them that fit, with `None` for a file that is gone."""

    def differing(self, other: "Baseline") -> set[str]:
        """The files that are not the same in another."""
        return {path for path, _ in self.versions.items() ^ other.versions.items()}

    def contents(self) -> dict[str, bytes | None]:
        """The texts, as bytes."""
        return {path: None if text is None else text.encode("latin-1") for path, text in self.texts.items()}


def baseline_of(location: Location, earlier: Baseline | None = None, leaving_out: Collection[str] = ()) -> Baseline:
    """The work tree now. What has been committed here since an `earlier` baseline still counts as a difference."""
    found = scan(location, ())
    git = found.git(location)
    if not git.is_usable:
        return Baseline(None, {}, {})
    commit = git.commit("HEAD")
    if commit and earlier and commit != earlier.commit:
        commit = _without_own_commits(git, commit, earlier.commit)
    paths = ((git.changed_since(commit) if commit else git.tracked()) | git.untracked()).difference(leaving_out)
    baseline, room = Baseline(commit, {}, {}), _KEPT_BYTES
    if not paths:
        return baseline
    scope = ScopePolicy(location, found).scope()
    for path in sorted(each for each in paths if not scope.omits(each)):
        name = name_on_disk(location.root, path)
        content, _ = read_file(location.root, name, scope.max_file_bytes)
        baseline.versions[path] = version_of(content) if isinstance(content, bytes) else content.value
        if isinstance(content, bytes) and len(content) <= room:
            baseline.texts[path], room = content.decode("latin-1"), room - len(content)
        elif not os.path.lexists(os.path.join(location.root, name)):
            baseline.texts[path] = None
    return baseline


def _without_own_commits(git: Git, head: str, start: str | None) -> str:
    starts = {each.folder: each.commit for each in git.repositories(start)} if start else {}
    return git.revision_of(
        [
            each._replace(commit=_before_own_commits(each.git, each.commit, starts.get(each.folder)))
            for each in git.repositories(head)
        ]
    )


def _before_own_commits(git: Git, head: str, start: str | None) -> str:
    """Go back over the commits that were made here, as far as `start`. A pull or a switch of branch ends them."""
    logged = git.run("log", "--walk-reflogs", "--max-count=1000", "--format=%H %gs", "HEAD", "--")
    moves = [line.split(" ", 1) for line in logged.decode(errors="replace").split("\n") if line]
    if not moves:  # The repository keeps no reflog.
        return start if start and git.commit(start) else head
    for (commit, action), (previous, _) in pairwise(moves):
        if commit == start or (commit != previous and not action.startswith(_OWN_COMMITS)):
            return commit
    return moves[-1][0]
