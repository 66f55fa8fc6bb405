"""Reads commits' messages. A partial clone may lack what that takes, and then there are none."""

from typing import NamedTuple

from kenning.model.errors import BadWorkspace
from kenning.model.ids import file_id, spellings
from kenning.worktree.git import Git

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
    return _log(git, f"--max-count={limit}", head, "--", *spellings(path))


def latest_commits(git: Git, head: str, limit: int) -> list[Logged]:
    """The latest commits behind `head` that are no merges, newest first, with their files."""
    return _log(git, f"--max-count={limit}", "--no-merges", "--name-only", "--no-renames", "--relative", head, "--")


def _log(git: Git, *words: str) -> list[Logged]:
    options = ("-z", "--encoding=UTF-8", "--no-show-signature", "--no-follow", "--format=%x00%x00%H%x00%s%x00.%b")
    try:
        output = git.run("log", *options, *words)
    except BadWorkspace:
        return []
    found = []
    for entry in filter(None, output.decode(errors="replace").split("\0\0\0")):
        commit, subject, body, *names = entry.lstrip("\0").split("\0")
        found.append(Logged(commit, subject, body[1:], tuple(file_id(name.lstrip("\n")) for name in names if name)))
    return found
