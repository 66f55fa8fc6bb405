"""Cuts a text that has no structure into chunks that join back to the whole."""

from collections.abc import Iterator

from kenning.model.blocks import Block, Kind
from kenning.parse.facts import Parsed
from kenning.parse.outline import OutlineBuilder, one_line

CHUNK_SIZE = 2000
_PREVIEW = 80


def chunk_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each chunk ends at the last paragraph's end in its window, else the last line's end, else the window's edge."""
    begin, window = 0, len(text) - len(text.lstrip("\n"))  # Blank lines on top must not move the cuts.
    while begin < len(text):
        stop = min(window + CHUNK_SIZE, len(text))
        if stop < len(text):
            stop = _after(text, window, stop, "\n\n", "\n\r\n") or _after(text, window, stop, "\n") or stop
        yield begin, stop
        begin = window = stop


def _after(text: str, begin: int, stop: int, *endings: str) -> int:
    return max((at + len(ending) for ending in endings if (at := text.rfind(ending, begin, stop)) > begin), default=0)


def chunked(path: str, text: str) -> Parsed:
    """A file as nothing but chunks."""
    outline = OutlineBuilder(path, text)
    blocks = outline.finish()
    for number, (begin, stop) in enumerate(chunk_spans(text), 1):
        start, end = outline.lines.line(begin), outline.lines.line(stop - 1)
        preview = one_line(text[begin:stop].lstrip().partition("\n")[0][:_PREVIEW])
        blocks.append(Block(f"{path}#{number}", Kind.CHUNK, path, "", start, end, begin, stop, path, preview))
    return Parsed(blocks)
