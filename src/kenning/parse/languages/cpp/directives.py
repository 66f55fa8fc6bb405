"""Reads `#include` and `#define`, which the grammar never sees."""

import re

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.facts import Nature
from kenning.parse.global_names import GlobalWalker
from kenning.parse.languages.cpp import lexing
from kenning.parse.languages.cpp.declarators import TYPE
from kenning.parse.outline import OutlineEntry
from kenning.text.lines import LineTable

_INCLUDED = re.compile(rb'\s*("[^"\t\n]+|<[^>\t\n]+)')
_DEFINED = re.compile(r"\s*(?P<name>\w+)(?P<parameters>\([^)]*\))?(?P<body>.*)", re.DOTALL)
_USED = re.compile(r"(?P<joined>(?:\.|->|#)\s*)?\b(?P<name>[^\W\d]\w*(?:::\w+)*)\s*(?P<after>\(|##)?")


def read_directives(walker: GlobalWalker, text: str) -> None:
    """Add a file's includes and macros to what `walker` knows. Every branch of a conditional counts."""
    data = text.encode()
    lines = LineTable(data)
    for directive in lexing.directives(text):
        start = lines.line(directive.start("whole"))
        if directive["name"] in (b"include", b"import") and (found := _INCLUDED.match(data, directive.start("rest"))):
            header = chains.module(found[1].decode("utf-8", "replace"))
            walker.names.refer(walker.names.file, header, start, 0, "imports")
            walker.look_in(walker.names.file, header)
        elif directive["name"] == b"define" and (macro := _DEFINED.match(directive["rest"].decode("utf-8", "replace"))):
            signature = data[directive.start("whole") : lines.stop(start)].decode("utf-8", "replace").rstrip("\\\n")
            _define(walker, macro, signature, start, lines.line(directive.end() - 1))


def _define(walker: GlobalWalker, macro: re.Match[str], signature: str, start: int, end: int) -> None:
    name, parameters, scope = macro["name"], macro["parameters"], walker.names.file
    if not parameters and not macro["body"].strip():
        return  # An include guard or a switch.
    entry = OutlineEntry(
        Kind.FUNCTION if parameters else Kind.VARIABLE, name, start, end, None, name, signature, (start, start)
    )
    walker.outline.add(walker.preambles.attach(entry))
    walker.declare(scope, name, entry, Nature.FUNCTION)
    own = {name, *re.findall(r"\w+", parameters or "")}
    for used in _USED.finditer(macro["body"]):
        if not used["joined"] and used["after"] != "##" and used["name"].partition(":")[0] not in own:
            chain = used["name"].replace("::", TYPE + chains.MEMBER) + (chains.CALL if used["after"] else "")
            walker.names.refer(scope, chain, start + macro["body"].count("\n", 0, used.start("name")), 0, src=entry)
