"""Any text that has no parser, cut into chunks that join back to the whole."""

import re
from collections.abc import Iterable, Iterator, Sequence

from kenning.model.blocks import Block, Kind
from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed
from kenning.parse.language import Language, Repository
from kenning.parse.languages import language_of
from kenning.parse.outline import Outline, one_line

CHUNK_SIZE = 2000
_PREVIEW = 80
_UNDERLINE = re.compile(r"\n([-=~^*#])\1{2,}+[ \r]*\n")
_RESTRUCTURED_MARKUP = re.compile(r"\n\.\. (?:[\w:-]+::|_\S)|\w:`\S|\s``[^\s`][^`\n]*``|>`_|\w::\r?\n\r?\n ")


def chunk_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each chunk ends at the last paragraph's end in its window, else the last line's end, else the window's edge."""
    begin = 0
    while begin < len(text):
        stop = min(begin + CHUNK_SIZE, len(text))
        if stop < len(text):
            stop = _after(text, begin, stop, "\n\n", "\n\r\n") or _after(text, begin, stop, "\n") or stop
        yield begin, stop
        begin = stop


def _after(text: str, begin: int, stop: int, *endings: str) -> int:
    return max((at + len(ending) for ending in endings if (at := text.rfind(ending, begin, stop)) > begin), default=0)


def chunked(path: str, text: str) -> Parsed:
    """A file as nothing but chunks."""
    outline = Outline(path, text)
    blocks = outline.finish()
    for number, (begin, stop) in enumerate(chunk_spans(text), 1):
        start, end = outline.lines.line(begin), outline.lines.line(stop - 1)
        preview = one_line(text[begin:stop].lstrip().partition("\n")[0][:_PREVIEW])
        blocks.append(Block(f"{path}#{number}", Kind.CHUNK, path, "", start, end, begin, stop, path, preview))
    return Parsed(blocks)


def _is_restructured(path: str, text: str) -> bool:
    """Underlined headings alone are common in licences and notes. With markup that only it has, there is no doubt."""
    return path.lower().endswith(".txt") and bool(_UNDERLINE.search(text) and _RESTRUCTURED_MARKUP.search(text))


def _restructured() -> Language:
    return language_of(".rst")


class Text(Language):
    """Plain text, unless a `.txt` file is clearly reStructuredText, as the sources of many Sphinx manuals are."""

    name = "text"

    def parse(self, path: str, text: str) -> Parsed:
        return _restructured().parse(path, text) if _is_restructured(path, text) else chunked(path, text)

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return _restructured().locate(specifier, path, repository)

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        if _is_restructured(blocks[0].path, text):
            return _restructured().essence(text, blocks)
        return super().essence(text, blocks)


LANGUAGE = Text()
