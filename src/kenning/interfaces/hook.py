"""The `hook` command: shows an agent the notes that govern the files that it is about to edit.

A client takes exit status 2 to mean that the edit must not happen, so every failure is only a message to the user.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kenning.knowledge.library import ROOT
from kenning.knowledge.listing import NoteItem
from kenning.model.errors import AmbiguousId, BadRequest, KenningError, OutOfScope, UnknownId
from kenning.model.ids import folders, split_id
from kenning.model.notes import PROPOSED, Freshness
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.front_matter import read_front_matter
from kenning.parse.lines import split_lines
from kenning.workspace import Workspace

_MAX_NOTES = 12
_TEXT_TOKENS = 800
"""Notes are shown whole up to this many tokens in all, and then by title."""
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+?)\r?$", re.MULTILINE)


def hook(workspace: Workspace, text: str) -> dict[str, object]:
    """The reply to a client's hook event, which is given as JSON. It is empty when no note applies."""
    try:
        event = _event(text)
        paths = _paths(event, workspace.root)
        lines = list(_lines(workspace, paths))
    except KenningError as error:
        return {"systemMessage": f"kenning: {error}"}
    output = {"hookEventName": event.get("hook_event_name", "PreToolUse"), "additionalContext": "\n".join(lines)}
    return {"hookSpecificOutput": output} if lines else {}


def _event(text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(event := json.loads(text), dict) and isinstance(event.get("tool_input"), dict):
            return event
    raise BadRequest("the hook takes an agent's tool event, as a JSON object with `tool_input`")


def _paths(event: dict[str, Any], root: str) -> list[str]:
    """The files in the workspace that a tool names, directly or in a patch."""
    given = event["tool_input"]
    named = [given.get("file_path"), *_PATCHED.findall(str(given.get("command", "")))]
    files = (os.path.join(root, str(event.get("cwd", "")), each) for each in named if isinstance(each, str))
    real = (os.path.realpath(file) for file in files if "\0" not in file)
    inside = os.path.join(root, "")
    return [file.removeprefix(inside).replace(os.sep, "/") for file in dict.fromkeys(real) if file.startswith(inside)]


def _lines(workspace: Workspace, paths: list[str]) -> Iterator[str]:
    notes = list({note.id: note for path in paths for note in _governing(workspace, path)}.values())
    if not notes:
        return
    yield f"Notes that govern {', '.join(paths)}:"
    left = _TEXT_TOKENS
    readings = workspace.read(*(note.id for note in notes[:_MAX_NOTES])).items
    for note, reading in zip(notes, readings, strict=False):
        proposed = " proposed," if note.status == PROPOSED else ""
        yield f"\n{note.id}{proposed} {note.freshness}: {note.why}; {note.via}"
        if note.tokens <= left:
            left -= note.tokens
            lines = split_lines(reading.text)
            yield from filter(str.strip, lines[read_front_matter(lines).end :])
        else:
            yield f"{note.title} ({note.tokens} tokens: `kenning read {note.id}`)"
    if len(notes) > _MAX_NOTES:
        yield f"\n{len(notes) - _MAX_NOTES} more; `kenning note list --for PATH` lists them"


def _governing(workspace: Workspace, path: str) -> list[NoteItem]:
    """The live notes on a file, in it or above it. The client has read its own instructions already."""
    try:
        notes = workspace.note.list(for_=path, limit=None).items
    except (AmbiguousId, UnknownId, OutOfScope):
        return []
    live = (note for note in notes if note.freshness is not Freshness.INVALID)
    # The path of a new file may be taken for the name of another.
    ways = {f"governs {place}" for place in (path, *folders(path), ROOT)}
    return [note for note in live if split_id(note.via)[0] in ways and place_of(note.path) is not Place.RULES]
