"""The structure of a file, as facts that no move within it and no change of indentation or line ends alters."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum

from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, DEFINITIONS, Block, Kind, primary
from kenning.model.ids import normal, version_of
from kenning.parse.specs import SCHEMA_SUFFIXES
from kenning.text.lines import split_lines
from kenning.text.secrets import shown_signature, without_tokens

_ASSERTION = re.compile(
    r"""\s*(?:await\ |with\ )?(?:(?:self|this|t)\.|\$this->|self::|static::|\()?
        (?:(?:debug_)?assert|refute|expect\b|expectException|require\.|pytest\.(?:raises|warns)|check-
          |test-(?:equal|eqv?|assert|error)|(?<=t\.)(?:Error|Fatal|is\b|deepEqual|equal)
          |Assert|ASSERT_|EXPECT_|REQUIRE|CHECK)""",
    re.VERBOSE,
)
_VERBS = "get|post|put|patch|delete|head|options"
_ROUTE = re.compile(
    rf"""\s*(?:
        (?:@|\#\[)(?:\w+\.)*(?:{_VERBS}|route|api_route|websocket|(?:{_VERBS}|request)mapping)\b(?:\(|\s*$)
      | \[(?:http(?:{_VERBS})|route)\b
      | (?:\w+(?:\.\w+)*)?(?:\.|::)(?:map)?(?:{_VERBS}|all|route|handle|handlefunc)\(\s*["'`](?:[A-Z]+\ )?/
      | (?:re_)?path\(\s*r?["'][^"']*["']\s*,
      | (?:{_VERBS})\ ["']/ | resources?\ :
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_SCHEMA_DATA = re.compile(r"schema|openapi|swagger|asyncapi", re.IGNORECASE)
_IMPORT = re.compile(r"\b(import|require|include|load|using\b|use\b|mod\b)")
_DATA = re.compile(r"\b(struct|enum|union|interface)\b")
"""Classes whose fields may be no blocks of their own."""
_STRING = re.compile(r"""(?<!\\)("(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+')""")
_LONGEST_STATEMENT = 40
"""In lines."""


class Surface(StrEnum):
    """What a fact is about."""

    PATH = "path"
    IMPORT = "import"
    SIGNATURE = "signature"
    SCHEMA = "schema"
    ROUTE = "route"
    TEST = "test"
    ASSERTION = "assertion"
    BODY = "body"
    """A hash of a block's own lines. Only an adopted skeleton has these."""


@dataclass(frozen=True, order=True)
class Fact:
    """One piece of structure, in the innermost block that has it."""

    id: str
    surface: Surface
    text: str


def facts_of(snapshot: Snapshot, path: str) -> list[Fact]:
    """A file's facts: its path and imports, and then the rest block by block."""
    blocks, lines = primary(snapshot.blocks_in(path)), split_lines(without_tokens(snapshot.file_text(path)))
    owners = {number: block for block in blocks for number in range(block.start, block.end + 1)}
    found = [Fact(path, Surface.PATH, "")]
    found += (Fact(path, Surface.IMPORT, text) for text in _imports(snapshot, path, lines))
    if path.lower().endswith(SCHEMA_SUFFIXES):
        return [*found, *(Fact(path, Surface.SCHEMA, text) for text in map(plain, lines) if text)]
    by_id, parents = {block.id: block for block in blocks}, {block.parent for block in blocks}
    own = snapshot.parsed_file(path).coarse.own_lines
    is_code = any(block.kind in DEFINITIONS for block in blocks) or len(found) > 1
    tested = {inner.id for block in blocks if block.test for inner in snapshot.within(block)}
    for block in blocks:
        if block.kind is Kind.KEY and block.id not in parents and _SCHEMA_DATA.search(path):
            found.append(Fact(block.id, Surface.SCHEMA, plain(snapshot.text(block))))
        elif block.kind in DEFINITIONS:
            shown = replace(block, signature=shown_signature(block, snapshot.text(block)))
            found.append(_declared(shown, by_id[block.parent or path], lines, own[block.id]))
        if is_code:
            # A test that calls a route, as a client does, declares none.
            surface, pattern = (Surface.ASSERTION, _ASSERTION) if block.id in tested else (Surface.ROUTE, _ROUTE)
            numbers = range(block.start, min(block.end, len(lines)) + 1)
            starts = (number for number in numbers if owners[number] is block and pattern.match(lines[number - 1]))
            found += (Fact(block.id, surface, _statement(lines, number, surface)) for number in starts)
    return found


def surface_advice(word: str, surfaces: Iterable[Surface]) -> str:
    """What to say of a word that is none of some surfaces."""
    names = [each.value for each in surfaces]
    nearest = get_close_matches(word.lower(), names, 1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"use {', '.join(names)}"


def body_of(block_id: str, own: Sequence[str]) -> Fact:
    """The fact that fixes all of a block's own lines."""
    return Fact(block_id, Surface.BODY, version_of(normal("\n".join(map(str.rstrip, own))).encode())[:16])


def _imports(snapshot: Snapshot, path: str, lines: Sequence[str]) -> list[str]:
    binding = {number for each in snapshot.imports(path).values() for number in each}
    referring = {each.line for each in snapshot.references(path) if each.rel == "imports"}
    # Some imports are implied, as a test's fixtures are, and have no line of their own.
    return [
        plain(line)
        for number, line in enumerate(lines, 1)
        if number in binding or (number in referring and _IMPORT.search(line))
    ]


def _declared(block: Block, parent: Block, lines: Sequence[str], own: Sequence[str]) -> Fact:
    doc = {*lines[block.doc[0] - 1 : block.doc[1]]} if block.doc else set()
    is_field = block.kind is Kind.VARIABLE and parent.kind in (Kind.CLASS, Kind.TYPE)
    if block.kind is Kind.TYPE or is_field or (block.kind is Kind.CLASS and _DATA.search(block.signature)):
        code = plain(" ".join(line for line in own if line not in doc))
        return Fact(block.id, Surface.SCHEMA, code or plain(block.signature))
    if block.kind is Kind.VARIABLE:
        return Fact(block.id, Surface.SIGNATURE, block.name)
    # A block's signature is cut short when it is long, and a comparison must see all of it.
    header = lines[block.header[0] - 1 : block.header[1]] if block.header and block.signature.endswith("...") else []
    surface = Surface.TEST if block.test and block.kind in CALLABLES else Surface.SIGNATURE
    return Fact(block.id, surface, plain(" ".join(header) or block.signature))


def _statement(lines: Sequence[str], first: int, surface: Surface) -> str:
    """The lines from one on, until its brackets close. A route ends where its handler's body opens."""
    taken, depth = [], 0
    for line in lines[first - 1 : first - 1 + _LONGEST_STATEMENT]:
        taken.append(line)
        bare = _STRING.sub("", line).rstrip()
        depth += sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
        if (depth <= 0 and not bare.endswith("\\")) or (surface is Surface.ROUTE and bare.endswith("{")):
            break
    return plain(" ".join(taken))


def plain(text: str) -> str:
    """A text on one line, with single spaces outside its strings, and no token."""
    parts = _STRING.split(" ".join(map(str.strip, split_lines(without_tokens(normal(text))))))
    return "".join(part if at % 2 else re.sub(r"\s+", " ", part) for at, part in enumerate(parts)).strip()
