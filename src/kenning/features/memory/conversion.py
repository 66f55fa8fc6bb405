"""The text of a document, by the type that its bytes show.

A few kilobytes of PDF or DOCX can keep their libraries busy for hours or fill the memory, so those run in a process
of their own, under limits.
"""

import io
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from typing import Any
from zipfile import ZipFile

from kenning.parse.html_text import html_text, is_html
from kenning.text.decoding import decode

MAX_UNPACKED_BYTES = 200_000_000
"""Twice the largest source: the pictures that make a DOCX large are compressed already."""
MAX_MEMORY_BYTES = 2_000_000_000
MAX_SECONDS = 30
"""For any document, and as much again for each megabyte. A dense page of a PDF takes about a twentieth of a second."""

_LIBRARIES = {"PDF": "pypdf", "DOCX": "docx"}
_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(sys.argv[1])"
_LONGEST_COMPLAINT = 200


class Unreadable(ValueError):
    """No text can be had from these bytes."""


def document_text(name: str, content: bytes) -> str:
    """Plain text and Markdown stay as they are. HTML, PDF and DOCX give paragraphs."""
    if re.match(rb"(\xef\xbb\xbf)?\s*%PDF-", content):
        return _converted("PDF", content)
    if content.startswith(b"PK\3\4"):
        _check_docx(content)
        return _converted("DOCX", content)
    if (decoded := decode(content)) is None:
        raise Unreadable("it is not text, HTML, PDF or DOCX")
    return html_text(decoded.text) if is_html(name, decoded.text) else decoded.text


def serve(kind: str) -> None:
    """The other process: from a document on standard input to its text on standard output."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # There is a lower limit already, or the system takes none.
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    paragraphs = (_pdf if kind == "PDF" else _docx)(io.BytesIO(sys.stdin.buffer.read()))
    text = "\n".join(each + "\n" for each in map(str.strip, paragraphs) if each)
    sys.stdout.buffer.write(text.encode("utf-8", "replace"))


def _converted(kind: str, content: bytes) -> str:
    if not find_spec(_LIBRARIES[kind]):
        raise Unreadable(f"reading {kind} needs Kenning's `documents` extra; install it again as PATH[documents]")
    # -P and the explicit path keep the current folder, which is the user's repository, from being imported.
    command = [sys.executable, "-P", "-c", _START, kind, *filter(None, sys.path)]
    seconds = MAX_SECONDS * (1 + len(content) // 1_000_000)
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=seconds, check=False)
    except subprocess.TimeoutExpired as error:
        raise Unreadable(f"reading this {kind} takes more than {seconds} seconds; save it as text") from error
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:_LONGEST_COMPLAINT]
        raise Unreadable(f"it is a damaged, encrypted or too complex {kind} ({complaint}); save it again, or as text")
    return done.stdout.decode()


def _check_docx(content: bytes) -> None:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
    except Exception as error:  # `zipfile` does not bound what a damaged archive makes it raise.
        raise Unreadable(f"it is a damaged DOCX or other archive ({error})") from error
    if not any(member.filename.startswith("word/document") for member in members):
        raise Unreadable("it is an archive, and not a DOCX; unpack it, or save it as PDF or text")
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise Unreadable(f"it unpacks to more than {MAX_UNPACKED_BYTES} bytes; save it as text")


def _pdf(file: io.BytesIO) -> Iterator[str]:
    from pypdf import PdfReader

    return (page.extract_text() for page in PdfReader(file).pages)


def _docx(file: io.BytesIO) -> Iterator[str]:
    from docx import Document

    def text(part: Any) -> str:
        if hasattr(part, "rows"):
            return "\n".join(" | ".join(cell.text for cell in row.cells) for row in part.rows)
        level = re.fullmatch(r"(?i)heading (\d)", getattr(part.style, "name", None) or "")
        return str(f"{'#' * int(level[1])} {part.text}" if level else part.text)

    return map(text, Document(file).iter_inner_content())
