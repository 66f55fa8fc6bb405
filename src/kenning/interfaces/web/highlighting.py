"""Code as HTML: coloured for its language, and in a diff with a mark on the words that differ."""

import posixpath
from collections.abc import Container, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import STANDARD_TYPES, _TokenType
from pygments.util import ClassNotFound

from kenning.text.controls import spelt_out
from kenning.text.differences import differences
from kenning.text.hunks import SAME, WENT, DiffLine, Hunk
from kenning.text.lines import split_lines

_LONGEST_HIGHLIGHTED_LINE = 2000
"""A longer line is minified or data, and some lexers take quadratic time over one."""
_UNCOLOURED = ("", "n", "o", "p", "w", "err")

_Token = tuple[str, str]
"""Pygments' short name for what a piece of a line is, and its text."""


def highlighted(text: str, path: str) -> list[Markup]:
    """Each line of a text."""
    return [_html(tokens) for tokens in _tokens(split_lines(text), path)]


def diff_rows(hunk: Hunk, path: str) -> Iterator[tuple[DiffLine, Markup]]:
    """Each line of a hunk. One is coloured by itself, since a hunk may start inside a comment or a string."""
    for is_same, group in groupby(hunk, lambda line: line.mark == SAME):
        lines = list(group)
        tokens = [_tokens([line.text], path)[0] for line in lines]
        marked: list[Container[int]] = [()] * len(lines)
        went = sum(line.mark == WENT for line in lines)
        for old in range(went) if not is_same and len(lines) == 2 * went else ():
            marked[old], marked[old + went] = _differing(tokens[old], tokens[old + went])
        yield from zip(lines, map(_html, tokens, marked), strict=True)


def _differing(old: Sequence[_Token], new: Sequence[_Token]) -> tuple[set[int], set[int]]:
    """The places of the tokens that differ, unless most do."""
    stretches = list(differences(old, new))
    went = {at for each in stretches for at in range(each.begin, each.stop)}
    came = {at for each in stretches for at in range(each.new_begin, each.new_stop)}
    return (went, came) if 2 * (len(went) + len(came)) < len(old) + len(new) else (set(), set())


def _tokens(lines: Sequence[str], path: str) -> list[list[_Token]]:
    is_plain = any(len(line) > _LONGEST_HIGHLIGHTED_LINE for line in lines)
    lexer = _lexer("" if is_plain else posixpath.basename(path))
    found: list[list[_Token]] = [[]]
    for kind, text in lexer.get_tokens("\n".join(lines) + "\n"):
        first, *others = text.split("\n")
        found[-1].append((_class_of(kind), first))
        found += ([(_class_of(kind), each)] for each in others)
    return found[: len(lines)]


def _html(tokens: Sequence[_Token], marked: Container[int] = ()) -> Markup:
    """A character that would hide or reorder code is spelt out."""
    pieces = []
    for at, (kind, text) in enumerate(tokens):
        piece = str(escape(spelt_out(text)))
        piece = f'<span class="{kind}">{piece}</span>' if kind and text else piece
        pieces.append(f"<mark>{piece}</mark>" if at in marked else piece)
    return Markup("".join(pieces))


@cache
def _class_of(kind: _TokenType) -> str:
    name = next(STANDARD_TYPES[each] for each in reversed(kind.split()) if each in STANDARD_TYPES)
    return "" if name in _UNCOLOURED else name


@lru_cache(maxsize=256)
def _lexer(name: str) -> Lexer:
    try:
        return get_lexer_for_filename(name, stripnl=False)
    except ClassNotFound:
        return get_lexer_by_name("text", stripnl=False)
