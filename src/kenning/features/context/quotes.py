"""Spells an excerpt as stretches of its source, so that the journal need not hold a second copy."""

from collections.abc import Iterable, Iterator, Sequence

from kenning.model.stored import fenced
from kenning.text.lines import split_lines

Piece = str | Sequence[int]
"""Some words of the packet's own, such as a fold, or where a stretch of the source begins and stops."""

FENCE = fenced("x").removesuffix("x\n")


def as_shown(text: str, is_fenced: bool) -> str:
    """A whole source as a packet would show it. Stretches are offsets into this."""
    plain = "".join(line + "\n" for line in split_lines(text))
    return fenced(plain) if is_fenced else plain


def quote(excerpt: str, source: str) -> list[Piece]:
    """The pieces that `unquote` joins to exactly this excerpt."""
    pieces: list[Piece] = []
    for piece in _pieces(excerpt, source):
        last = pieces[-1] if pieces else ""
        if not isinstance(last, str) and not isinstance(piece, str) and last[1] == piece[0]:
            pieces[-1] = last[0], piece[1]
        elif piece:
            pieces.append(piece)
    return pieces


def unquote(pieces: Iterable[Piece], source: str) -> str:
    """The excerpt that some pieces spell."""
    return "".join(piece if isinstance(piece, str) else source[piece[0] : piece[1]] for piece in pieces)


def _pieces(excerpt: str, source: str) -> Iterator[Piece]:
    if (at := source.find(excerpt)) >= 0:
        yield (at, at + len(excerpt)) if excerpt else ""
        return
    done = 0
    for line in excerpt.removesuffix("\n").split("\n"):
        part = line.removeprefix(FENCE)
        if (at := source.find(line + "\n", done)) >= 0:
            yield at, (done := at + len(line) + 1)
        elif part and (at := source.find(part, done)) >= 0:  # A chunk may begin or end inside a line.
            yield from (line.removesuffix(part), (at, done := at + len(part)), "\n")
        else:
            yield line + "\n"
