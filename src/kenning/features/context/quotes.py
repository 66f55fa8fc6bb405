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
    at = source.find(excerpt)
    if at >= 0:
        yield (at, at + len(excerpt)) if excerpt else ""
        return
    done = 0
    for line in excerpt.removesuffix("\n").split("\n"):
        at = source.find(line + "\n", done)
        if at >= 0:
            done = at + len(line) + 1
            yield at, done
            continue
        before, part, after = _marks_apart(line)
        at = source.find(part, done)
        if at < 0:  # A deleted line is in the former text, which follows the present one.
            at = source.find(part)
        if part and at >= 0:
            done = at + len(part)
            yield from (before, (at, done), after + "\n")
        else:
            yield line + "\n"


def _marks_apart(line: str) -> tuple[str, str, str]:
    """A line as what may be a fence, a diff's sign or a cut, then the source's own text, and then a cut."""
    unfenced = line.removeprefix(FENCE)
    unsigned = unfenced[1:] if unfenced.startswith(("+", "-", " ")) else unfenced
    rest = unsigned.removeprefix("...")
    part = rest.removesuffix("...")
    return line[: len(line) - len(rest)], part, rest[len(part) :]
