"""`context`: anchor, expand, rank, fit, render and record."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from kenning.features.context import render
from kenning.features.context.changes import Changes
from kenning.features.context.contents import Contents
from kenning.features.context.evidence import Evidence, failing, remembered
from kenning.features.context.excerpts import Excerpts
from kenning.features.context.fit import Fitting
from kenning.features.context.holdings import Holdings
from kenning.features.context.newcomer import overview_for
from kenning.features.context.packet import Packet, Role
from kenning.features.context.plan import Charter, Plan
from kenning.features.context.record import record, seen_in
from kenning.features.context.retrieve import Retrieval
from kenning.features.notes import Library, Verdicts
from kenning.features.search import read_query
from kenning.graph.lookup import look_up_all
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest, InsufficientBudget
from kenning.model.ids import version_of
from kenning.model.stored import Trust

MAX_BUDGET = 2_000_000
"""More than any model reads at once."""
MAX_NAMES = 10_000
"""A script that names every changed block of a large refactoring gives a few thousand."""
MAX_SEEN = 100
"""One digest stands for a whole chain of packets, so few are ever needed."""
_TRIED_BUDGETS = (250, 1000, 8000)
"""A refusal suggests the first of these that shows something, if the least that fits does not."""


@dataclass(frozen=True)
class PacketRequest:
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


def compile_packet(snapshot: Snapshot, request: PacketRequest) -> Packet:
    """Compile what a task needs. A refusal names a budget that holds what is required, and that shows something."""
    try:
        return _compiled(snapshot, request, is_kept=True)
    except InsufficientBudget as refusal:
        if request.names or request.charter:  # These are required, so they are what it shows.
            raise
        raise InsufficientBudget(request.budget, _useful_budget(snapshot, request, refusal.needed)) from None


def _useful_budget(snapshot: Snapshot, request: PacketRequest, least: int) -> int:
    for budget in (least, *(each for each in _TRIED_BUDGETS if each > least)):
        with suppress(InsufficientBudget):
            packet = _compiled(snapshot, replace(request, budget=budget), is_kept=False)
            if any(item.text and item.role is not Role.LEAD for item in packet.items):
                return budget
    return least


def _compiled(snapshot: Snapshot, request: PacketRequest, is_kept: bool) -> Packet:
    text, budget, charter = request.text, request.budget, request.charter
    _check(request)
    named = list(dict.fromkeys(block for name in request.names for block in look_up_all(snapshot, name)))
    excerpts, already_seen = Excerpts(snapshot), seen_in(snapshot, request.seen)
    changes = Changes(snapshot, excerpts, request.diff)
    failed, complaints = failing(snapshot) if request.failures else ([], [])
    pins, entries = ([], []) if request.task is None else remembered(snapshot, request.task)
    implicated = dict.fromkeys(failed, "in a failure")
    implicated |= {block: "writable" for block in (charter.writable if charter else ()) if block not in named}
    is_alone = not (named or implicated or changes.candidates)
    query = None if text is None else read_query(text)
    overview = overview_for(snapshot, query, budget) if query else None
    found = Retrieval(snapshot, excerpts, query, budget, is_alone) if query and not overview else None

    notices = [charter.brief if charter else None, found.notice if found else None, changes.notice]
    if request.failures and not failed:
        notices.append("No failure has been observed on the present code.")
    if request.task is not None and not (pins or entries):
        notices.append("That task remembers nothing.")
    notice = " ".join(filter(None, notices)) or None

    contents = Contents(snapshot, excerpts, already_seen)
    verdicts = Verdicts(Library(snapshot))
    evidence = Evidence(verdicts.library, request.trust, request.views)
    plan = Plan(verdicts, excerpts, evidence, named, implicated, charter, text or "")
    fitting = Fitting(snapshot, contents, budget, notice)
    fitting.require([*plan.required(), *pins], MAX_BUDGET)
    optional = plan.optional([*complaints, *entries, *filter(None, [overview])], changes, found, contents.chosen)
    fitted = fitting.fit(optional, plan.leads(changes, found, contents.chosen), changes.exclusions())
    # The digest also stands for all that its reader had seen, so that `--seen` never takes one reader for another.
    inherited = sorted(f"{name} {version} {level}" for name, (version, level) in already_seen.items())
    # And for all that it rests on, shown or not, so that `packet verify` never takes one state for another.
    held = Holdings(verdicts).of(contents.chosen.values())
    digest = version_of("\n".join([str(budget), *inherited, json.dumps(held), fitted.body]).encode())
    rendered = render.title(digest, fitted.tokens, budget) + fitted.body
    packet = Packet(digest, fitted.tokens, budget, notice, fitted.items, fitted.excluded, rendered)
    if is_kept:
        record(snapshot, packet, contents, already_seen, held)
    return packet


def _check(request: PacketRequest) -> None:
    if (request.text, request.diff, request.task) == (None, None, None) and not (request.names or request.failures):
        raise BadRequest("say what the packet is for: a task's text, --for ID, --diff REV, --failures or --task T")
    if not 0 < request.budget <= MAX_BUDGET:
        raise BadRequest(f"the budget must be from 1 to {MAX_BUDGET} tokens, not {request.budget}")
    if len(request.names) > MAX_NAMES:
        raise BadRequest(f"--for takes at most {MAX_NAMES} ids, not {len(request.names)}; name files, or use --diff")
    if len(request.seen) > MAX_SEEN:
        raise BadRequest(f"--seen takes at most {MAX_SEEN} digests, not {len(request.seen)}; the latest one is enough")
