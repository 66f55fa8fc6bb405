"""Documents and captures: text that lives in the journal and in no file of the work tree.

The index holds each as if it were a file whose path is its id.
"""

import re
from enum import StrEnum

from kenning.model.errors import BadRequest

DOCUMENT, CAPTURE = "doc:", "capture:"
DIGITS = 16


def is_stored(path: str) -> bool:
    """Whether a path is that of a document or capture."""
    return path.startswith((DOCUMENT, CAPTURE)) and bool(re.fullmatch(f"[a-z]+:[0-9a-f]{{{DIGITS}}}", path))


def fenced(text: str) -> str:
    """`text` with a mark before every line, however that line began, so that none can pass for Kenning's own."""
    return "".join(f"| {line}".rstrip() + "\n" for line in text.splitlines())


class Trust(StrEnum):
    """How far a text can be believed, from most to least."""

    BUILTIN = "builtin"
    WORKSPACE = "workspace"
    TOOL = "tool"
    MODEL = "model"
    REMOTE_APPROVED = "remote-approved"
    LOCAL_UNTRUSTED = "local-untrusted"
    REMOTE_UNTRUSTED = "remote-untrusted"

    @staticmethod
    def named(name: str) -> "Trust":
        """The class that a user typed."""
        if (typed := name.strip().lower().replace("_", "-")) not in tuple(Trust):
            raise BadRequest(f"there is no trust class {name!r}; from most to least they are {', '.join(Trust)}")
        return Trust(typed)

    @staticmethod
    def least(*trusts: "Trust") -> "Trust":
        """The least trusted of some classes."""
        return max(trusts, key=lambda trust: trust.rank)

    @property
    def rank(self) -> int:
        """0 for the most trusted."""
        return list(Trust).index(self)


TRUST_BY_ORIGIN = {"user": Trust.WORKSPACE, "tool": Trust.TOOL, "derivation": Trust.TOOL, "llm": Trust.MODEL}
"""The most that each origin can be trusted, which is also its default."""


def origin_named(name: str) -> str:
    """The origin that a user typed."""
    if (typed := name.strip().lower()) not in TRUST_BY_ORIGIN:
        raise BadRequest(f"an origin is one of {', '.join(TRUST_BY_ORIGIN)}, not {name!r}")
    return typed
