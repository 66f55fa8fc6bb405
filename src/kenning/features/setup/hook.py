"""The `hook` command: shows an agent the notes that govern the files that it is about to edit.

A client takes exit status 2 to mean that the edit must not happen, so every failure is only a message to the user.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kenning.features.notes import ROOT, Governor, Library, Verdicts
from kenning.graph.snapshot import Snapshot
from kenning.graph.source import Source
from kenning.model.errors import BadRequest, KenningError
from kenning.model.ids import file_id, folders, name_of
from kenning.model.notes import PROPOSED, Freshness
from kenning.model.offers import offer
from kenning.model.progress import silent
from kenning.model.scope import KNOWLEDGE, Omission
from kenning.parse.knowledge import Place, place_of
from kenning.parse.knowledge.body import below_front_matter
from kenning.parse.languages.json import read_json
from kenning.sync.trees import find_workspace
from kenning.text.decoding import text_of
from kenning.text.secrets import without_tokens
from kenning.text.tokens import estimate

_MAX_FILES = 100
"""Of a patch to more, only so many are looked up, since the agent is waiting."""
_MAX_NOTES = 12
_TEXT_TOKENS = 800
"""Notes are shown whole up to this many tokens in all, and then by title."""
_PATCHED = re.compile(r"^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def answer_hook(root: str, content: bytes) -> dict[str, object]:
    """The reply to a client's hook event. It is empty when no note applies."""
    try:
        event = _event(content)
        projects = _projects(_paths(event, root), root)
        context = "\n".join(filter(None, (_context(folder, paths) for folder, paths in projects.items())))
    except KenningError as error:
        return {"systemMessage": f"kenning: {error}"}
    output = {"hookEventName": event.get("hook_event_name") or "PreToolUse", "additionalContext": context}
    return {"hookSpecificOutput": output} if context else {}


def _event(content: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(event := read_json(text_of(content)), dict) and isinstance(event.get("tool_input"), dict):
            return event
    raise BadRequest("the hook takes an agent's tool event, as a JSON object with `tool_input`")


def _paths(event: dict[str, Any], root: str) -> list[str]:
    """The files in the workspace that a tool names, directly or in a patch."""
    given, inside, paths = event["tool_input"], os.path.join(root, ""), list[str]()
    patched = dict.fromkeys(name.strip() for name in _PATCHED.findall(str(given.get("command", ""))))
    for name in [given.get("file_path"), given.get("notebook_path"), *patched][: _MAX_FILES + 2]:
        with suppress(TypeError, ValueError, OSError):  # No file has such a name.
            file = os.path.realpath(os.path.join(root, event.get("cwd") or "", name))
            if file.startswith(inside):
                paths.append(file_id(file.removeprefix(inside).replace(os.sep, "/")))
    return list(dict.fromkeys(paths))


def _projects(paths: list[str], root: str) -> dict[str, list[str]]:
    """The paths in each project that holds some. A folder that was not set up must not be indexed for an agent."""
    projects: dict[str, list[str]] = {}
    for path in paths:
        for folder in (*folders(path), ""):
            if os.path.isdir(os.path.join(root, name_of(folder), KNOWLEDGE)):
                projects.setdefault(os.path.join(root, name_of(folder)), []).append(path.removeprefix(folder))
    return projects


def _context(root: str, paths: list[str]) -> str:
    return Source(find_workspace(root), silent).read(lambda snapshot: "\n".join(_lines(snapshot, paths)))


def _lines(snapshot: Snapshot, paths: list[str]) -> Iterator[str]:
    verdicts = Verdicts(Library(snapshot))
    governed = {path: found for path in paths if (found := _governing(verdicts, path))}
    notes = list({each.note.id: each for found in governed.values() for each in found}.values())
    if not notes:
        return
    yield f"Notes that govern {', '.join(governed)}:"
    left = _TEXT_TOKENS
    for note, anchor in notes[:_MAX_NOTES]:
        verdict, text = verdicts.of(note), snapshot.text(snapshot.known(note.id))
        proposed, tokens = " proposed," if note.status == PROPOSED else "", estimate(text)
        yield f"\n{note.id}{proposed} {verdict.freshness}: {verdict.why}; governs {anchor}"
        if tokens <= left:
            left -= tokens
            yield from filter(str.strip, below_front_matter(without_tokens(text)))
        else:
            yield f"{note.title} ({tokens} tokens: {offer('read', note.id)})"
    if len(notes) > _MAX_NOTES:
        yield f"\n{len(notes) - _MAX_NOTES} more; `kenning note list --for PATH` lists them"


def _governing(verdicts: Verdicts, path: str) -> list[Governor]:
    """The live notes on a file, in it or above it. The client has read its own instructions already."""
    library = verdicts.library
    blocks, omission = library.snapshot.blocks_in(path), library.snapshot.scope.omits(path)
    if omission in (Omission.DENIED, Omission.SECRET) or (omission and not blocks):
        return []
    edited = library.note_at(blocks[0]) if blocks else None
    places = [edited.id] if edited else [*(block.id for block in blocks), *folders(path), ROOT]
    found = [each for each in library.governors_of(places) if place_of(each.note.path) is not Place.RULES]
    verdicts.prepare(each.note for each in found)
    return [each for each in found if verdicts.own(each.note).freshness is not Freshness.INVALID]
