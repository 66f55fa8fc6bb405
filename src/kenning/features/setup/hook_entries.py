"""Adds Kenning's hooks to the text of a client's file, brings them up to date, or takes them out."""

import re
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from kenning.features.setup import json_edits
from kenning.features.setup.clients import PROGRAM, HookTable, Plugin
from kenning.features.setup.prose import line_end

_BARE = f"{PROGRAM} hook"
_COMMAND = f"{_BARE}; exit 0"
"""Some clients deny an edit whose hook fails, and a teammate may lack Kenning. Both sh and PowerShell take this."""
_ONLY_RUNS_HOOK = rf"[^;&|\n]*{_BARE}(; exit 0)?"
"""A command in which the user has joined something else to the hook is theirs."""
_OUTDATED = {"command": _BARE, "matcher": "read_file|write_file"}
"""What Kenning 0.1 wrote."""


class _Entry(NamedTuple):
    """A command that runs the hook."""

    command: str
    path: json_edits.Path
    whole: json_edits.Path
    """That of its group, if it is alone there."""
    matcher: object


def with_hooks(hooks: HookTable | Plugin, text: str) -> str:
    """`text` with a hook at each event. A user's own way to start it, as in `uv run kenning hook`, is followed."""
    if isinstance(hooks, Plugin):
        return updated(hooks, text) if text else _script(hooks)
    text = updated(hooks, text)
    known = (entry.command for event in hooks.events for entry in _entries(hooks, event, text))
    command = next((each for each in known if re.fullmatch(_ONLY_RUNS_HOOK, each)), _COMMAND)
    if not hooks.is_grouped:
        text = json_edits.with_default(text, ("version",), 1)
    for event, tools in hooks.events.items():
        if not any(_entries(hooks, event, text)):
            action = {"type": "command", "command": command, **(hooks.extra if command == _COMMAND else {})}
            matcher = {"matcher": tools} if tools else {}
            entry = {**matcher, "hooks": [action]} if hooks.is_grouped else {**action, **matcher}
            text = json_edits.with_item(text, ("hooks", event), entry)
    return text


def updated(hooks: HookTable | Plugin, text: str) -> str:
    """`text` with today's form of what an earlier `init` wrote, unless its user has changed that."""
    if isinstance(hooks, Plugin):
        return _script(hooks).replace("\n", line_end(text)) if _is_ours(hooks, text) else text
    for event, tools in hooks.events.items():
        for entry in list(_entries(hooks, event, text)):
            if entry.command == _OUTDATED["command"]:
                text = json_edits.with_string(text, (*entry.path, "command"), _COMMAND)
                for key, each in hooks.extra.items():
                    text = json_edits.with_default(text, (*entry.path, key), each)
            if entry.matcher == _OUTDATED["matcher"]:
                text = json_edits.with_string(text, (*entry.whole, "matcher"), tools)
    return text


def without_hooks(hooks: HookTable | Plugin, text: str) -> str:
    """`text` without the hooks that do nothing else."""
    if isinstance(hooks, Plugin):
        return "" if _is_ours(hooks, text) else text
    for event in hooks.events:
        for entry in reversed(list(_entries(hooks, event, text))):
            if re.fullmatch(_ONLY_RUNS_HOOK, entry.command):
                text = json_edits.without(text, entry.whole)
    return json_edits.without(text, ("version",)) if json_edits.value_at(text, ()) == {"version": 1} else text


def _entries(table: HookTable, event: str, text: str) -> Iterator[_Entry]:
    listed = json_edits.value_at(text, ("hooks", event))
    if not isinstance(listed, list | None):
        raise ValueError(f"its hooks.{event} is not a list")
    for at, item in enumerate(listed or ()):
        place = ("hooks", event, at)
        members = item.get("hooks") if table.is_grouped and isinstance(item, dict) else [item]
        for inner, member in enumerate(members if isinstance(members, list) else ()):
            if isinstance(member, dict) and re.search(rf"\b{_BARE}\b", command := str(member.get("command"))):
                path = (*place, "hooks", inner) if table.is_grouped else place
                is_alone = members == [member]
                yield _Entry(command, path, place if is_alone else path, item.get("matcher") if is_alone else None)


def _script(plugin: Plugin) -> str:
    return files(__package__).joinpath(plugin.source).read_text(encoding="utf-8")


def _is_ours(plugin: Plugin, text: str) -> bool:
    return text.splitlines()[:1] == _script(plugin).splitlines()[:1]
