"""`draft diff --check`, and what `draft commit --verified` asks for."""

from collections.abc import Mapping
from dataclasses import dataclass

from kenning.features.drafts.checks import CheckCommand, Checked, plan, run_plan, verification_name
from kenning.features.drafts.draft import Draft
from kenning.features.drafts.listing import DraftDiff, changes
from kenning.features.drafts.sandbox import Policy, Sandbox
from kenning.features.drafts.sandbox.tree import tree_of
from kenning.graph.change import Change
from kenning.graph.verification import Result, Verification, verifications
from kenning.model.blocks import Block
from kenning.model.errors import BadRequest, Refused
from kenning.model.ids import version_of
from kenning.model.scope import CONFIG

_SHOWN = 3


@dataclass(frozen=True)
class CheckedDiff(DraftDiff):
    """A draft's changes, with how its checks ended."""

    ok: bool = True
    checks: tuple[Checked, ...] = ()
    doubts: tuple[str, ...] = ()
    """Why more tests may be affected than were run."""


class Unverified(Refused):
    """A draft lacks a passing, unexpired verification."""

    code = "unverified"

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason}; run `kenning draft diff --check`, then commit again")


class Verifier:
    """The checks of one draft, as it stands."""

    def __init__(self, draft: Draft) -> None:
        if not (found := changes(draft)):
            raise BadRequest(f"{draft.writer} has no changes to check; `kenning draft write` makes one")
        self._draft, present = draft, draft.snapshot
        self._overlay = draft.overlay()
        self._view = present.with_files(self._overlay)
        self._plan = plan(self._view, Change.between(present, self._view, {each.path for each in found}))
        # A verification cannot cover a block that is gone, so its name tells this draft from any other.
        self._subject = "draft " + version_of(repr([(each.id, each.version) for each in found]).encode())[:16]

    def check(self, diff: DraftDiff, policy: Policy) -> CheckedDiff:
        """Run the checks, and record how they ended."""
        sandbox = Sandbox(tree_of(self._draft.snapshot, self._overlay), policy)
        done = run_plan(self._view, self._plan, sandbox, self._subject, self._draft.writer)
        return CheckedDiff(**vars(diff), ok=all(each.ok for each in done), checks=tuple(done), doubts=self._plan.doubts)

    def verified(self) -> Mapping[Block, str]:
        """Raise unless every check has passed and holds. Returns the versions on which that rests."""
        if unrun := self._plan.unrun:
            name, language = unrun[0].runners[0].name, unrun[0].language
            advice = f'give it in {CONFIG}, as `tests = {{ {name} = "COMMAND" }}`, or give "" if `checks` runs them'
            raise Unverified(f"no command is known that runs all the tests in {language}; {advice}")
        if not self._plan.steps:
            raise Unverified(f"no test reaches this draft and {CONFIG} has no checks, so add one of them")
        known = {each.name: each for each in verifications(self._view, self._subject)}
        for step in self._plan.steps:
            if reason := _wanting(step, known.get(verification_name(self._subject, step))):
                raise Unverified(reason)
        return {block: self._view.version(block) for block in self._plan.covered}


def _wanting(step: CheckCommand, found: Verification | None) -> str | None:
    if found is None:
        return f"`{step.command}` has not run on the draft as it is now"
    if found.expired:
        return f"`{step.command}` has expired, as {', '.join(found.changed()[:_SHOWN])} changed"
    return None if found.result is Result.PASSED else f"`{step.command}` failed"
