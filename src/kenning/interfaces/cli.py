"""The `kenning` command: runs one request, prints its answer, and maps its outcome to an exit code."""

import io
import sys
import warnings
from collections.abc import Sequence
from contextlib import closing
from itertools import takewhile
from typing import Any

from kenning.interfaces.commands import COMMANDS
from kenning.interfaces.request import Help, Request, parse_request
from kenning.interfaces.streams import print_lines, read_input
from kenning.interfaces.terminal import ProgressBar
from kenning.interfaces.text import as_json
from kenning.model.errors import KenningError
from kenning.workspace import Workspace


def run(words: Sequence[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        request = parse_request(COMMANDS, words, read_input)
        if request.arguments.get("watch") and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True)
        if _is_person() and any(argument.name == "--by" for argument in request.command.arguments):
            request.arguments.setdefault("by", "person")
        with closing(ProgressBar()) as progress, warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print_lines([f"kenning: {message}"], sys.stderr)
            try:
                answer = request.roam() if request.command.roams else _answer(request, progress)
            except KenningError as error:
                print_lines(request.salvage(error), sys.stdout, before=progress.close)
                raise
            print_lines(request.render(answer), sys.stdout, before=progress.close)
        return 0 if getattr(answer, "ok", True) else 1
    except Help as help:
        print_lines([str(help)], sys.stdout)
        return 0
    except KenningError as error:
        if "--json" in takewhile(lambda word: word != "--", words):
            print_lines([as_json(error)], sys.stdout)
        else:
            print_lines([], sys.stdout)  # A stream's lines so far are still in the buffer, which no exit will flush.
            print_lines([f"kenning: {error}"], sys.stderr)
        return error.exit_code


def _answer(request: Request, progress: ProgressBar) -> Any:
    workspace = Workspace(**request.workspace, progress=progress)
    return request._replace(arguments=_arguments(request, workspace.root)).call(workspace)


def _arguments(request: Request, root: str) -> dict[str, Any]:
    if not request.arguments:  # `index` has none, and must start quickly.
        return {}
    from kenning.interfaces.relative import from_root

    return from_root(request, root)


def _is_person() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
