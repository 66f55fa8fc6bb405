"""The command's standard streams: their encoding, the bound on input, and readers that go away."""

import io
import os
import sys
from collections.abc import Callable, Iterable
from typing import TextIO

from kenning.interfaces.terminal import harmless
from kenning.model.errors import BadRequest

MAX_INPUT_BYTES = 128 << 20
"""More than any log or document that a person pipes in, and little enough to hold in memory."""


def use_utf8() -> None:
    """Keep the locale out of ids and answers. Only a terminal is written to in the locale's encoding."""
    if sys.getfilesystemencoding() != "utf-8":  # Python settles how file names are decoded when it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=_encoding(stream), errors="backslashreplace", newline="\n")


def read_input() -> bytes:
    """All of standard input."""
    try:
        content = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1) if sys.stdin else b""
    except OSError as error:
        raise BadRequest(f"cannot read standard input: {error.strerror}") from error
    if len(content) > MAX_INPUT_BYTES:
        raise BadRequest(f"standard input has more than {MAX_INPUT_BYTES >> 20} MiB; give only the part that matters")
    return content


def print_lines(lines: Iterable[str], stream: TextIO | None, before: Callable[[], None] = lambda: None) -> None:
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


def _encoding(stream: TextIO) -> str:
    """An 8-bit terminal would take some bytes of UTF-8 for controls. A Windows console always takes UTF-8."""
    if os.name != "posix" or not stream.isatty():
        return "utf-8"
    from locale import getencoding

    return getencoding()
