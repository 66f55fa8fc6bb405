"""`init`: makes `.knowledge/`, and registers Kenning with agent clients in the project's own files."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from kenning.features.setup import json_edits, toml_edits
from kenning.features.setup.clients import CLIENTS, HOOK_COMMAND, PROGRAM, Client, Hook
from kenning.features.setup.plan import FileEdit, PendingEdits
from kenning.features.setup.prose import README, README_TEXT, with_passage, without_passage
from kenning.model.errors import BadRequest, KenningError, Refused
from kenning.worktree.files import hide_temporaries
from kenning.worktree.location import Location

_RUNS_HOOK = rf"\b{HOOK_COMMAND}\b"
_ONLY_RUNS_HOOK = rf"\A[^;&|\n]*{HOOK_COMMAND}\Z"
"""A command in which the user has joined something else to the hook is theirs."""


@dataclass(frozen=True)
class Setup:
    """The files that `init` changed or, in a dry run, would change."""

    items: tuple[FileEdit, ...]
    warnings: tuple[str, ...]
    dry_run: bool


def init(location: Location, agents: Sequence[str], hook: bool, dry_run: bool, remove: bool) -> Setup:
    """Set a workspace up, or take that back. Notes are never touched."""
    clients = {name: _client(name) for name in (each.strip().lower() for typed in agents for each in typed.split(","))}
    if hook and not clients and not remove:
        raise BadRequest("say whose hook it is, as in `kenning init --agent claude --hook`")
    plan = PendingEdits(location.root)
    if remove:
        _take_back(plan, list(clients.values()), hook)
    else:
        _set_up(plan, list(clients.values()), hook)
    if not dry_run:
        hide_temporaries(location)
        plan.write()
    return Setup(plan.edits(), () if remove else tuple(_warnings(clients, hook)), dry_run)


def _client(name: str) -> Client:
    if name not in CLIENTS:
        raise BadRequest(f"there is no agent {name!r}; use {', '.join(CLIENTS)}")
    return CLIENTS[name]


def _set_up(plan: PendingEdits, clients: list[Client], hook: bool) -> None:
    plan.edit(README, lambda text: text or README_TEXT)
    for client in clients:
        plan.edit(client.file, partial(_with_server, client))
        plan.edit(client.instructions, with_passage)
        if hook and client.hook:
            plan.edit(client.hook.file, partial(_with_hook, client.hook))


def _take_back(plan: PendingEdits, named: list[Client], hook_only: bool) -> None:
    clients = named or list(CLIENTS.values())
    for hook in filter(None, (client.hook for client in clients)):
        plan.take_back(hook.file, partial(_without_hook, hook))
    if hook_only:
        return
    for client in clients:
        plan.take_back(client.file, partial(_without_server, client))
    still_read = set(_instructions_in_use(plan))
    for client in clients:
        with suppress(Refused):
            if plan.real(client.instructions) not in still_read:
                plan.take_back(client.instructions, without_passage)
    if not named:
        plan.take_back(README, lambda text: "" if text.replace("\r\n", "\n") == README_TEXT else text)


def _instructions_in_use(plan: PendingEdits) -> Iterator[str]:
    """The instructions of the clients that have the server. Two clients may share a file."""
    for client in CLIENTS.values():
        with suppress(KenningError):
            if plan.ask(client.file, partial(_has_server, client)):
                yield plan.real(client.instructions)


def _has_server(client: Client, text: str) -> bool:
    if client.file.endswith(".toml"):
        return toml_edits.has(text, client.servers, PROGRAM)
    return json_edits.value_at(text, (client.servers, PROGRAM)) is not None


def _with_server(client: Client, text: str) -> str:
    """An entry that is there already stays as it is, since its user may have added flags."""
    if _has_server(client, text):
        return text
    if client.file.endswith(".toml"):
        return toml_edits.with_table(text, client.servers, PROGRAM, client.entry)
    return json_edits.with_member(text, (client.servers, PROGRAM), client.entry)


def _without_server(client: Client, text: str) -> str:
    if client.file.endswith(".toml"):
        return toml_edits.without_table(text, client.servers, PROGRAM)
    return json_edits.without(text, (client.servers, PROGRAM))


def _with_hook(hook: Hook, text: str) -> str:
    group = {"matcher": hook.matcher, "hooks": [{"type": "command", "command": HOOK_COMMAND}]}
    return text if _find_hook(hook, text, _RUNS_HOOK) else json_edits.with_item(text, ("hooks", hook.event), group)


def _without_hook(hook: Hook, text: str) -> str:
    path = _find_hook(hook, text, _ONLY_RUNS_HOOK)
    return json_edits.without(text, path) if path else text


def _find_hook(hook: Hook, text: str, command: str) -> json_edits.Path:
    """The path of Kenning's hook, or of its whole group if it is alone there."""
    groups = json_edits.value_at(text, ("hooks", hook.event))
    if not isinstance(groups, list | None):
        raise ValueError(f"its hooks.{hook.event} is not a list")
    for at, group in enumerate(groups or ()):
        members = group.get("hooks") if isinstance(group, dict) else None
        for inner, member in enumerate(members if isinstance(members, list) else ()):
            if isinstance(member, dict) and re.search(command, str(member.get("command"))):
                return ("hooks", hook.event, at, *(("hooks", inner) if members != [member] else ()))
    return ()


def _warnings(clients: dict[str, Client], hook: bool) -> Iterator[str]:
    if clients and not shutil.which(PROGRAM):
        yield f"`{PROGRAM}` is not on PATH, where the agent will look for it; add it, or give the entry its full path"
    yield from (f"there is no hook for {name}" for name, client in clients.items() if hook and not client.hook)
