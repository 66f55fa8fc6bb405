"""The `kenning` command: runs one request, prints its answer, and maps its outcome to an exit code."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import NoReturn, TextIO

from kenning.interfaces.request import Help, parse_request
from kenning.interfaces.terminal import ProgressBar, harmless
from kenning.interfaces.text import as_json
from kenning.model.errors import BadRequest, KenningError
from kenning.workspace import Workspace

_INTERRUPTED = 130


def main() -> NoReturn:
    """The entry point."""
    gc.set_threshold(200_000, 50, 50)  # A command makes millions of small objects and few cycles.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = _INTERRUPTED
    gc.freeze()  # Else Python walks every object once more on its way out.
    sys.exit(code)


def run(words: Sequence[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        request = parse_request(words, _read_input)
        if request.arguments.get("watch") and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True)
        if _is_person() and any(argument.name == "--by" for argument in request.command.arguments):
            request.arguments.setdefault("by", "person")
        with closing(ProgressBar()) as progress, warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: _print([f"kenning: {message}"], sys.stderr)
            answer = request.command.call(Workspace(**request.workspace, progress=progress), request.arguments)
            _print(request.render(answer), sys.stdout, before=progress.close)
        return 0 if getattr(answer, "ok", True) else 1
    except Help as help:
        _print([str(help)], sys.stdout)
        return 0
    except KenningError as error:
        if "--json" in words:
            _print([as_json(error)], sys.stdout)
        else:
            _print([f"kenning: {error}"], sys.stderr)
        return error.exit_code


def _is_person() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def _read_input() -> bytes:
    return sys.stdin.buffer.read() if sys.stdin else b""


def _print(lines: Iterable[str], stream: TextIO | None, before: Callable[[], None] = lambda: None) -> None:
    """Print lines. A reader that stops listening, as `head` does, is no error."""
    if stream is None:
        return
    try:
        for line in map(harmless, lines) if stream.isatty() else lines:
            before()
            stream.write(line + "\n")
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # Else Python tries to flush again at exit.
        if not isinstance(error, BrokenPipeError):
            raise BadRequest(f"cannot write the answer: {error.strerror}") from error
