"""`context`: anchor, expand, rank, fit, render and record."""

from collections.abc import Sequence

from kenning.context import render
from kenning.context.excerpts import Excerpts
from kenning.context.fit import Fitting
from kenning.context.packet import Exclusion, Packet
from kenning.context.plan import Plan
from kenning.context.record import record, seen_in
from kenning.context.retrieve import Retrieved, retrieve
from kenning.context.selection import Selection
from kenning.graph.changes import Changes, changes_since
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest
from kenning.model.ids import version_of

MAX_BUDGET = 2_000_000


def compile_packet(
    snapshot: Snapshot, text: str | None, names: Sequence[str], diff: str | None, budget: int, seen: Sequence[str]
) -> Packet:
    """Compile what a task needs."""
    if text is None and not names and diff is None:
        raise BadRequest("say what the packet is for: a task's text, --for ID or --diff REV")
    if not 0 < budget <= MAX_BUDGET:
        raise BadRequest(f"the budget must be from 1 to {MAX_BUDGET} tokens, not {budget}")
    named = list(dict.fromkeys(look_up(snapshot, name) for name in names))
    changes = Changes([], []) if diff is None else changes_since(snapshot, diff)
    retrieved = Retrieved([], False) if text is None else retrieve(snapshot, text, budget)

    excerpts, already_seen = Excerpts(snapshot), seen_in(snapshot, seen)
    selection = Selection(snapshot, excerpts, already_seen)
    plan = Plan(snapshot, excerpts, named, changes.changed)
    required, optional = list(plan.required()), plan.optional(retrieved.candidates, selection.chosen)

    notice = _notice(retrieved, changes, diff)
    gone = [Exclusion(block.id, 0, "removed") for block in changes.removed]
    fitted = Fitting(snapshot, selection, budget, notice).fit(required, optional, gone)
    digest = version_of(f"{budget}\n{fitted.body}".encode())
    record(snapshot, digest, selection, already_seen)
    rendered = render.title(digest, fitted.tokens, budget) + fitted.body
    return Packet(digest, fitted.tokens, budget, notice, fitted.items, fitted.excluded, rendered)


def _notice(retrieved: Retrieved, changes: Changes, diff: str | None) -> str | None:
    if retrieved.is_weak:
        return "Nothing matches the text well. Name a symbol or a path, or quote an error message."
    if diff is not None and not changes.changed and not changes.removed:
        return "Nothing differs from that revision."
    return None
