"""Cuts HTML and its dialects into tags and interpolations. As a browser does, it takes any text."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

VOID = frozenset({"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"})

_START = re.compile(r"<!--|<(/?)([A-Za-z][^\s/>{]*+)|\{")
_IN_TAG = re.compile(r"""(/?>)|(\{)|([^\s=/>{"']++)(?:\s*+=\s*+)?""")
_VALUE = re.compile(r""""([^"]*+)"|'([^']*+)'|([^\s>]*+)""")
_BRACED_VALUE_ENDS = {'"': re.compile(r'["{]'), "'": re.compile(r"['{]"), "": re.compile(r"[\s>{]|/>")}
_IN_CODE = re.compile(
    r"""[{}`]|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|//.*|/\*(?s:.*?)(?:\*/|\Z)"""
    r"|[(,=:!&|?]\s*+/(?![/*])(?:[^/\\\n[]|\\.|\[(?:[^]\\\n]|\\.)*+\])++/"
)
_IN_TEMPLATE = re.compile(r"\\.|`|\$\{", re.DOTALL)


class Expression(NamedTuple):
    """Some code in markup, and the offset at which it starts."""

    code: str
    at: int


class Attribute(NamedTuple):
    """An attribute of a tag, and the offset of its value."""

    name: str
    value: str
    at: int


class Tag(NamedTuple):
    """A start or end tag."""

    name: str
    begin: int
    stop: int
    is_end: bool
    is_empty: bool
    """Whether it has no end tag."""
    attributes: list[Attribute]
    expressions: list[Expression]
    """Those in single braces among its attributes."""

    def get(self, name: str) -> str | None:
        """The value of an attribute, if it has that one."""
        return next((each.value for each in self.attributes if each.name.lower() == name), None)


class Scanner:
    """Yields a text's tags and expressions. Code stands in single braces, also inside tags, or else in double ones."""

    def __init__(self, text: str, has_single_braces: bool = False) -> None:
        self.text, self._has_single_braces = text, has_single_braces
        self.comments: list[tuple[int, int]] = []
        self.unclosed: int | None = None
        """The offset of what was open when the text ended."""
        self._at = 0
        self._last_closer = text.rfind("}}")

    def __iter__(self) -> Iterator[Tag | Expression]:
        text = self.text
        while found := _START.search(text, self._at):
            begin, self._at = found.span()
            if found[2]:
                yield self._tag(found[2], begin, bool(found[1]))
            elif found[0] == "<!--":
                self._pass(text.find("-->", begin + 2), len("-->"), begin)
                self.comments.append((begin, self._at))
            elif self._has_single_braces:
                yield self._braced(begin)
            elif text.startswith("{{", begin) and begin + 2 <= self._last_closer:
                self._at = text.index("}}", begin + 2) + 2
                yield Expression(_unescaped(text[begin + 2 : self._at - 2]), begin + 2)

    def content(self, tag: Tag) -> str:
        """All up to the end tag of the one just yielded, which is passed over."""
        if tag.is_empty:
            return ""
        end = re.compile(rf"</{re.escape(tag.name)}\s*>", re.IGNORECASE).search(self.text, tag.stop)
        self._pass(end.start() if end else -1, len(end[0]) if end else 0, tag.begin)
        return self.text[tag.stop : end.start() if end else None]

    def _pass(self, closer: int, length: int, opener: int) -> None:
        self._at = closer + length if closer >= 0 else len(self.text)
        if closer < 0 and self.unclosed is None:
            self.unclosed = opener

    def _tag(self, name: str, begin: int, is_end: bool) -> Tag:
        attributes: list[Attribute] = []
        expressions: list[Expression] = []
        while (part := _IN_TAG.search(self.text, self._at)) and not part[1]:
            self._at = part.end()
            if part[2]:
                expressions += [self._braced(part.start())] if self._has_single_braces else []
            elif part[0] == part[3]:
                attributes.append(Attribute(part[3], "", part.start()))
            elif self._has_single_braces:
                attributes.append(Attribute(part[3], self._braced_value(expressions), part.end()))
            elif value := _VALUE.match(self.text, self._at):
                self._at, group = value.end(), value.lastindex or 0
                attributes.append(Attribute(part[3], _unescaped(value[group]), value.start(group)))
        self._pass(part.end() if part else -1, 0, begin)
        is_empty = name in VOID or bool(part and part[1] == "/>")
        return Tag(name, begin, self._at, is_end, is_empty, attributes, expressions)

    def _braced_value(self, expressions: list[Expression]) -> str:
        quote = self.text[self._at : self._at + 1] if self.text.startswith(("'", '"'), self._at) else ""
        begin = self._at = self._at + len(quote)
        while (end := _BRACED_VALUE_ENDS[quote].search(self.text, self._at)) and end[0] == "{":
            expressions.append(self._braced(end.start()))
        stop = end.start() if end else len(self.text)
        self._at = stop + len(quote)
        return self.text[begin:stop]

    def _braced(self, begin: int) -> Expression:
        """The code up to the brace that closes the one at `begin`."""
        open_marks, at = ["{"], begin + 1
        while open_marks and (found := (_IN_TEMPLATE if open_marks[-1] == "`" else _IN_CODE).search(self.text, at)):
            mark, at = found[0], found.end()
            if mark == "}" or mark == open_marks[-1] == "`":
                open_marks.pop()
            elif mark in ("{", "${", "`"):
                open_marks.append(mark)
        self._pass(-1 if open_marks else at, 0, begin)
        return Expression("" if open_marks else self.text[begin + 1 : at - 1], begin + 1)


def camel_case(name: str) -> str:
    """The name in code of what markup spells with hyphens."""
    return re.sub(r"-(\w)", lambda letter: letter[1].upper(), name)


def _unescaped(code: str) -> str:
    """Only an entity with its semicolon counts, or `a&&not` would have one."""
    return re.sub(r"&(?:amp|lt|gt|quot|apos|#\d{2,3});", lambda entity: unescape(entity[0]).replace("\n", " "), code)
