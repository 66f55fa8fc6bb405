"""`run` and `eval`: a command or an expression, on the present, the past or a draft."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from kenning.features.drafts.access import read_draft
from kenning.features.drafts.draft import content_in
from kenning.features.drafts.sandbox import Policy, RunOutcome, Sandbox
from kenning.features.drafts.sandbox.host import find_program
from kenning.features.drafts.sandbox.tree import tree_of
from kenning.features.impact import TOOLCHAINS, toolchain_of
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, Refused
from kenning.text.decoding import text_of
from kenning.worktree.files import name_on_disk


@dataclass(frozen=True)
class Ran(RunOutcome):
    """How a command ended, and where: given to `--at`, with the same writer, `cut` repeats it."""

    cut: str
    """A cut, or the commit of a git revision."""


@dataclass(frozen=True)
class Evaluated(Ran):
    """How an expression ended."""

    value: str | None
    """As its language prints it, or `None` if it failed."""


@dataclass(frozen=True)
class Prepared:
    """A command that is ready to run. The store can be closed first."""

    sandbox: Sandbox
    command: Sequence[str]
    cut: str

    def run(self) -> Ran:
        """Run it."""
        return Ran(**vars(self.sandbox.run(self.command)), cut=self.cut)

    def evaluate(self) -> Evaluated:
        """Run it for its value."""
        outcome, answer = self.sandbox.ask(self.command)
        # The mark tells an empty value from a process that exited before it had one.
        value = answer[1:] if outcome.ok and answer.startswith("=") else None
        return Evaluated(**vars(replace(outcome, ok=value is not None)), cut=self.cut, value=value)


def prepare_run(base: Snapshot, writer: str | None, command: Sequence[str], policy: Policy) -> Prepared:
    """A command needs only the draft's files, so its graph is not built."""
    overlay, cut = _state(base, writer)
    return Prepared(Sandbox(tree_of(base, overlay), policy), command, cut)


def prepare_eval(base: Snapshot, writer: str | None, expression: str, name: str, policy: Policy) -> Prepared:
    """The command that evaluates an expression among the definitions of the file that holds a block."""
    if not expression.strip():
        raise BadRequest("the expression is empty")
    overlay, cut = _state(base, writer)
    view = base.with_files(overlay)
    root, path = base.root, look_up(view, name).path
    text = text_of(content_in(view, path) or b"")
    choose = toolchain_of(path).interpreters
    if not (interpreters := choose(path, text) if choose else ()):
        languages = ", ".join(each.language for each in TOOLCHAINS.values() if each.interpreters)
        raise BadRequest(f"eval takes {languages}, and cannot load {path}; use `kenning run`")
    for interpreter in interpreters:
        if program := find_program(root, *interpreter.programs):
            command = [program, *interpreter.arguments, "./" + name_on_disk(root, path), expression]
            added = {each: content.encode() for each, content in interpreter.files.items()}
            return Prepared(Sandbox(tree_of(base, {**overlay, **added}), policy), command, cut)
    programs = " or ".join(program for each in interpreters for program in each.programs)
    raise Refused(f"eval needs {programs} on the PATH; install one")


def _state(base: Snapshot, writer: str | None) -> tuple[Mapping[str, bytes | None], str]:
    """The draft's files, and the moment that names them together with the base."""
    draft = None if writer is None else read_draft(base, writer)
    overlay = draft.overlay() if draft else {}
    if base.revision is not None:
        return overlay, base.revision if base.cut is None else f"@{base.cut}"
    return overlay, f"@{max(base.state.cut, draft.last_cut if draft else 0)}"
