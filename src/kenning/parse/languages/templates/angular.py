"""Angular's templates, whose names are the members of the component that has them."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed, Reference
from kenning.parse.languages.markup import Expression, Scanner, Tag
from kenning.parse.languages.templates.names import names_in
from kenning.parse.paths import joined
from kenning.text.lines import LineTable, blanked

BINDING = r"""\s(?:\[\(?[\w.-]++\)?\]|\([\w.]++\)|\*\w++)=["']|@(?:if|for|switch) \("""
_CONTROL = r"@(?:(?:if|else if|for|switch|case|defer)\s*+\(([^{]*+)|let\s++\w++\s*+=([^;]*+))"
_LOCAL = r"(?:\b(?:let|as)\s++|\slet-|\s#|@for\s*+\(\s*+)([\w$]++)"
_SETTING = r"""\b(templateUrl|template|selector|name)\s*+:\s*+(["'`])((?s:.*?))(?<!\\)\2"""


def references_in(path: str, text: str) -> Iterator[Reference]:
    """What a page names of the components whose `templateUrl` it is."""
    lines = LineTable(text)
    for chain, rel, at in _used(text, chains.space(_key("page", path))):
        yield Reference(path, rel, chain, lines.line(at))


def with_components(parsed: Parsed, path: str, text: str) -> Parsed:
    """A script, with what its components offer to templates and what their inline ones name."""
    if "@Component(" not in text and "@Pipe(" not in text:
        return parsed
    exports, references, lines = list(parsed.exports), list(parsed.references), LineTable(text)
    for block in (each for each in parsed.blocks if each.kind is Kind.CLASS and each.name in parsed.symbols):
        decorators = text[block.begin : lines.stop(block.header[0]) if block.header else block.stop]
        instance = chains.own(block.name) + chains.INSTANCE
        for found in re.finditer(_SETTING, decorators):
            setting, _, value = found.groups()
            if setting == "templateUrl":
                exports.append((_key("page", joined(posixpath.dirname(path), value)), instance))
            elif setting == "selector":
                exports += ((_key("tag", each.strip()), block.name) for each in value.split(","))
            elif setting == "name" and "@Pipe(" in decorators:
                exports.append((_key("pipe", value), chains.member(instance, "transform")))
            elif setting == "template":
                begin, used = block.begin + found.start(3), _used(value, instance)
                references += (Reference(block.id, rel, chain, lines.line(begin + at)) for chain, rel, at in used)
    return replace(parsed, exports=exports, references=references)


def _used(markup: str, component: Chain) -> Iterator[tuple[Chain, str, int]]:
    """The chain, relation and offset of each name in some markup."""
    scanner, expressions = Scanner(markup), list[Expression]()
    for part in scanner:
        if not isinstance(part, Tag):
            expressions.append(part)
        elif part.name in ("script", "style") and not part.is_end:
            scanner.content(part)
        elif not part.is_end:
            if "-" in part.name:
                yield chains.by_name(chains.space(_key("tag", part.name))), "calls", part.begin
            for name, value, at in part.attributes:
                bound = re.finditer(r"(?s)(.+)" if name[0] in "([*" else r"(?s)\{\{(.*?)\}\}", value)
                expressions += (Expression(each[1], at + each.start(1)) for each in bound)
    shown = blanked(markup, scanner.comments)
    expressions += (Expression(each[1] or each[2] or "", each.start()) for each in re.finditer(_CONTROL, shown))
    local = {"", "$event", *re.findall(_LOCAL, shown)}
    for names, at, is_called, is_filter in (name for each in expressions for name in names_in(*each)):
        first, *members = names[1:] if names[0] == "this" and names[1:] else names
        if is_filter:
            yield chains.by_name(chains.space(_key("pipe", first))), "calls", at
        else:
            root = chains.UNKNOWN if first in local else chains.member(component, first)
            yield chains.MEMBER.join([root, *members]) + (chains.CALL if is_called else ""), "uses", at


def _key(sort: str, name: str) -> str:
    return f"angular/{sort}/{name}"
