"""Reads commits' messages. A partial clone may lack what that takes, and then there are none."""

from itertools import zip_longest
from typing import NamedTuple

from kenning.model.errors import BadWorkspace
from kenning.model.ids import file_id, spellings
from kenning.worktree.git import Git, RepositoryAt

_SHORT_HASH = 10


class Logged(NamedTuple):
    """A commit with its message."""

    id: str
    subject: str
    body: str
    paths: tuple[str, ...]
    """The files that it changed, if they were asked for."""

    @property
    def label(self) -> str:
        """Its short hash and its subject."""
        return f"{self.id[:_SHORT_HASH]} {self.subject}"


def commits_changing(git: Git, head: str, path: str, limit: int) -> list[Logged]:
    """The latest commits behind `head` that changed a path, newest first."""
    own = git.repository_of(path, head)
    return _log(own, f"--max-count={limit}", "--", *spellings(path.removeprefix(own.folder))) if own else []


def latest_commits(git: Git, head: str, limit: int) -> list[Logged]:
    """The latest commits behind `head` that are no merges, newest first, with their files. Repositories take turns."""
    words = (f"--max-count={limit}", "--no-merges", "--name-only", "--no-renames", "--relative", "--")
    turns = zip_longest(*(_log(each, *words) for each in git.repositories(head)))
    return [commit for turn in turns for commit in turn if commit][:limit]


def _log(repository: RepositoryAt, *words: str) -> list[Logged]:
    options = ("-z", "--encoding=UTF-8", "--no-show-signature", "--no-follow", "--format=%x00%x00%H%x00%s%x00.%b")
    try:
        output = repository.git.run("log", *options, repository.commit, *words)
    except BadWorkspace:
        return []
    found = []
    for entry in filter(None, output.decode(errors="replace").split("\0\0\0")):
        commit, subject, body, *names = entry.lstrip("\0").split("\0")
        paths = (repository.folder + file_id(name.lstrip("\n")) for name in names if name)
        found.append(Logged(commit, subject, body[1:], tuple(paths)))
    return found
