"""One tool call, from its parameters to its text. It blocks, and knows nothing of the protocol."""

from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

from kenning.interfaces.batch import is_text
from kenning.interfaces.command import Access
from kenning.interfaces.mcp.gate import Gate
from kenning.interfaces.request import Help, parse_request
from kenning.interfaces.text import as_json
from kenning.model.errors import BadRequest, KenningError
from kenning.model.progress import Progress
from kenning.workspace import Workspace

MAX_REQUEST_CHARACTERS = 4_000_000
"""Twice the largest file that is read by default, and more than any model writes at once."""
MAX_ANSWER_CHARACTERS = 200_000
"""`--all` and `export` have no limit of their own, and a model's window has."""

_remarks: ContextVar[list[str]] = ContextVar("remarks")


@dataclass(frozen=True)
class ToolResult:
    """What the model is told. A check that finds faults, or a read that finds only some of its ids, is no error."""

    text: str
    is_error: bool = False


def answer(gate: Gate, name: str, parameters: Mapping[str, Any], progress: Progress) -> ToolResult:
    """Run a call. An exception from `progress` cancels it, at the latest just before it writes."""
    remarks: list[str] = []
    _remarks.set(remarks)
    try:
        text = _bounded(_lines(gate, name, parameters, progress))
    except Help as help:
        return ToolResult(str(help))
    except KenningError as error:
        return ToolResult(_bounded([f"{error.code}: {error}"]), is_error=True)
    return ToolResult("\n".join([text, *dict.fromkeys(remarks)]))


def remark(message: object, *_: Any, **__: Any) -> None:
    """Add a warning to the answer of the call that raised it, since a model does not see standard error."""
    _remarks.get([]).append(f"warning: {message}")


def _lines(gate: Gate, name: str, parameters: Mapping[str, Any], progress: Progress) -> Iterable[str]:
    tool = gate.tool(name)
    call = tool.call(parameters)
    if sum(map(len, [*call.words, call.input or ""])) > MAX_REQUEST_CHARACTERS:
        raise BadRequest(f"the request has more than {MAX_REQUEST_CHARACTERS} characters; split it")
    usual = gate.root
    gate, request = gate.route(parse_request(gate.commands, call.words, partial(_given, call.input)))
    if gate.root != usual:
        _remarks.get().append(f"this is about {gate.root}; to ask there again, start each path with that, or give -C")
    if gate.admit(tool, request) is not Access.READS:
        # Waiting for the index is the slow part, and a write that was cancelled meanwhile must not happen after it.
        Workspace(gate.root, progress=progress).index()
        progress("writing", 0, 0)
    try:
        return request.render(request.call(Workspace(**request.workspace | {"path": gate.root}, progress=progress)))
    except KenningError as error:
        if not error.partial:
            raise
        return [as_json(error)] if request.json else [*request.salvage(error), "", f"{error.code}: {error}"]


def _given(text: str | None) -> str:
    if text is None:
        raise BadRequest("an argument of - stands for the `input` parameter, which was not given")
    if not is_text(text):
        raise BadRequest("`input` has a NUL character or a lone surrogate, so it is not text")
    return text


def _bounded(lines: Iterable[str]) -> str:
    """The lines as one text. One of them can be a whole file, so the cut may fall inside it."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line) + 1
        if size > MAX_ANSWER_CHARACTERS:
            head = "\n".join(kept)[:MAX_ANSWER_CHARACTERS]
            head = head.rpartition("\n")[0] or head
            return f"{head}\ncut after {len(head)} characters; ask for less, or run this at the command line"
    return "\n".join(kept)
