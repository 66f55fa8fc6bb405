"""The macros of a file that spell a function's head, or a whole function, from the name that they are given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kenning.parse.languages.cpp import lexing

_DEFINING = re.compile(
    r"\s*(?P<macro>\w+)\((?P<parameters>[^)]*)\)(?P<type>[\w\s*&:<>]*?[\w>][\s*&]+)"
    r"(?P<name>\w+(?:\s*##\s*\w+)*)\s*\([^;{]*\)[\w\s]*(?P<body>\{.*)?",
    re.DOTALL,
)
_USE = re.compile(rb"^(?:static |inline )*(\w+)[ \t]*\(([^;{}]*?)\)(?=\s*;|[ \t]*$)", re.MULTILINE)
_STATEMENTS = {"return", "new", "delete", "else", "throw"}


@dataclass(frozen=True)
class DefiningMacro:
    """Such as `#define COMMAND(name) static int run_##name(int card)`."""

    parameters: list[str]
    pieces: list[str]
    """What it pastes together to make the function's name."""
    is_static: bool
    has_body: bool

    def function(self, arguments: str) -> str:
        """The name of the function that one use defines."""
        given = dict(zip(self.parameters, map(str.strip, arguments.split(",")), strict=False))
        return "".join(given.get(piece, piece) for piece in self.pieces)


def defining_macros(text: str) -> dict[str, DefiningMacro]:
    """Those that a file defines, by name."""
    found = {}
    for directive in lexing.directives(text):
        written = directive["rest"].decode("utf-8", "replace").replace("\\\n", " ")
        if directive["name"] == b"define" and (macro := _DEFINING.fullmatch(written)):
            parameters, pieces, words = (re.findall(r"\w+", macro[each]) for each in ("parameters", "name", "type"))
            if set(parameters) & set(pieces) and _STATEMENTS.isdisjoint(words):
                found[macro["macro"]] = DefiningMacro(parameters, pieces, "static" in words, bool(macro["body"]))
    return found


def whole_uses(text: str, macros: dict[str, DefiningMacro]) -> Iterator[tuple[DefiningMacro, re.Match[bytes]]]:
    """Each use, at the start of a line, of a macro that supplies the body too. Its groups are name and arguments."""
    whole = {name.encode(): macro for name, macro in macros.items() if macro.has_body}
    return ((whole[use[1]], use) for use in (_USE.finditer(lexing.bare(text)) if whole else ()) if use[1] in whole)
