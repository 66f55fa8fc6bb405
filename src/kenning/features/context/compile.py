"""`context`: anchor, expand, rank, fit, render and record."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from kenning.features.context import render
from kenning.features.context.evidence import Evidence, failing, remembered
from kenning.features.context.excerpts import Excerpts
from kenning.features.context.fit import Fitting
from kenning.features.context.holdings import Holdings
from kenning.features.context.packet import Exclusion, Packet
from kenning.features.context.plan import Charter, Plan
from kenning.features.context.record import record, seen_in
from kenning.features.context.retrieve import Retrieved, retrieve
from kenning.features.context.selection import Selection
from kenning.graph.change import Change
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest
from kenning.model.ids import version_of
from kenning.model.stored import Trust

MAX_BUDGET = 2_000_000
"""More than any model reads at once."""
MAX_NAMES = 10_000
"""A script that names every changed block of a large refactoring gives a few thousand."""
MAX_SEEN = 100
"""One digest stands for a whole chain of packets, so few are ever needed."""


@dataclass(frozen=True)
class Request:
    """What a packet is for, and its bounds."""

    text: str | None = None
    names: Sequence[str] = ()
    diff: str | None = None
    failures: bool = False
    task: str | None = None
    budget: int = 8000
    seen: Sequence[str] = ()
    trust: str = Trust.LOCAL_UNTRUSTED
    views: Sequence[str] = ()
    charter: Charter | None = None


def compile_packet(snapshot: Snapshot, request: Request) -> Packet:
    """Compile what a task needs."""
    text, diff, budget, charter = request.text, request.diff, request.budget, request.charter
    _check(request)
    named = list(dict.fromkeys(look_up(snapshot, name) for name in request.names))
    changes = Change() if diff is None else Change.since(snapshot, diff)
    failed, complaints = failing(snapshot) if request.failures else ([], [])
    pins, entries = ([], []) if request.task is None else remembered(snapshot, request.task)
    retrieved = Retrieved([], False) if text is None else retrieve(snapshot, text, budget)

    excerpts, already_seen = Excerpts(snapshot), seen_in(snapshot, request.seen)
    selection = Selection(snapshot, excerpts, already_seen)
    implicated = dict.fromkeys(changes.changed, "changed") | dict.fromkeys(failed, "in a failure")
    implicated |= {block: "writable" for block in (charter.writable if charter else ()) if block not in named}
    plan = Plan(snapshot, excerpts, Evidence(snapshot, request.trust, request.views), named, implicated, charter)
    required = [*plan.required(), *pins]
    optional = plan.optional([*complaints, *entries], retrieved.candidates, selection.chosen)

    notice = _notice(request, retrieved, bool(implicated or changes.removed), bool(pins or entries))
    gone = [Exclusion(block.id, 0, "removed") for block in changes.removed]
    fitted = Fitting(snapshot, selection, budget, notice).fit(required, optional, gone, MAX_BUDGET)
    # The digest also stands for all that its reader had seen, so that `--seen` never takes one reader for another.
    inherited = sorted(f"{name} {version} {level}" for name, (version, level) in already_seen.items())
    # And for all that it rests on, shown or not, so that `packet verify` never takes one state for another.
    held = Holdings(snapshot).of(selection.chosen.values())
    digest = version_of("\n".join([str(budget), *inherited, json.dumps(held), fitted.body]).encode())
    rendered = render.title(digest, fitted.tokens, budget) + fitted.body
    packet = Packet(digest, fitted.tokens, budget, notice, fitted.items, fitted.excluded, rendered)
    record(snapshot, packet, selection, already_seen, held)
    return packet


def _check(request: Request) -> None:
    if (request.text, request.diff, request.task) == (None, None, None) and not (request.names or request.failures):
        raise BadRequest("say what the packet is for: a task's text, --for ID, --diff REV, --failures or --task T")
    if not 0 < request.budget <= MAX_BUDGET:
        raise BadRequest(f"the budget must be from 1 to {MAX_BUDGET} tokens, not {request.budget}")
    if len(request.names) > MAX_NAMES:
        raise BadRequest(f"--for takes at most {MAX_NAMES} ids, not {len(request.names)}; name files, or use --diff")
    if len(request.seen) > MAX_SEEN:
        raise BadRequest(f"--seen takes at most {MAX_SEEN} digests, not {len(request.seen)}; the latest one is enough")


def _notice(request: Request, retrieved: Retrieved, implicates: bool, remembers: bool) -> str | None:
    if request.charter:
        return request.charter.brief
    notices = {
        "Nothing matches the text well. Name a symbol or a path, or quote an error message.": retrieved.is_weak,
        "Nothing differs from that revision.": request.diff is not None and not implicates,
        "No failure has been observed on the present code.": request.failures and not implicates,
        "That task remembers nothing.": request.task is not None and not remembers,
    }
    return " ".join(notice for notice, applies in notices.items() if applies) or None
