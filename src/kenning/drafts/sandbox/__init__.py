"""`run`: a command in a bubblewrap sandbox, on any state of the workspace.

The state is mounted at the workspace's own path, so an editable install and a virtual environment see it unchanged.
"""

import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import StrEnum

from kenning.drafts.sandbox.host import Host
from kenning.drafts.sandbox.limits import Limit, Limits
from kenning.drafts.sandbox.supervise import Launch, Pipe, supervise
from kenning.drafts.sandbox.tree import Tree
from kenning.model.errors import BadRequest, BadWorkspace, Refused

ANSWER = "KENNING_ANSWER"
"""The variable that names a file to which a command can write something apart from its output."""

_WALLS = ("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1")
# As the first process, the shell reaps orphans, and its exit ends them all. It also reports a missing program.
_SHELL = ("/bin/sh", "-c", '(exec "$@"); exit $?', "kenning")


class Isolation(StrEnum):
    """How a run was kept apart."""

    OVERLAY = "overlay"
    COPY = "copy"
    """In the sandbox, on a copy of the tree."""
    NONE = "none"


class NoSandbox(Refused):
    """Bubblewrap is missing, or cannot work here."""

    code = "no-sandbox"

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"there is no sandbox: {cause}. Install bubblewrap (`apt install bubblewrap`, or from conda-forge) on a"
            " Linux that allows user namespaces, or add --unconfined to run with all of your own access"
        )


@dataclass(frozen=True)
class Policy:
    """What the user, and never the repository, lets a run do."""

    limits: Limits = field(default_factory=Limits)
    allow: Sequence[str] = ()
    """More paths that it may read."""
    env: Sequence[str] = ()
    """More variables, each as `NAME=VALUE` or as a name to pass on."""
    unconfined: bool = False


@dataclass(frozen=True)
class Outcome:
    """How a command ended."""

    ok: bool
    exit_code: int | None
    """`None` if a limit stopped it."""
    limit: Limit | None
    stdout: str
    stderr: str
    isolation: Isolation
    note: str | None
    """Why the tree was copied."""


class Sandbox:
    """Runs commands on one state. Each starts from that state, and all that it writes is thrown away."""

    def __init__(self, tree: Tree, policy: Policy) -> None:
        self._tree = tree
        self._root = tree.location.root
        self._policy = policy

    def run(self, command: Sequence[str]) -> Outcome:
        """Run a command in the workspace's root."""
        return self.ask(command)[0]

    def ask(self, command: Sequence[str]) -> tuple[Outcome, str]:
        """Run a command, and also return what it wrote to the file that `ANSWER` names."""
        if not command or not command[0] or any("\0" in word for word in command):
            raise BadRequest("give a command after --, such as `kenning run -- pytest -q`")
        host = Host(self._tree.location, command[0], self._policy.allow, self._policy.env)
        try:
            if self._policy.unconfined:
                return self._attempt(Isolation.NONE, host, command)
            try:
                return self._attempt(Isolation.OVERLAY, host, command)
            except _NotStarted as failure:
                note = f"the tree was copied, as overlays need bubblewrap 0.11 and Linux 5.11 ({failure})"
                return self._attempt(Isolation.COPY, host, command, note)
        except _NotStarted as failure:
            raise NoSandbox(str(failure)) from failure
        except OSError as error:
            raise BadWorkspace(f"cannot prepare the run: {error.strerror}: {error.filename}") from error

    def _attempt(
        self, isolation: Isolation, host: Host, command: Sequence[str], note: str | None = None
    ) -> tuple[Outcome, str]:
        is_confined = isolation is not Isolation.NONE
        if not (bubblewrap := shutil.which("bwrap")) and is_confined:
            raise NoSandbox("bwrap is not on the PATH")
        with ExitStack() as stack:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="kenning-", ignore_cleanup_errors=True))
            files = os.path.join(os.path.realpath(scratch), "tree")
            stdout, stderr, answer, status = Pipe(stack), Pipe(stack), Pipe(stack), Pipe(stack, is_output=False)
            environment = host.environment | {ANSWER: f"/dev/fd/{answer.writer.fileno()}"}
            if bubblewrap and is_confined:
                reporting = "--json-status-fd", str(status.writer.fileno())
                mounts = *host.mounts(), "--proc", "/proc", "--dev", "/dev", *self._workspace(isolation, files)
                words = [bubblewrap, *_WALLS, *reporting, *mounts, "--chdir", self._root, *_SHELL, *command]
                launch = Launch(words, "/", environment, (stdout, stderr, answer, status), is_confined)
            else:
                environment = self._unconfined(host, files) | environment
                words = ["/bin/sh", "-c", 'exec "$@"', "kenning", *command]
                launch = Launch(words, files, environment, (stdout, stderr, answer), is_confined)
            end = supervise(launch, self._policy.limits)
        limit, exit_code = (end, None) if isinstance(end, Limit) else (None, end)
        # Bubblewrap reports an exit only for a command that it has started.
        if is_confined and limit in (None, Limit.OUTPUT) and "exit-code" not in status.text:
            raise _NotStarted(stderr.text.strip().partition("\n")[0] or f"bwrap exited with {exit_code}")
        return Outcome(exit_code == 0, exit_code, limit, stdout.text, stderr.text, isolation, note), answer.text

    def _workspace(self, isolation: Isolation, files: str) -> list[str]:
        """Make the files of the state, and return the words that mount them."""
        if isolation is Isolation.OVERLAY:
            try:
                self._tree.lay(files)
            except PermissionError as error:
                raise _NotStarted("this system does not let a file be hidden in one") from error
            return ["--overlay-src", self._root, "--overlay-src", files, "--tmp-overlay", self._root]
        self._tree.copy(files)
        installed = (os.path.join(self._root, folder) for folder in self._tree.dependencies)
        return ["--bind", files, self._root, *(word for path in installed for word in ("--ro-bind", path, path))]

    def _unconfined(self, host: Host, files: str) -> dict[str, str]:
        """Make a copy to run in. It is at another path, so Python has to be told where editable packages are."""
        self._tree.copy(files)
        for folder in self._tree.dependencies:
            os.symlink(os.path.join(self._root, folder), os.path.join(files, folder))
        inside = (os.path.relpath(os.path.realpath(path), self._root) for path in host.editable())
        moved = [os.path.join(files, path) for path in inside if not path.startswith("..")]
        tops = (os.path.dirname(path) if os.path.exists(path + "/__init__.py") else path for path in moved)
        return {"PYTHONPATH": os.pathsep.join(tops)} if moved else {}


class _NotStarted(Exception):
    """Bubblewrap could not set the sandbox up, so the command has not run."""
