"""What a tool call edits, in the spellings of all the clients."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

_EDITING = r"(?i)edit|write|replace|patch|create|delete|^$"
"""In a tool's name. VS Code runs a hook for every tool, whatever its pattern says."""
_PATHS = ("file_path", "filePath", "notebook_path", "target_file", "path")
_OLD, _NEW = ("old_string", "oldString", "old_str"), ("new_string", "newString", "new_str")
_CONTENTS = ("content", "contents", "file_text")
_LISTS = ("edits", "replacements", "files")
_PATCHES = ("command", "input", "patch", "patchText")
_PATCHED = r"(?m)^[ \t]*\*\*\* ((?:Add|Update|Delete) File|Move to): (.+)"


@dataclass
class ToolEdit:
    """What is done to one file. With neither replacements nor a content, any part of it may be meant."""

    replacements: list[tuple[str, str]] = field(default_factory=list)
    content: str | None = None

    def other_side(self, text: str, is_done: bool) -> str | None:
        """What a text will be after this edit or, if it `is_done`, was before it. `None` if that cannot be told."""
        if not self.replacements:
            return None if is_done else self.content
        for pair in reversed(self.replacements) if is_done else self.replacements:
            here, there = (each.replace("\r\n", "\n") for each in (pair[::-1] if is_done else pair))
            if not here or here not in text:
                return None
            text = text.replace(here, there)
        return text


def edits_in(tool: str, given: object) -> dict[str, ToolEdit]:
    """The edit to each file that a tool's input names, directly or in a patch."""
    if isinstance(given, str):
        with suppress(ValueError, RecursionError):
            given = json.loads(given)
    fields = given if isinstance(given, dict) else {"input": given}
    edits: dict[str, ToolEdit] = {}
    if re.search(_EDITING, tool) and not tool.lower().startswith("mcp") and fields.get("command") != "view":
        for part in (fields, *_listed(fields)):
            if path := _text(part, _PATHS) or _text(fields, _PATHS):
                edit, old = edits.setdefault(path, ToolEdit()), _text(part, _OLD)
                edit.replacements += [] if old is None else [(old, _text(part, _NEW) or "")]
                edit.content = _text(fields, _CONTENTS)
    for patch in map(fields.get, _PATCHES):  # A shell may be given one too.
        edits |= _patched("\n".join(map(str, patch)) if isinstance(patch, list) else str(patch))
    return edits


def _listed(fields: Mapping[str, object]) -> Iterator[Mapping[str, object]]:
    for parts in map(fields.get, _LISTS):
        for part in parts if isinstance(parts, list) else ():
            yield part if isinstance(part, dict) else {"path": part}


def _text(fields: Mapping[str, object], keys: tuple[str, ...]) -> str | None:
    return next((each for each in map(fields.get, keys) if isinstance(each, str)), None)


def _patched(patch: str) -> dict[str, ToolEdit]:
    _, *parts = re.split(_PATCHED, patch.replace("\r\n", "\n"))
    edits: dict[str, ToolEdit] = {}
    for action, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        hunks = re.split(r"(?m)^@@.*", body.partition("\n*** End")[0]) if action == "Update File" else []
        edits.setdefault(name.strip(), ToolEdit()).replacements += (_sides(each) for each in hunks if each.strip())
    return edits


def _sides(hunk: str) -> tuple[str, str]:
    lines = hunk.strip("\n").split("\n")
    old, new = ("\n".join(line[1:] for line in lines if not line.startswith(other)) for other in "+-")
    return old, new
