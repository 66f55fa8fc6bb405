"""The `batch` command: many command lines, each read on the same snapshot."""

import json
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from kenning.interfaces.command import Access, Commands
from kenning.interfaces.request import Help, Request, parse_request
from kenning.model.errors import BadRequest, KenningError
from kenning.workspace import Workspace

MAX_REQUESTS = 10_000
"""Every answer of a batch is held in memory until the last is done."""
MAX_LINE = 131_072
"""As much as Linux lets one argument hold. Splitting a longer word would take quadratic time."""
MAX_WORDS = 2000
"""`argparse` takes quadratic time over more flags."""


@dataclass(frozen=True)
class Reply:
    """The answer to one request: its `result`, or else its `error`. It is not `ok` if it would have exited above 0."""

    request: str
    command: str | None
    ok: bool
    result: object
    error: KenningError | None


@dataclass(frozen=True)
class Replies:
    """One reply for each request, in order."""

    items: tuple[Reply, ...]
    ok: bool
    _commands: Commands

    def lines(self) -> Iterator[str]:
        """Each request, and below it what its command would have printed."""
        for at, reply in enumerate(self.items):
            if at:
                yield ""
            yield "$ " + " ".join(reply.request.splitlines())
            answer = reply.error.partial if reply.error else reply.result
            if reply.command and answer is not None:
                yield from self._commands[reply.command].render(answer)
            if reply.error:
                yield f"error: {reply.error}"


def words_of(line: str) -> list[str]:
    """The words of a command line, quoted as for a shell or given as a JSON array. It may start with `kenning`."""
    if len(line) > MAX_LINE:
        raise BadRequest(f"the command has more than {MAX_LINE} characters; give a long text as input, with -")
    try:
        words = json.loads(line) if line.lstrip().startswith("[") else shlex.split(line)
    except (ValueError, RecursionError) as error:
        raise BadRequest(f"cannot split the command into words: {error}; quote it as for a shell") from error
    return checked(words[1:] if words[:1] == ["kenning"] else words)


def checked(words: list[str]) -> list[str]:
    """Refuse words that no shell could have passed."""
    if len(words) > MAX_WORDS:
        raise BadRequest(f"the command has more than {MAX_WORDS} words; split it, or give its ids as input, with -")
    if not all(isinstance(word, str) and is_text(word) for word in words):
        raise BadRequest("each word of a command must be a string, with no NUL character or lone surrogate")
    return words


def is_text(given: str) -> bool:
    """Whether a string from JSON could also have come from a terminal."""
    return not re.search(r"[\0\ud800-\udfff]", given)


def batch(
    workspace: Workspace, commands: Commands, requests: Sequence[str], admit: Callable[[Request], object] | None = None
) -> Replies:
    """Answer each request. `admit` may refuse one before it runs."""
    lines = [line for line in requests if not line.startswith("#")]
    if len(lines) > MAX_REQUESTS:
        raise BadRequest(f"a batch takes at most {MAX_REQUESTS} requests, not {len(lines)}; split it")
    named: dict[str, str] = {}

    def run(line: str, held: Workspace) -> object:
        request = _parsed(commands, line)
        named[line] = request.command.name
        if admit:
            admit(request)
        return request.call(held)

    answers = workspace.batch(partial(run, line) for line in lines).items
    replies = tuple(
        Reply(line, named.get(line), not each.error and getattr(each.result, "ok", True), each.result, each.error)
        for line, each in zip(lines, answers, strict=True)
    )
    return Replies(replies, all(reply.ok for reply in replies), commands)


def _parsed(commands: Commands, line: str) -> Request:
    try:
        request = parse_request(commands, words_of(line), _no_input)
    except Help as help:
        raise BadRequest(str(help)) from None
    if request.delegable_access() is not Access.READS or request.command.dispatches:
        raise BadRequest("a batch only reads; run this command by itself")
    if request.workspace != {"path": "."}:
        raise BadRequest("all requests share one snapshot, so a flag that picks it goes to `kenning batch` itself")
    return request


def _no_input() -> str:
    raise BadRequest("a request in a batch has no standard input; give the text in place of the -")
