"""What a text costs in `o200k_base`, whose real tokenizer takes 0.6 s to load.

A text is cut into pieces where that tokenizer cuts it. A piece costs one token, and more for each run of three
characters that is unusual in code and English, since hashes, line noise and other languages split more finely.
Characters outside ASCII cost about the most that they can. benchmarks/tokens.py measures the result.
"""

import math
import re
from collections import Counter
from functools import lru_cache

from kenning.text.trigrams import USUAL

_PIECE = re.compile(
    r"""
      [\t -/:-@\[-`{-~]? (?: [A-Z]{0,32}[a-z]{1,32} | [A-Z]{1,32} )
    | [0-9]{1,3}
    | \ ? [!-/:-@\[-`{-~]{1,32} [\r\n]{0,4}
    | [ \t]{0,16} [\r\n]{1,8}
    | [ \t]{1,32} (?![^ \t])
    | \ ? [\u0430-\u044f] | .
    """,
    re.VERBOSE | re.DOTALL,
)
_SAMPLES, _SAMPLE_LENGTH = 24, 300
_USUAL = frozenset(USUAL[at : at + 3] for at in range(0, len(USUAL), 3))
_ONE_TOKEN = ((0xA1, 0xFF), (0x3B1, 0x3C9), (0x410, 0x44F), (0x5D0, 0x5EA), (0x627, 0x63A), (0x641, 0x64A))
"""Latin-1, and the plain letters of Greek, Cyrillic, Hebrew and Arabic."""
_TWO_TOKENS = ((0x900, 0xFBF), (0x2000, 0x203F), (0x2500, 0x257F), (0x3000, 0x30FF), (0x4E00, 0x9FFF))
"""Indic scripts, punctuation, box drawing, kana and common Chinese. Any other character may take a token a byte."""


def estimate(text: str) -> int:
    """The likely number of tokens in `text`. A long one is judged by samples from all along it."""
    if len(text) <= 2 * _SAMPLES * _SAMPLE_LENGTH:
        return round(_likely(text))
    starts = (at * len(text) // _SAMPLES for at in range(_SAMPLES))
    sample = "".join(text[start : start + _SAMPLE_LENGTH] for start in starts)
    return round(_likely(sample) * len(text) / len(sample))


def ceiling(text: str) -> int:
    """A number of tokens that `text` stays under. An error about a piece recurs with it, so repetition adds margin."""
    counts = Counter(pieces(text))
    extra = math.fsum(count * _extra(piece) for piece, count in counts.items())
    variance = math.fsum(count**2 * _extra(piece) for piece, count in counts.items() if piece.isascii())
    return math.ceil(counts.total() + 1.12 * extra + 2.2 * math.sqrt(variance))


def pieces(text: str) -> list[str]:
    """The stretches of `text` that no token crosses."""
    return _PIECE.findall(text)


def trigrams(piece: str) -> list[str]:
    """Each run of three characters in a piece, where `0` marks its ends."""
    marked = f"0{_core(piece).lower()}0"
    return [marked[at : at + 3] for at in range(len(marked) - 2)]


@lru_cache(maxsize=512)
def _likely(text: str) -> float:
    found = pieces(text)
    return len(found) + math.fsum(map(_extra, found))


def _core(piece: str) -> str:
    """A piece without the space or mark that leads it."""
    if piece[-1].isalpha():
        return piece if piece[0].isalpha() else piece[1:]
    return piece if piece.isspace() else piece.removeprefix(" ")


@lru_cache(maxsize=1 << 16)
def _extra(piece: str) -> float:
    """How many tokens beyond one a piece is likely to take."""
    if not piece.isascii():
        return _foreign_cost(piece[-1]) - 1
    if len(piece) == 1 or piece.isdigit():
        return 0
    core = _core(piece)
    unusual = len(core) - sum(map(_USUAL.__contains__, trigrams(piece))) if len(core) > 1 else 0
    if not core.isalpha():
        marks = core.rstrip("\r\n")
        changes = sum(map(str.__ne__, marks, marks[1:]))
        return 0.37 * unusual + 0.2 * max(0, changes - 1) + 0.25 * max(0, changes - 4) + len(core) / 250
    lead = 0 if piece[0] == " " or piece == core else 0.08 if piece[0] in "._" else 0.32
    length = (0.02 if piece[0] == " " else 0.09) * max(0, len(core) - 5) + 0.18 * max(0, len(core) - 11)
    capitals = 0 if core.islower() else max(0, sum(map(str.isupper, core)) - 2)
    return 0.5 * unusual + lead + length + 0.11 * capitals


def _foreign_cost(character: str) -> float:
    for cost, ranges in ((1.1, _ONE_TOKEN), (2.1, _TWO_TOKENS)):
        if any(first <= ord(character) <= last for first, last in ranges):
            return cost
    return len(character.encode("utf-8", "surrogatepass"))
