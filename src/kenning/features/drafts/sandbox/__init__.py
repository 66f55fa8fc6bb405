"""`run`: a command in a bubblewrap sandbox, on any state of the workspace.

The state is mounted at the workspace's own path, so an editable install and a virtual environment see it unchanged.
"""

import errno
import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from pathlib import Path

from kenning.features.drafts.draftable import HISTORIES
from kenning.features.drafts.sandbox import bubblewrap
from kenning.features.drafts.sandbox.bubblewrap import NoSandbox as NoSandbox
from kenning.features.drafts.sandbox.grants import Grants
from kenning.features.drafts.sandbox.host import Host
from kenning.features.drafts.sandbox.limits import Limit, Limits
from kenning.features.drafts.sandbox.supervise import Launch, Pipe, supervise
from kenning.features.drafts.sandbox.tree import Tree
from kenning.features.drafts.sandbox.wanted import Withheld, wanted
from kenning.features.impact import installations
from kenning.model.errors import BadRequest, BadWorkspace
from kenning.worktree.files import is_in

ANSWER = "KENNING_ANSWER"
"""The variable that names a file to which a command can write something apart from its output."""

_SCRATCH = ("/tmp", "/var/tmp")
_MAX_WORDS = 8000
"""Bubblewrap takes 9,000, which count its own."""


class Isolation(StrEnum):
    """How a run was kept apart."""

    OVERLAY = "overlay"
    COPY = "copy"
    """In the sandbox, on a copy of the tree."""
    NONE = "none"


@dataclass(frozen=True)
class Policy:
    """What the user, and never the repository, lets a run do."""

    limits: Limits = field(default_factory=Limits)
    grants: Grants = field(default_factory=Grants)
    unconfined: bool = False


@dataclass(frozen=True)
class RunOutcome:
    """How a command ended."""

    ok: bool
    exit_code: int | None
    """`None` if a limit stopped it."""
    limit: Limit | None
    stdout: str
    stderr: str
    isolation: Isolation
    fallback: str | None
    """Why the tree was copied."""
    withheld: tuple[Withheld, ...] = field(default=(), kw_only=True)
    """If it failed, what it seems to have wanted that the sandbox kept from it."""


class Sandbox:
    """Runs commands on one state. Each starts from that state, and all that it writes is thrown away."""

    def __init__(self, tree: Tree, policy: Policy) -> None:
        self._tree = tree
        self._root = tree.location.root
        self._policy = policy
        hidden = {os.path.join(self._root, name) for name in tree.hidden if os.path.basename(name) not in HISTORIES}
        self._hidden = set(filter(os.path.isfile, hidden))
        inside = (path for path in policy.grants.allow if is_in(path, self._root))
        self._let_in = [path for path in inside if path in self._hidden or Path(path).is_socket()]
        """The workspace's granted files that its state lacks. A socket is lost in an overlay and in a copy alike."""

    @property
    def shows_hidden(self) -> bool:
        """Whether a command can read, and so print, a denied or secret file."""
        return not self._hidden.isdisjoint(self._let_in)

    def run(self, command: Sequence[str]) -> RunOutcome:
        """Run a command in the workspace's root."""
        return self.ask(command)[0]

    def ask(self, command: Sequence[str]) -> tuple[RunOutcome, str]:
        """Run a command, and also return what it wrote to the file that `ANSWER` names."""
        if not command or not command[0] or any("\0" in word for word in command):
            raise BadRequest("give a command after --, such as `kenning run -- pytest -q`")
        if len(command) > _MAX_WORDS:
            raise BadRequest(f"the command has over {_MAX_WORDS} words; put its arguments in a file")
        host = Host(self._tree.location, command[0], self._policy.grants)
        try:
            if self._policy.unconfined:
                return self._attempt(Isolation.NONE, host, command)
            try:
                return self._attempt(Isolation.OVERLAY, host, command)
            except _NotStarted as failure:
                fallback = f"the tree was copied, as overlays need bubblewrap 0.11 and Linux 5.11 ({failure})"
                return self._attempt(Isolation.COPY, host, command, fallback)
        except _NotStarted as failure:
            raise NoSandbox(str(failure)) from failure
        except UnicodeError as error:
            raise BadRequest("the command or --env has a character that the system cannot pass on") from error
        except OSError as error:
            if error.errno == errno.E2BIG:
                raise BadRequest("the command is too long for the system; put its text in a file") from error
            raise BadWorkspace(f"cannot prepare the run: {error.strerror}: {error.filename}") from error

    def _attempt(
        self, isolation: Isolation, host: Host, command: Sequence[str], fallback: str | None = None
    ) -> tuple[RunOutcome, str]:
        is_confined = isolation is not Isolation.NONE
        with ExitStack() as stack:
            scratch = stack.enter_context(self._scratch())
            files = os.path.normpath(os.path.join(scratch, "tree", self._tree.location.prefix))
            self._tree.lay_above(files)
            stdout, stderr, answer, status = Pipe(stack), Pipe(stack), Pipe(stack), Pipe(stack, is_output=False)
            environment = host.environment | {ANSWER: f"/dev/fd/{answer.writer.fileno()}"}
            if is_confined:
                program, reporting = bubblewrap.program(self._root), ("--json-status-fd", str(status.writer.fileno()))
                state = *self._above(files), *self._workspace(isolation, files), *self._granted()
                mounts = *host.mounts(), "--proc", "/proc", "--dev", "/dev", *state
                variables = stack.enter_context(bubblewrap.unlisted(bubblewrap.variables(environment))).fileno()
                gate = Pipe(stack)
                handed = "--args", str(variables), "--block-fd", str(gate.reader.fileno())
                options = *bubblewrap.WALLS, *reporting, *mounts, *handed, "--chdir", self._root
                words, pipes = [program, *options, *bubblewrap.SHELL, *command], (stdout, stderr, answer, status)
                release = partial(self._release, stack, status, gate)
                launch = Launch(words, "/", {}, pipes, is_confined, [variables, gate.reader.fileno()], release)
            else:
                environment = self._unconfined(host, files) | environment
                words = ["/bin/sh", "-c", 'exec "$@"', "kenning", *command]
                launch = Launch(words, files, environment, (stdout, stderr, answer), is_confined)
            end = supervise(launch, self._policy.limits)
        limit, exit_code = (end, None) if isinstance(end, Limit) else (None, end)
        # Bubblewrap reports an exit only for a command that it has started.
        if is_confined and limit in (None, Limit.OUTPUT) and "exit-code" not in status.text:
            raise _NotStarted(stderr.text.strip().partition("\n")[0] or f"bwrap exited with {exit_code}")
        outcome = RunOutcome(exit_code == 0, exit_code, limit, stdout.text, stderr.text, isolation, fallback)
        if is_confined and not outcome.ok:
            hidden = self._hidden.difference(self._let_in)
            outcome = replace(outcome, withheld=wanted(f"{stdout.text}\n{stderr.text}", hidden, host))
        return outcome, answer.text

    def _release(self, stack: ExitStack, status: Pipe, gate: Pipe) -> None:
        """Bubblewrap names its first process, and holds the command until the gate closes. Ports are opened between."""
        started = status.reader.readline() if self._policy.grants.port else None
        if started:
            from kenning.features.drafts.sandbox.ports import relayed

            try:
                stack.enter_context(relayed(json.loads(started)["child-pid"], self._policy.grants.port))
            except ChildProcessError as error:
                raise _NotStarted(f"its ports cannot be opened ({error})") from error
        gate.writer.close()

    def _granted(self) -> Iterator[str]:
        for path in self._let_in:
            yield from ("--ro-bind", os.path.realpath(path), path)

    def _scratch(self) -> "tempfile.TemporaryDirectory[str]":
        """It lies outside the workspace: no layer of an overlay may hold another, and a copy would copy itself."""
        places = map(os.path.realpath, (tempfile.gettempdir(), *_SCRATCH))
        if not (place := next((each for each in places if not is_in(each, self._root)), None)):
            raise BadWorkspace("a run needs a temporary folder outside the workspace; set TMPDIR to one")
        return tempfile.TemporaryDirectory(prefix="kenning-", dir=place, ignore_cleanup_errors=True)

    def _above(self, files: str) -> Iterator[str]:
        for path in self._tree.above:
            yield from ("--ro-bind", *(os.path.normpath(os.path.join(root, path)) for root in (files, self._root)))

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
        """Make a copy to run in. It is at another path, so editable packages have to be found there."""
        self._tree.copy(files)
        for folder in self._tree.dependencies:
            os.symlink(os.path.join(self._root, folder), os.path.join(files, folder))
        for path in self._let_in:
            link = Path(files, os.path.relpath(path, self._root))
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
        inside = (os.path.relpath(os.path.realpath(path), self._root) for path in host.editable())
        return installations.importing_from(os.path.join(files, path) for path in inside if not path.startswith(".."))


class _NotStarted(Exception):
    """Bubblewrap could not set the sandbox up, so the command has not run."""
