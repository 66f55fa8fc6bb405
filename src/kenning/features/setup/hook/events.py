"""An agent client's event, and the reply to it. Clients run each other's hooks, so the event says whose it is."""

from contextlib import suppress
from enum import Enum, auto
from typing import Any

from kenning.model.errors import BadRequest
from kenning.parse.languages.json import read_json
from kenning.text.decoding import text_of

Reply = dict[str, object]


class Moment(Enum):
    """Where an agent is in its turn."""

    BEGINNING = auto()
    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()
    FINISHING = auto()


_MOMENTS = {
    **dict.fromkeys(("sessionstart", "userpromptsubmit", "beforesubmitprompt", "beforeagent"), Moment.BEGINNING),
    **dict.fromkeys(("pretooluse", "beforetool"), Moment.BEFORE_TOOL),
    **dict.fromkeys(("posttooluse", "aftertool"), Moment.AFTER_TOOL),
    **dict.fromkeys(("stop", "afteragent"), Moment.FINISHING),
}


class HookEvent:
    """One event. A field that is missing or of another type is taken as empty."""

    def __init__(self, content: bytes) -> None:
        self._fields = _object(content)
        self.tool = self._text("tool_name", "toolName")
        self.tool_input = self._fields.get("tool_input", self._fields.get("toolArgs"))
        self.name = self._text("hook_event_name", "hookEventName") or ("PreToolUse" if self.tool_input else "")
        if not self.name:
            raise BadRequest("the hook takes an agent's event, as a JSON object with `hook_event_name` or `tool_input`")
        self.conversation = self._text("conversation_id", "session_id", "sessionId")
        self.listener = self._text("agent_id")
        """The subagent, which has not heard what the others have."""

    @property
    def moment(self) -> Moment | None:
        """`None` for an event at which there is nothing to do, such as the end of a turn that the user cut short."""
        moment = None if self._text("status") in ("aborted", "error") else _MOMENTS.get(self.name.lower())
        # Cursor also runs Claude Code's hooks, and refuses an edit if the reply before it is anything but a verdict.
        return None if self._is_cursors and moment is Moment.BEFORE_TOOL else moment

    @property
    def folders(self) -> list[str]:
        """Where the agent works, with its current folder first."""
        roots = self._fields.get("workspace_roots")
        named = [self._text("cwd"), *(roots if isinstance(roots, list) else ())]
        return [each for each in named if each and isinstance(each, str)]

    @property
    def was_sent_back(self) -> bool:
        """Whether a hook has already kept the agent from finishing this turn."""
        return bool(self._fields.get("stop_hook_active") or self._fields.get("loop_count"))

    def adding(self, context: str) -> Reply:
        """The reply that adds to what the model is told of its tool call."""
        if self._is_cursors:
            return {"additional_context": context}
        nested: Reply = {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": context}}
        return nested | ({"additionalContext": context} if self._is_copilots else {})

    def sending_back(self, reason: str) -> Reply:
        """The reply that has the agent go on."""
        if self._is_cursors:
            return {"followup_message": reason}
        decision: Reply = {"decision": "block", "reason": reason}
        nested = {"hookSpecificOutput": {"hookEventName": self.name, **decision}}
        return decision | (nested if self._is_copilots else {})

    @property
    def _is_cursors(self) -> bool:
        return "cursor_version" in self._fields or "conversation_id" in self._fields

    @property
    def _is_copilots(self) -> bool:
        """VS Code and Copilot CLI send alike, and read a reply at different depths. Codex refuses one with both."""
        return "timestamp" in self._fields and not self.name.startswith("After")

    def _text(self, *keys: str) -> str:
        return next((found for key in keys if isinstance(found := self._fields.get(key), str) and found), "")


def _object(content: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(found := read_json(text_of(content)), dict):
            return found
    return {}
