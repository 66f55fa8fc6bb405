"""Blanks what only the preprocessor understands, so that the grammar can read the rest. No offset moves."""

import re
from itertools import pairwise

from kenning.parse.languages.cpp import lexing
from kenning.parse.languages.cpp.macro_uses import stray_macros

_ALL_BUT_LINE_FEEDS = re.compile(rb"[^\n]")
_BRACKETS = ((b"{", b"}"), (b"(", b")"))
# Common, and unknown to the grammar: `restrict` by another name, `va_arg`'s type, and a nameless pointer's default.
_UNREADABLE = re.compile(rb"\b(\w+_RESTRICT)\b|\bva_arg\s*\(\s*\w+\s*(,[^()]*)|\*\s+(=\s*(?:nullptr|NULL|0))\s*[,>)]")

Span = tuple[int, int]


def masked(text: str) -> str:
    """The text without its directives, its dead or clashing branches, and the macros that decorate declarations."""
    code, shown = bytearray(lexing.bare(text)), bytearray(text.encode())

    def blank(start: int, stop: int, filler: bytes = b"") -> None:
        code[start:stop] = filler.ljust(stop - start)
        shown[start:stop] = filler + _ALL_BUT_LINE_FEEDS.sub(b" ", shown[start + len(filler) : stop])

    conditionals: list[list[re.Match[bytes]]] = []
    for directive in lexing.directives(text):
        blank(*directive.span("whole"))
        name = directive["name"]
        if name.startswith(b"if"):
            conditionals.append([directive])
        elif conditionals and name.startswith((b"el", b"endif")):
            conditionals[-1].append(directive)
            for span in _dropped(conditionals.pop(), code) if name == b"endif" else ():
                blank(*span)
    for found in _UNREADABLE.finditer(bytes(code)):
        blank(*found.span(found.lastindex or 0))
    for start, stop, filler in stray_macros(bytes(code)):
        blank(start, stop, filler)
    return shown.decode("utf-8", "replace")


def _dropped(directives: list[re.Match[bytes]], code: bytearray) -> list[Span]:
    """The branches of one conditional to leave out: `#if 0`, and all but the first if they cannot follow each other."""
    dead: list[Span] = []
    live: list[Span] = []
    for opening, closing in pairwise(directives):
        (dead if opening["rest"].strip() == b"0" else live).append((opening.end(), closing.start("whole")))
    return dead if len(live) < 2 or all(_is_whole(code[start:stop]) for start, stop in live) else dead + live[1:]


def _is_whole(branch: bytearray) -> bool:
    balanced = all(branch.count(opening) == branch.count(closing) for opening, closing in _BRACKETS)
    return balanced and branch.rstrip()[-1:] in b";},"
