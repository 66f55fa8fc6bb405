"""Answers one event. A client may deny an edit whose hook fails, so every failure is only a message to the user."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from kenning.features.setup.hook.conversation import Conversation
from kenning.features.setup.hook.edits import ToolEdit, edits_in
from kenning.features.setup.hook.events import HookEvent, Moment, Reply
from kenning.features.setup.projects import is_set_up, projects_holding
from kenning.graph.source import Source
from kenning.model.errors import KenningError
from kenning.model.ids import file_id
from kenning.model.progress import silent
from kenning.sync.trees import find_workspace
from kenning.worktree.baseline import baseline_of
from kenning.worktree.location import Location

if TYPE_CHECKING:
    from kenning.features.setup.hook.findings import Finding

Render = Callable[[Sequence["Finding"]], Iterable[str]]

_MAX_FILES = 100
"""Of a patch to more, only so many are looked up, since the agent is waiting."""
_FINISHED = "finished"
"""The fact that the last turn came to its end. After one that was interrupted, the next goes on from its start."""


def answer_hook(start: str, content: bytes, render: Render) -> Reply:
    """The reply to the event of a client that runs the hook in the folder `start`. It is empty if there is no news."""
    try:
        return _reply(start, HookEvent(content), render)
    except Exception as error:
        return {"systemMessage": f"kenning: {error if isinstance(error, KenningError) else repr(error)}"}


def _reply(start: str, event: HookEvent, render: Render) -> Reply:
    edits = edits_in(event.tool, event.tool_input)
    if event.moment is None or (event.moment in (Moment.BEFORE_TOOL, Moment.AFTER_TOOL) and not edits):
        return {}
    folders = [folder for each in event.folders if os.path.isdir(folder := os.path.join(start, each))] or [start]
    homes = [find_workspace(folder) for folder in dict.fromkeys([*folders, start])]
    if event.moment is Moment.BEGINNING:
        for conversation in _conversations(homes, event):
            if conversation.drop(_FINISHED) or not conversation.baseline:
                conversation.baseline = baseline_of(conversation.location, conversation.baseline)
        return {}
    if event.moment is Moment.FINISHING:
        conversations = list(_conversations(homes, event))
        reviews = () if event.was_sent_back else (_review(each, render) for each in conversations)
        reason = "\n\n".join(filter(None, reviews))
        for conversation in conversations:  # Also if sent back, since some clients make that a turn of its own.
            conversation.is_news(_FINISHED)
        return event.sending_back(reason) if reason else {}
    by_project = _by_project(homes, folders[0], edits)
    context = "\n".join(filter(None, (_notes(homes, *each, event) for each in by_project.items())))
    return event.adding(context) if context else {}


def _conversations(homes: list[Location], event: HookEvent) -> Iterator[Conversation]:
    """One for each project that the agent is in, or has edited."""
    elsewhere = (root for home in homes for root in Conversation(home, event.conversation).elsewhere)
    others = map(find_workspace, filter(os.path.isdir, elsewhere))
    for location in dict.fromkeys([*homes[: max(1, len(event.folders))], *others]):
        if is_set_up(location.root):
            yield Conversation(location, event.conversation)


def _by_project(homes: list[Location], here: str, edits: dict[str, ToolEdit]) -> dict[str, dict[str, ToolEdit]]:
    projects: dict[str, dict[str, ToolEdit]] = {}
    for name, edit in islice(edits.items(), _MAX_FILES):
        with suppress(ValueError, OSError):  # No file has such a name.
            file = os.path.realpath(os.path.join(here, name))
            for root in projects_holding(file, homes):
                projects.setdefault(root, {})[file_id(os.path.relpath(file, root).replace(os.sep, "/"))] = edit
    return projects


def _notes(homes: list[Location], root: str, edits: dict[str, ToolEdit], event: HookEvent) -> str:
    from kenning.features.setup.hook.governing import notes_on

    location, is_done = find_workspace(root), event.moment is Moment.AFTER_TOOL
    conversation = Conversation(location, event.conversation)
    if event.conversation:
        for home in homes:
            Conversation(home, event.conversation).add_elsewhere(root)
        if not conversation.baseline:
            conversation.baseline = baseline_of(location, leaving_out=edits if is_done else ())
    is_news = partial(conversation.is_news, event.listener)
    return Source(location, silent).read(lambda snapshot: notes_on(snapshot, edits, is_done, is_news))


def _review(conversation: Conversation, render: Render) -> str:
    """With no baseline, as when only this event is hooked, all that is uncommitted counts as the agent's."""
    location, then = conversation.location, conversation.baseline
    now, found = baseline_of(location, then), list["Finding"]()
    if then.differing(now) if then else now.versions:
        from kenning.features.setup.hook.findings import findings

        found = Source(location, silent).read(lambda snapshot: findings(snapshot, then, now, conversation.is_news))
    conversation.baseline = now
    heading = f"Kenning has reviewed your change in {location.root}:"
    return "\n".join([heading, *render(found)]) if found else ""
