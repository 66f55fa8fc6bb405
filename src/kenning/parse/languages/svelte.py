"""Svelte's components."""

import re
from collections.abc import Iterator

from kenning.parse.languages.components import Component, MarkupWriter
from kenning.parse.languages.markup import Expression, Scanner, Tag

_KEYWORD = re.compile(r"\s*+([#:@]\w++|/\w++\s*+$|(?:const|let)(?=\s))(?:(?<=:else)\s++if\b)?")
_LAST_AS = re.compile(r"(.*)\sas\s(.*)", re.DOTALL)
_NAMING = re.compile(r"(?:use|transition|in|out|animate):([\w$.]+)(?:\|.*)?")
_SHORTHAND = re.compile(r"(?:bind|class|style):([^\W\d][\w$]*)")
_BLOCK = "#"


class Svelte(Component):
    """Svelte 3 to 5."""

    has_single_braces = True

    def parts(self, scanner: Scanner) -> Iterator[Tag | Expression]:
        depth = 0  # In elements and blocks. A script in one is the page's, and not the component's.
        for part in scanner:
            if not isinstance(part, Tag):
                yield part
            elif not part.is_end and (part.name == "style" or (part.name == "script" and depth)):
                scanner.content(part)
            else:
                if part.name != "script" and not part.is_empty:
                    depth = max(0, depth - 1) if part.is_end else depth + (part.name not in ("li", "p", "option"))
                yield part

    def write(self, part: Tag | Expression, writer: MarkupWriter) -> None:
        if isinstance(part, Expression):
            _expression(part, writer)
            return
        if not part.is_end:
            if part.name[0].isupper() or "." in part.name:
                writer.render(part.name, part.begin)
            given = [each.value.strip("{}") or each.name[4:] for each in part.attributes if each.name[:4] == "let:"]
            writer.enter(part.name, part.begin, writer.bind(",".join(given), part.begin) if given else "")
            for name, value, at in part.attributes:
                if named := _NAMING.fullmatch(name) or (not value and _SHORTHAND.fullmatch(name)):
                    writer.use(named[1], at)
            for expression in part.expressions:
                _expression(expression, writer)
        if part.is_empty != part.is_end and writer.is_in(part.name):
            writer.close(part.name, part.stop - 1)

    def must_end(self, name: str) -> bool:
        return name == _BLOCK


def _expression(expression: Expression, writer: MarkupWriter) -> None:
    found = _KEYWORD.match(expression.code)
    if not found:
        writer.use(*expression)
        return
    keyword, code, at = found[1], expression.code[found.end() :], expression.at + found.end()
    if keyword[0] in ":/":
        if not writer.is_in(_BLOCK):
            writer.transcript.complain(at)
        writer.close(_BLOCK, at)
    if keyword[0] in "#:":
        writer.enter(_BLOCK, at, _open(keyword[1:], code, at, writer))
    elif keyword in ("@const", "const", "let"):
        writer.transcript.write(at, code, "let ", ";")
    else:
        writer.use(code, at)


def _open(keyword: str, code: str, at: int, writer: MarkupWriter) -> str:
    """Write the start of a block or of its next branch, and return the code that ends it."""
    if keyword == "snippet":
        writer.transcript.write(at, code, "function ", "{")
        return "}"
    if keyword in ("then", "catch"):
        return writer.bind(code, at)
    if keyword == "each" and (loop := _LAST_AS.match(code)):
        key = loop[2][_start_of_key(loop[2]) :]
        closer = writer.bind(loop[2].removesuffix(key), at + loop.start(2), Expression(loop[1], at))
        writer.use(key, at + loop.end() - len(key))
        return closer
    value, *names = re.split(r"\s(?:then|catch)\b", code, maxsplit=1) if keyword == "await" else [code]
    writer.use(value, at)
    return writer.bind("".join(names), at + len(value))


def _start_of_key(names: str) -> int:
    """Where the `(key)` starts that may follow the patterns of an `each`."""
    depth = 0
    for at, character in enumerate(names):
        if character == "(" and not depth:
            return at
        depth += (character in "[{") - (character in "]}")
    return len(names)


LANGUAGE = Svelte()
