"""Cuts a text that has no structure into chunks that join back to the whole."""

from collections.abc import Iterable, Iterator

from kenning.model.blocks import Block, Kind
from kenning.parse.facts import Parsed
from kenning.parse.outline import OutlineBuilder, one_line
from kenning.text.lines import LineTable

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


def chunks(path: str, text: str, stretches: Iterable[tuple[int, int]]) -> Iterator[Block]:
    """The chunks of some stretches of a file."""
    lines = LineTable(text)
    spans = ((at + begin, at + stop) for at, end in stretches for begin, stop in chunk_spans(text[at:end]))
    for number, (begin, stop) in enumerate(spans, 1):
        start, end = lines.line(begin), lines.line(stop - 1)
        preview = one_line(text[begin:stop].lstrip().partition("\n")[0][:_PREVIEW])
        yield Block(f"{path}#{number}", Kind.CHUNK, path, "", start, end, begin, stop, path, preview)


def chunked(path: str, text: str) -> Parsed:
    """A file as nothing but chunks."""
    return Parsed([*OutlineBuilder(path, text).finish(), *chunks(path, text, [(0, len(text))])])
