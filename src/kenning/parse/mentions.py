"""Finds where prose names something: in a wikilink, in backticks, or with a word that only code would spell so."""

import re
from collections.abc import Iterator, Sequence

from kenning.model.blocks import Block
from kenning.model.ids import normal
from kenning.parse.facts import Reference
from kenning.text.lines import LineTable, pieces

NAMED = "%"
"""The root of a chain that is only a name, which the linker looks for in the whole repository."""

_FENCE = re.compile(r"^ {0,3}(```++|~~~++)[^\n`]*+\n.*?(?:^ {0,3}\1|\Z)", re.DOTALL | re.MULTILINE)
_WIKILINK = re.compile(r"`[^`\n]*`|\[\[([^\[\]|\n]+)(?:\|[^\[\]\n]*)?\]\]")
_ADDRESS = re.compile(r"\]\([^()\s]*\)|://\S+")
_WORD = re.compile(r"[\w$](?:[\w$]|[-./#](?=[\w$])|::(?=\w))*+")
_SPAN = re.compile(r"`[~.@]?([\w$./][^`\s(]*)(?:\([^`\n]*\))?`")
_CODE_LIKE = re.compile(r"\w_|_\w|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|\w\w\.[^\W\d]|/.*\.|::")
_LONGEST_NAME = 200
_LONGEST_TOKEN = 2000
"""A longer run without a space is data, and would be searched once for each of its words."""


def without_code(text: str) -> str:
    """`text` at the same length, with its fenced code and its links' addresses blanked."""
    return _ADDRESS.sub(_blank, _FENCE.sub(_blank, text) if "```" in text or "~~~" in text else text)


def without_wikilinks(text: str) -> str:
    """`text` at the same length, with its wikilinks blanked."""
    return _WIKILINK.sub(lambda found: _blank(found) if found[1] else found[0], text) if "[[" in text else text


def names_in(prose: str) -> dict[str, int]:
    """The offset at which each name first occurs. A word of ordinary language counts only in backticks."""
    found = {span[1].removeprefix("./"): span.start() for span in reversed(list(_SPAN.finditer(prose)))}
    for token in dict.fromkeys(prose.split()):
        if (not token.isalpha() or not token[1:].islower()) and len(token) <= _LONGEST_TOKEN:
            for word in _WORD.findall(token):
                if word not in found and (_CODE_LIKE.search(word) or word + "()" in token):
                    found[word] = prose.find(token)
    return {normal(name): at for name, at in found.items() if 1 < len(name) <= _LONGEST_NAME}


def code_names(prose: str) -> set[str]:
    """What a note may mean as the name of a definition in a file that it anchors. There, `Cart` is enough."""
    capitalised = re.findall(r"(?<=[a-z,] )[A-Z]\w+", prose)
    parts = (part for name in names_in(prose) for part in re.split(r"::|\.", name) if "/" not in part)
    return {*capitalised, *parts} - {""}


def references_in(text: str, blocks: Sequence[Block]) -> Iterator[Reference]:
    """A `ref` for each wikilink and a `mentions` for each name, from the innermost block that holds it."""
    lines, prose = LineTable(text), without_code(text)
    for position, begin, stop in pieces(blocks):
        piece, src = prose[begin:stop], blocks[position].id
        for link in _WIKILINK.finditer(piece) if "[[" in piece else ():
            if link[1] and link[1].strip():
                yield Reference(src, "ref", NAMED + normal(link[1].strip()), lines.line(begin + link.start()))
        for name, at in names_in(without_wikilinks(piece)).items():
            yield Reference(src, "mentions", NAMED + name, lines.line(begin + at))


def _blank(found: re.Match[str]) -> str:
    return "\n".join(" " * len(line) for line in found[0].split("\n"))
