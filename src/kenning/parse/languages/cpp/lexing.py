"""C's text below the level of its grammar: comments, literals, directives and tokens."""

import re
from collections.abc import Iterator
from functools import lru_cache

_COMMENT = rb"//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z)"
_NUMBER = rb"\b\d(?:'?\w|\.)*"  # Read before literals, since a quote may separate digits.
_RAW = rb'R"(?P<fence>[^ ()\\\n]{0,16})\(.*?(?:\)(?P=fence)"|\Z)'
# An escaped quote opens nothing. If it could, each one in an unclosed literal would be read to the line's end.
_LITERAL = _RAW + rb"""|(?<!\\)(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
# `>>` is left as two tokens, since a formatter may close up `> >`.
_OPERATOR = rb"->|\+\+|--|&&|\|\||::|<<|[-+*/%&|^<=!]="
_NOISE = re.compile(rb"%b|(?P<comment>%b)|(?P<literal>%b)" % (_NUMBER, _COMMENT, _LITERAL), re.DOTALL)
_TOKEN = re.compile(
    rb"%b|\\\n|(?P<token>%b|%b|[\w\x80-\xff]+|%b|\S)" % (_COMMENT, _NUMBER, _LITERAL, _OPERATOR), re.DOTALL
)
_DIRECTIVE = re.compile(rb"^[ \t]*(?P<whole>#[ \t]*(?P<name>\w*)(?P<rest>(?:\\\n|[^\n])*))", re.MULTILINE)


@lru_cache(maxsize=1)
def encoded(text: str) -> bytes:
    """The text's bytes, which each of its blocks asks for."""
    return text.encode()


@lru_cache(maxsize=1)
def bare(text: str) -> bytes:
    """The text's bytes at the same offsets, with spaces for its comments and for all inside its literals' quotes."""
    return _NOISE.sub(_silenced, encoded(text))


def directives(text: str) -> Iterator[re.Match[bytes]]:
    """The preprocessor's lines in `bare(text)`, each with the groups `whole`, `name` and `rest`."""
    return _DIRECTIVE.finditer(bare(text))


def tokens(code: bytes) -> list[str]:
    """The tokens, with adjacent strings joined, and without comments or the comma that ends a list."""
    found = [b""]
    for match in _TOKEN.finditer(code):
        if not (token := match["token"]):
            continue
        if token == b"}" and found[-1] == b",":
            found[-1] = token
        elif token.startswith(b'"') and found[-1].endswith(b'"'):
            found[-1] = found[-1][:-1] + token[1:]
        else:
            found.append(token)
    return [token.decode("utf-8", "replace") for token in found[1:]]


def _silenced(match: re.Match[bytes]) -> bytes:
    if match["comment"]:
        return b" " * len(match[0])
    return b'"%b"' % (b" " * (len(match[0]) - 2)) if match["literal"] else match[0]
