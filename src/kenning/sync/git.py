"""Git's plumbing, run so that no user's setting changes an answer and no command of the repository's runs."""

import hashlib
import os
import subprocess
from collections.abc import Iterable

from kenning.model.errors import BadRequest, BadWorkspace
from kenning.model.ids import path_id
from kenning.sync.location import Location

_SETTINGS = (f"core.excludesFile={os.devnull}", "core.fsmonitor=false", "core.untrackedCache=false")
_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "LC_ALL": "C",
}


def blob_id(content: bytes) -> str:
    """The name that git gives a content."""
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


class Git:
    """One work tree's repository."""

    def __init__(self, location: Location) -> None:
        if location.git_dir is None:
            raise BadRequest(f"{location.root} is not in a git work tree, so it has no revisions")
        self._root = location.root
        settings = (word for setting in _SETTINGS for word in ("-c", setting))
        self._command = ["git", f"--git-dir={location.git_dir}", f"--work-tree={location.root}", *settings]

    def start(self, *words: str) -> "subprocess.Popen[bytes]":
        """Start a command, so that other work can go on until `finish`."""
        # A hook that runs Kenning sets GIT_DIR and GIT_INDEX_FILE, which would point git elsewhere.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                [*self._command, *words],
                cwd=self._root,
                env=environment | _ENVIRONMENT,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
            )
        except OSError as error:
            raise BadWorkspace(f"cannot run git in {self._root}: {error.strerror}; is git installed?") from error

    def finish(self, process: "subprocess.Popen[bytes]", given: bytes = b"") -> bytes:
        """The output of a started command."""
        output, complaint = process.communicate(given)
        if process.returncode:
            raise BadWorkspace(f"git cannot read {self._root}: {complaint.decode(errors='replace').strip()}")
        return output

    def run(self, *words: str, given: bytes = b"") -> bytes:
        """The output of a command."""
        return self.finish(self.start(*words), given)

    def commit(self, revision: str) -> str | None:
        """The commit that a revision names, if it names one."""
        if not revision.isprintable():
            return None
        process = self.start("rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}")
        output = process.communicate()[0].decode().strip()
        return output if not process.returncode and output.isalnum() else None

    def tree(self, revision: str, *paths: str) -> dict[str, str]:
        """The blob of each regular file in a revision, or of those among `paths`."""
        if (commit := self.commit(revision)) is None:
            raise BadRequest(f"{revision!r} is not a commit of this repository; `git log` lists them")
        entries = (
            entry.partition("\t") for entry in os.fsdecode(self.run("ls-tree", "-rz", commit, "--", *paths)).split("\0")
        )
        return {path_id(path): about.split()[2] for about, _, path in entries if about.startswith("100")}

    def commits_touching(self, path: str, limit: int) -> list[str]:
        """The latest commits that changed a path, newest first."""
        if self.commit("HEAD") is None:
            return []
        return self.run("rev-list", f"--max-count={limit}", "HEAD", "--", path).decode().split()

    def blobs(self, wanted: Iterable[str]) -> dict[str, bytes]:
        """The content of each blob that this clone has. A blob is named by its hash, or as `revision:path`."""
        names = sorted(name for name in set(wanted) if name.isprintable())
        output = self.run("cat-file", "--batch", given="".join(name + "\n" for name in names).encode())
        found: dict[str, bytes] = {}
        at = 0
        for name in names:
            header = output[at : (at := output.index(b"\n", at) + 1)].split()
            if header[-1].isdigit():
                content = output[at : (at := at + int(header[-1]))]
                found |= {name: content} if header[1] == b"blob" else {}
                at += 1
        return found
