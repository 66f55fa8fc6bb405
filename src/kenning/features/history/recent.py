"""The files that the latest commits changed, under today's names. Git is asked once about each commit."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kenning.graph.snapshot import Snapshot
from kenning.model.ids import file_id
from kenning.worktree.git import Git, RepositoryAt

MAX_COMMITS = 2000
"""How far back history counts as evidence. Merges are not counted."""
SWEEP = 40
"""A commit of more files is a sweep, such as a reformatting or an upgrade, and says little of any one of them."""

_COMPARE = ("diff-tree", "--stdin", "--always", "-r", "-z", "--relative", "--ignore-submodules", "-l200")
_ALIKE, _IDENTICAL = "-M50%", "-M100%"
"""How a rename is found. Only the second reads no blob."""
_ENTRY = r":\d+ \d+ (\w+) (\w+) (?:R\d+\0([^\0]+)|(\w))\0([^\0]+)\0"
_RENAME = r" ()()R\d+\0([^\0]+)\0()([^\0]+)\0"
"""All that is read of a sweep. It has the groups of `_ENTRY`, with no blobs."""


class Touch(NamedTuple):
    """What a commit did to a file."""

    old_blob: str
    new_blob: str
    is_new: bool


class RecentCommit(NamedTuple):
    """A commit, with the files that it edited or added and that are still there. A sweep has none."""

    id: str
    age: int
    """How many commits of its repository are newer."""
    size: int
    """How many files it changed in all."""
    files: dict[str, Touch]


@dataclass(frozen=True)
class RecentHistory:
    """The latest commits, newest first."""

    commits: tuple[RecentCommit, ...] = ()
    gaps: tuple[str, ...] = ()
    """What this clone lacks of them."""


def recent_history(snapshot: Snapshot, revision: str | None) -> RecentHistory:
    """The commits behind a revision, with each file under its name there, and within today's scope."""
    histories = [_history_of(snapshot, each) for each in snapshot.git.repositories(revision)] if revision else []
    commits = sorted((commit for each in histories for commit in each.commits), key=lambda commit: commit.age)
    return RecentHistory(tuple(commits), tuple(gap for each in histories for gap in each.gaps))


def _history_of(snapshot: Snapshot, repository: RepositoryAt) -> RecentHistory:
    ids = _listed(repository).decode().split()
    changes, gaps = _changes(snapshot, repository.git, ids)
    if len(ids) < MAX_COMMITS and repository.git.shallow_commits:
        gaps.append(f"this clone is shallow, with {len(ids)} commits to go by; `git fetch --unshallow` gets the rest")
    where = f"in {repository.folder}, " if repository.folder else ""
    commits = _under_last_names(snapshot, repository.folder, ids, changes)
    return RecentHistory(tuple(commits), tuple(where + gap for gap in gaps))


def recent_subjects(git: Git, revision: str) -> dict[str, str]:
    """The subject of each commit of `recent_history`, by its id."""
    options = ("--encoding=UTF-8", "--format=%x00%H%x00%s")
    output = b"".join(_listed(each, *options) for each in git.repositories(revision))
    return dict(re.findall(r"\0(\w+)\0(.*)", output.decode(errors="replace")))


def _listed(repository: RepositoryAt, *options: str) -> bytes:
    """A first commit adds every file, which says nothing, and so does the oldest of a shallow clone."""
    only = ("--min-parents=1", "--max-parents=1", f"--max-count={MAX_COMMITS}")
    return repository.git.run("rev-list", *only, *options, repository.commit, "--")


def _changes(snapshot: Snapshot, git: Git, ids: Sequence[str]) -> tuple[dict[str, bytes], list[str]]:
    """Git's own account of each commit, and what is missing from those."""
    gaps = list[str]()
    found = {} if git.is_partial else _remembered(snapshot, git, ids, _ALIKE)
    if rest := [each for each in ids if each not in found]:
        gaps.append("this clone lacks old versions of files, so a file is followed only across a rename with no edit")
        found |= _remembered(snapshot, git, rest, _IDENTICAL)
    if len(found) < len(ids):
        gaps = [f"this clone lacks the folders of old commits, so {len(found)} of {len(ids)} commits were read"]
    return found, gaps


def _remembered(snapshot: Snapshot, git: Git, ids: Sequence[str], renames: str) -> dict[str, bytes]:
    """The accounts of some commits, up to the first for which this clone lacks an object."""
    cache = snapshot.commit_cache()
    known = cache.get(each + renames for each in ids)
    if unknown := [each for each in ids if each + renames not in known]:
        asked = {each + renames: account for each, account in _ask(git, unknown, renames)}
        cache.add(asked)
        known |= asked
    found = {}
    for each in ids:
        if each + renames not in known:
            break
        found[each] = known[each + renames]
    return found


def _ask(git: Git, ids: Sequence[str], renames: str) -> list[tuple[str, bytes]]:
    with git.started(*_COMPARE, renames) as process:
        output = process.communicate("".join(each + "\n" for each in ids).encode())[0]
    found = re.finditer(rb"(\w+)\0((?:%s)*)" % _ENTRY.encode(), output)
    accounts = [(each[1].decode(), each[2]) for each in found]
    return accounts[:-1] if process.returncode else accounts  # Git may have died in the middle of the last.


def _under_last_names(
    snapshot: Snapshot, folder: str, ids: Sequence[str], changes: dict[str, bytes]
) -> Iterator[RecentCommit]:
    entries, renames = re.compile(_ENTRY).findall, re.compile(_RENAME).findall
    became: dict[str, str | None] = {}
    """For each name, the last name of the file that has it at this point of the walk, unless that file is gone."""
    for age, commit in enumerate(each for each in ids if each in changes):
        account, files, former = os.fsdecode(changes[commit]), {}, {}
        size = account.count("\0:") + 1 if account else 0
        listed = entries(account) if size <= SWEEP else renames(account)
        for old_blob, new_blob, old_name, status, name in listed:
            if name not in became:
                became[name] = folder + file_id(name)
            path = became[name]
            if path and status != "D" and old_blob != new_blob:
                files[path] = Touch(old_blob, new_blob, status == "A")
            if old_name:
                former[old_name] = None if snapshot.scope.omits(folder + file_id(old_name)) else path
        became |= former
        yield RecentCommit(commit, age, size, files)
