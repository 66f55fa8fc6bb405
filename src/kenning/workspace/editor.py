"""What the language server needs: one editor's session, and the plain data in which it answers."""

from kenning.features.editor import (
    Completions,
    Cursor,
    Diagnostic,
    EditorAction,
    EditorSession,
    Extent,
    Labelled,
    Lens,
    LensPart,
    Sidebar,
    Tooltip,
    Urgency,
    Verb,
)
from kenning.parse.specs import is_prose
from kenning.worktree.files import resolved

__all__ = [
    "Completions",
    "Cursor",
    "Diagnostic",
    "EditorAction",
    "EditorSession",
    "Extent",
    "Labelled",
    "Lens",
    "LensPart",
    "Sidebar",
    "Tooltip",
    "Urgency",
    "Verb",
    "is_prose",
    "resolved",
]
