"""`run` and `eval`, and the options that all sandboxed operations share."""

from collections.abc import Callable, Sequence
from typing import TypedDict

from kenning.features.drafts.granting import KeptGrants
from kenning.features.drafts.running import Evaluated, Prepared, Ran, prepare_eval, prepare_run
from kenning.features.drafts.sandbox import Policy
from kenning.features.drafts.sandbox.grants import Grants
from kenning.features.drafts.sandbox.limits import Limits
from kenning.graph.snapshot import Snapshot
from kenning.graph.source import Source
from kenning.graph.views import at
from kenning.model.arguments import Several, each
from kenning.worktree.location import Location

Ports = int | Sequence[int]


class SandboxOptions(TypedDict, total=False):
    """Limits in seconds, megabytes, processes and bytes, more to let in, and whether to do without the sandbox."""

    timeout: float
    memory: int
    processes: int
    output: int
    allow: Several
    port: Ports
    env: Several
    unconfined: bool


def policy_of(
    location: Location,
    allow: Several = (),
    port: Ports = (),
    env: Several = (),
    unconfined: bool = False,
    **limits: float,
) -> Policy:
    """The policy that some `SandboxOptions` describe, with the grants that are kept for the workspace."""
    given = _grants(location, allow, port, env).checked(location.root)
    return Policy(Limits(**limits), KeptGrants(location).in_force() | given, unconfined)


def grant(location: Location, allow: Several, port: Ports, env: Several, remove: bool) -> Grants:
    """Keep some grants for every later run in a workspace, or take them back."""
    return KeptGrants(location).change(_grants(location, allow, port, env), remove)


def _grants(location: Location, allow: Several, port: Ports, env: Several) -> Grants:
    return Grants.typed(location.root, each(allow), (port,) if isinstance(port, int) else port, each(env))


class Executor:
    """Runs code on one workspace's state."""

    def __init__(self, source: Source, writer: str | None, at: str | None, options: SandboxOptions) -> None:
        self._source = source
        self._writer = writer
        self._at = at
        self._policy = policy_of(source.location, **options)

    def run(self, command: Several) -> Ran:
        """A single string is a shell's command line."""
        words: Sequence[str] = ("sh", "-c", command) if isinstance(command, str) else command
        return self._prepared(lambda base: prepare_run(base, self._writer, words, self._policy)).run()

    def eval(self, expression: str, in_: str) -> Evaluated:
        """Evaluate an expression in the module that holds a block."""
        return self._prepared(lambda base: prepare_eval(base, self._writer, expression, in_, self._policy)).evaluate()

    def _prepared(self, prepare: Callable[[Snapshot], Prepared]) -> Prepared:
        with self._source.now() as present:
            return prepare(present if self._at is None else at(present, self._at))
