"""`init`: makes `.knowledge/`, and registers Kenning with agent clients in the project's own files."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from kenning.features.setup import hook_entries, json_edits, toml_edits
from kenning.features.setup.clients import CLIENTS, PROGRAM, Client
from kenning.features.setup.plan import FileEdit, PendingEdits
from kenning.features.setup.prose import README, README_TEXT, with_passage, without_passage
from kenning.model.errors import BadRequest, KenningError, Refused
from kenning.worktree.files import hide_temporaries
from kenning.worktree.location import Location


@dataclass(frozen=True)
class Setup:
    """The files that `init` changed or, in a dry run, would change."""

    items: tuple[FileEdit, ...]
    warnings: tuple[str, ...]
    dry_run: bool
    approvals: tuple[str, ...] = ()
    """What the user must still do in each client."""
    offered: tuple[str, ...] = ()
    """If no agent was named, those that the project shows signs of and that are not connected yet."""


def init(location: Location, agents: Sequence[str], hook: bool, dry_run: bool, remove: bool) -> Setup:
    """Set a workspace up, or take that back. Notes are never touched."""
    clients = {name: _client(name) for name in (each.strip().lower() for typed in agents for each in typed.split(","))}
    plan = PendingEdits(location.root)
    offered = () if clients or remove else tuple(_unconnected(plan))
    if hook and not clients and not remove:
        raise BadRequest(f"say whose hook it is, as in `kenning init --agent {','.join(offered) or 'claude'} --hook`")
    if remove:
        _take_back(plan, list(clients.values()), hook)
    else:
        _set_up(plan, list(clients.values()), hook)
    warnings = () if remove else tuple(_warnings(plan, clients))
    if not dry_run:
        hide_temporaries(location)
        plan.write()
    return Setup(plan.edits(), warnings, dry_run, () if remove else tuple(_approvals(clients, hook)), offered)


def _client(name: str) -> Client:
    if name not in CLIENTS:
        raise BadRequest(f"there is no agent {name!r}; use {', '.join(CLIENTS)}")
    return CLIENTS[name]


def _set_up(plan: PendingEdits, clients: list[Client], hook: bool) -> None:
    plan.edit(README, lambda text: text or README_TEXT)
    for client in clients:
        file = _settings(plan, client)
        plan.edit(file, partial(_with_server, client, file))
        plan.edit(_instructions(plan, client), with_passage)
        if hook:
            plan.edit(client.hooks.file, partial(hook_entries.with_hooks, client.hooks))
        else:
            plan.revise(client.hooks.file, partial(hook_entries.updated, client.hooks))
    _clear_unread(plan, clients)


def _take_back(plan: PendingEdits, named: list[Client], hook_only: bool) -> None:
    """Clients share files, and what one that stays connected still reads is kept."""
    leaving = named or list(CLIENTS.values())
    for client in () if hook_only else leaving:
        for file in client.files:
            if not any(file == other.files[0] for other in CLIENTS.values() if other not in leaving):
                plan.revise(file, partial(_without_server, client, file))
    staying = [each for each in CLIENTS.values() if each not in leaving and _has_server(plan, each)]
    for client in leaving:
        if hook_only or all(client.hooks != other.hooks for other in staying):
            plan.revise(client.hooks.file, partial(hook_entries.without_hooks, client.hooks))
    if hook_only:
        return
    _clear_unread(plan, leaving)
    if not named:
        plan.revise(README, lambda text: "" if text.replace("\r\n", "\n") == README_TEXT else text)


def _clear_unread(plan: PendingEdits, clients: list[Client]) -> None:
    """Take the passage out of those of some clients' instructions in which no connected client is to find it."""
    still_read = set(_instructions_in_use(plan))
    for file in (file for client in clients for file in client.instructions):
        with suppress(Refused):
            if plan.real(file) not in still_read:
                plan.revise(file, without_passage)


def _settings(plan: PendingEdits, client: Client) -> str:
    return next(filter(plan.exists, client.files), client.files[0])


def _instructions(plan: PendingEdits, client: Client) -> str:
    """The file with the project's own words for a client. One that has only the passage must not hide it."""
    own = (file for file in client.instructions if plan.exists(file) and plan.ask(file, without_passage).strip())
    return next(own, client.instructions[0])


def _instructions_in_use(plan: PendingEdits) -> Iterator[str]:
    for client in CLIENTS.values():
        with suppress(KenningError):
            if _has_server(plan, client):
                yield plan.real(_instructions(plan, client))


def _unconnected(plan: PendingEdits) -> Iterator[str]:
    return (name for name, each in CLIENTS.items() if any(map(plan.exists, each.signs)) and not _has_server(plan, each))


def _has_server(plan: PendingEdits, client: Client) -> bool:
    with suppress(KenningError):
        file = _settings(plan, client)
        return plan.ask(file, lambda text: _with_server(client, file, text) == text)
    return False


def _with_server(client: Client, file: str, text: str) -> str:
    """An entry that is there already stays as it is, since its user may have added flags."""
    if file.endswith(".toml"):
        (table,) = client.servers
        is_there = toml_edits.has(text, table, PROGRAM)
        return text if is_there else toml_edits.with_table(text, table, PROGRAM, client.entry)
    path = _server_path(client, text)
    return text if json_edits.value_at(text, path) is not None else json_edits.with_member(text, path, client.entry)


def _without_server(client: Client, file: str, text: str) -> str:
    if file.endswith(".toml"):
        return toml_edits.without_table(text, client.servers[0], PROGRAM)
    return json_edits.without(text, _server_path(client, text))


def _server_path(client: Client, text: str) -> tuple[str, ...]:
    is_deep = json_edits.value_at(text, client.servers) is not None
    is_shallow = json_edits.value_at(text, (client.servers[0], PROGRAM)) is not None
    return (*(client.servers if is_deep and not is_shallow else client.servers[:1]), PROGRAM)


def _warnings(plan: PendingEdits, clients: dict[str, Client]) -> Iterator[str]:
    if clients and not shutil.which(PROGRAM):
        yield f"`{PROGRAM}` is not on PATH, where the agent will look for it; add it, or give the entry its full path"
    created = {edit.path for edit in plan.edits() if edit.action == "created"}
    for name, client in CLIENTS.items():
        first = client.instructions[0]
        if first in created and (name in clients or any(map(plan.exists, client.signs))):
            with suppress(KenningError):
                if (hidden := _instructions(plan, client)) != first:
                    yield f"{name} will read the new {first} in place of {hidden}; move those words there"


def _approvals(clients: dict[str, Client], hook: bool) -> Iterator[str]:
    for name, client in clients.items():
        if steps := [step for step in (client.approval, hook and client.hook_approval) if step]:
            yield f"in {name}, {', and '.join(steps)}"
