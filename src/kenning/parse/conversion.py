"""The text of a document, by the type that its bytes show."""

import io
import re
from html.parser import HTMLParser
from importlib import import_module
from typing import Any
from zipfile import BadZipFile, ZipFile

from kenning.parse.decoding import decode

_MAX_UNPACKED = 200_000_000
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*|<!--[^>]*-->\s*)*<(!doctype html|html|head|body)\b", re.IGNORECASE)


class Unreadable(ValueError):
    """No text can be had from these bytes."""


def document_text(name: str, content: bytes) -> str:
    """Plain text and Markdown stay as they are. HTML, PDF and DOCX give paragraphs."""
    if content.lstrip()[:5] == b"%PDF-":
        return _converted("PDF", "pypdf", _pdf, content)
    if content.startswith(b"PK\3\4") and _is_docx(content):
        return _converted("DOCX", "docx", _docx, content)
    if (decoded := decode(content)) is None:
        raise Unreadable("it is not text, HTML, PDF or DOCX")
    is_fragment = name.lower().endswith((".html", ".htm")) and decoded.text.lstrip().startswith("<")
    return _Page().text_of(decoded.text) if is_fragment or _HTML.match(decoded.text[:2000]) else decoded.text


def _converted(kind: str, module: str, convert: Any, content: bytes) -> str:
    try:
        library = import_module(module)
    except ImportError as error:
        raise Unreadable(
            f"reading {kind} needs Kenning's `documents` extra; install it again as PATH[documents]"
        ) from error
    try:
        paragraphs = [each.strip() for each in convert(library, io.BytesIO(content))]
    except Exception as error:  # Neither library bounds what a damaged file makes it raise.
        raise Unreadable(f"it is a damaged or encrypted {kind} ({error})") from error
    return "".join(each + "\n\n" for each in paragraphs if each)[:-1].encode("utf-8", "replace").decode()


def _pdf(library: Any, file: io.BytesIO) -> list[str]:
    return [page.extract_text() for page in library.PdfReader(file).pages]


def _docx(library: Any, file: io.BytesIO) -> list[str]:
    def text(part: Any) -> str:
        if hasattr(part, "rows"):
            return "\n".join(" | ".join(cell.text for cell in row.cells) for row in part.rows)
        level = re.fullmatch(r"Heading (\d)", part.style.name or "")
        return str(f"{'#' * int(level[1])} {part.text}" if level else part.text)

    return list(map(text, library.Document(file).iter_inner_content()))


def _is_docx(content: bytes) -> bool:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED:
                raise Unreadable(f"it unpacks to more than {_MAX_UNPACKED} bytes")
            return "word/document.xml" in archive.namelist()
    except BadZipFile:
        return False


class _Page(HTMLParser):
    """What a browser would show, with headings and list items marked as in Markdown."""

    _HIDDEN = frozenset({"script", "style", "template", "noscript", "svg"})
    _BREAKS = (
        dict.fromkeys(("p", "div", "section", "article", "table", "ul", "ol", "pre", "blockquote", "title"), "\n\n")
        | {f"h{level}": "\n\n" + "#" * level + " " for level in range(1, 7)}
        | {"li": "\n- ", "br": "\n", "tr": "\n", "dt": "\n", "dd": "\n", "td": " ", "th": " ", "code": "`"}
    )

    def __init__(self) -> None:
        super().__init__()
        self._parts: list[str] = []
        self._hidden = self._preformatted = 0

    def text_of(self, html: str) -> str:
        self.feed(html)
        self.close()
        lines = "\n".join(line.rstrip() for line in "".join(self._parts).splitlines())
        return re.sub(r"\n{3,}", "\n\n", lines).strip() + "\n"

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._parts.append("" if self._preformatted and tag == "code" else self._BREAKS.get(tag, ""))
        self._hidden += tag in self._HIDDEN
        self._preformatted += tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        self._hidden -= tag in self._HIDDEN and self._hidden > 0
        self._preformatted -= tag == "pre" and self._preformatted > 0
        if self._BREAKS.get(tag, "").startswith("\n\n"):
            self._parts.append("\n\n")
        elif tag == "code" and not self._preformatted:
            self._parts.append("`")

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            starts_line = next(filter(None, reversed(self._parts)), "\n").endswith(("\n", " "))
            flowed = re.sub(r"\s+", " ", data)
            self._parts.append(data if self._preformatted else flowed.lstrip() if starts_line else flowed)
