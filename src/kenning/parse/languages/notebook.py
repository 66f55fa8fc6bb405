"""Jupyter's notebooks. Their cells are read and searched, and all else is only kept."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from textwrap import dedent
from typing import NamedTuple

from kenning.model.blocks import Block
from kenning.parse.hosting import Host
from kenning.parse.languages import language_for
from kenning.parse.specs.walked import PYTHON
from kenning.parse.transcript import Transcript
from kenning.text.lines import blanked, gaps

_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*+:)?|[{}\[\]]')
_PICTURE = re.compile(r"(?<=base64,)[\w+/=]++")
_LANGUAGE_KEYS = (["metadata", "kernelspec", "language"], ["metadata", "language_info", "name"])
_CELL_MAGIC = re.compile(r"\s*%%(?!(?:time|timeit|capture|prun|debug)\b)")
_TIMED = re.compile(r"^(\s*+(?:[\w.]+\s*=\s*)?)%(?:time|timeit|prun)\s++(?:-[nrp]\s*\d+\s++|-[a-z]\s++)*+")
_MAGIC = re.compile(r"(\s*+)(?:[\w., ]++=\s*+)?(?:%{1,2}[A-Za-z]|![^=]|\?{1,2}\w|[\w.*]++\?{1,2}\s*$)")
_BARE_MAGIC = re.compile(r"()(?:pip|conda|cd|ls|cat|mkdir|run)\s++(?!(?:if|in|is|and|or|not)\b)[\w~/]")
_NESTING = re.compile(
    r"('''|\"\"\")(?:\\.|.)*?\1|(?P<opener>(?:'''|\"\"\").*|[(\[{]|\\$)|(?P<closer>[)\]}])"
    r"|'(?:\\.|[^'\\])*+'|\"(?:\\.|[^\"\\])*+\"|#.*"
)


class _String(NamedTuple):
    begin: int
    stop: int
    value: str


@dataclass
class _Cell:
    kind: str = ""
    source: list[_String] = field(default_factory=list)


class Notebook(Host):
    """Format 4. With a kernel of another language than Python, code cells stay text."""

    def transcribe(self, text: str) -> Transcript:
        transcript = Transcript(text, self.guest)
        try:
            json.loads(text if text.strip() else "{}")
        except json.JSONDecodeError as error:
            transcript.complain(error.pos)
            return transcript
        cells, language = _read(text)
        is_read = language.lower().startswith(("python", "ipython"))
        said: list[_String] = []
        for cell in cells:
            if cell.kind != "code" or not is_read or not _write(cell, transcript):
                said += cell.source
        transcript.unsaid += gaps([each[:2] for each in said], len(text))
        return transcript

    def passages(self, text: str, transcript: Transcript, blocks: Sequence[Block]) -> Iterable[tuple[int, int]]:
        if transcript.problem:
            return [(0, len(text))]
        table, sources = transcript.table, (cell.source for cell in _read(text)[0] if cell.source)
        cells = [(table.begin(table.line(each[0].begin)), table.stop(table.line(each[-1].begin))) for each in sources]
        free = gaps([*gaps(cells, len(text)), *((block.begin, block.stop) for block in blocks)], len(text))
        return [(begin, stop) for begin, stop in free if re.search(r"(?<!\\)\w", text[begin:stop])]

    def searchable(self, text: str) -> str:
        parts, done = list[str](), 0
        for begin, stop, value in (each for cell in _read(text)[0] for each in cell.source):
            plain = blanked(value, (picture.span() for picture in _PICTURE.finditer(value)))
            parts += " " * (begin - done), plain.ljust(stop - begin)
            done = stop
        return "".join(parts).ljust(len(text))


def _read(text: str) -> tuple[list[_Cell], str]:
    """The cells and the kernel's language, as far as the JSON can be followed."""
    cells: list[_Cell] = []
    language, keys = PYTHON.name, list[str]()  # A list's key is empty.
    for token in _TOKEN.finditer(text):
        if token[0] in "{[":
            keys.append("")
            cells += [_Cell()] if keys == ["cells", "", ""] else []
        elif not token[1]:
            del keys[-1:]
        elif token[2]:
            keys[-1:] = [token[1][1:-1]]
        elif keys in _LANGUAGE_KEYS:
            language = token[1][1:-1]
        elif cells and keys == ["cells", "", "cell_type"]:
            cells[-1].kind = token[1][1:-1]
        elif cells and keys[:3] == ["cells", "", "source"]:
            cells[-1].source.append(_String(*token.span(), _value(token[1])))
    return cells, language


def _value(literal: str) -> str:
    try:
        return str(json.loads(literal, strict=False)).encode(errors="replace").decode()
    except ValueError:
        return literal


def _write(cell: _Cell, transcript: Transcript) -> bool:
    """Append a cell to the transcript, unless a magic gives it to another language."""
    code = "".join(each.value for each in cell.source)
    if not code or _CELL_MAGIC.match(code):
        return False
    origins = [transcript.table.line(cell.source[0].begin)]
    for string, following in zip(cell.source, [*cell.source[1:], cell.source[-1]], strict=True):
        origins += [transcript.table.line(string.begin)] * string.value.count("\n")
        if string.value.endswith("\n"):
            origins[-1] = transcript.table.line(following.begin)
    lines = _without_magics(dedent(code.replace("\r", "")).split("\n"))
    transcript.write_lines([*zip(origins, lines, strict=True), (origins[-1], "")])
    return True


def _without_magics(lines: list[str]) -> Iterator[str]:
    """What IPython runs by itself becomes a string, which is still part of a fingerprint."""
    indent = None  # Of the magic that goes on in the next line.
    left_open = ""
    for written in lines:
        line = written if left_open else _TIMED.sub(r"\1", written)
        if indent is None and not left_open and (magic := _MAGIC.match(line) or _BARE_MAGIC.match(line)):
            indent = magic[1]
        if indent is None:
            left_open = _left_open(left_open, line)
        yield line.rstrip() if indent is None else f"{indent}[{line.strip()!r}]"
        indent = indent if line.endswith("\\") else None


def _left_open(before: str, line: str) -> str:
    """The brackets, and the long string or backslash, that carry a statement past a line. No magic starts in one."""
    still: list[str] = []
    for token in _NESTING.finditer(before.removesuffix("\\") + line):
        if token["opener"]:
            still.append(token["opener"][:3])
        elif token["closer"]:
            del still[-1:]
    return "".join(still)


LANGUAGE = Notebook(language_for(PYTHON))
