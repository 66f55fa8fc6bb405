"""Vue's single-file components."""

import re
from collections.abc import Iterator

from kenning.parse.languages.components import Component, MarkupWriter
from kenning.parse.languages.markup import Attribute, Expression, Scanner, Tag, camel_case

_LOOP = re.compile(r"\s*+(.*?)\s(?:in|of)\s(.*)", re.DOTALL)
_STYLE_BINDING = re.compile(r"""\bv-bind\(\s*+(?:"([^"]*+)"|'([^']*+)'|([\w$.]++))""")
_MAY_STAY_OPEN = frozenset({"p", "li", "dd", "dt", "option", "tr", "td", "th", "thead", "tfoot", "colgroup"})
_BUILT_IN = frozenset({"if", "else-if", "else", "show", "bind", "model", "text", "html", "once", "memo", "cloak"})


class Vue(Component):
    """Vue 2 and 3. A template in another language, such as Pug, stays text."""

    def parts(self, scanner: Scanner) -> Iterator[Tag | Expression]:
        depth = 0  # In templates.
        for part in scanner:
            if not isinstance(part, Tag):
                yield from [part] if depth else ()
            elif part.name == "template" and (depth or part.get("lang") in (None, "html")):
                depth = max(0, depth - 1) if part.is_end else depth + (not part.is_empty)
                yield part
            elif part.is_end or (_is_compiled(part) if depth else part.name == "script"):
                yield part
            else:
                content = scanner.content(part)
                for found in _STYLE_BINDING.finditer(content) if part.name == "style" else ():
                    yield Expression(found[found.lastindex or 0], part.stop + found.start())

    def write(self, part: Tag | Expression, writer: MarkupWriter) -> None:
        if isinstance(part, Expression):
            writer.use(*part)
            return
        if not part.is_end:
            closer = "".join(_loop(each, writer) for each in part.attributes if each.name == "v-for")
            if "-" in part.name or part.name[0].isupper():
                name = camel_case(part.name)
                writer.render(name[0].upper() + name[1:], part.begin)
            slots = [each for each in part.attributes if re.match("#|v-slot|slot-scope$", each.name)]
            for attribute in part.attributes:
                if attribute not in slots and attribute.name != "v-for":
                    _directive(attribute, writer)
            closer += "".join(writer.bind(each.value, each.at) for each in slots if each.value)
            writer.enter(part.name, part.begin, closer)
        if part.is_empty != part.is_end and writer.is_in(part.name):
            writer.close(part.name, part.stop - 1)

    def must_end(self, name: str) -> bool:
        return name not in _MAY_STAY_OPEN


def _is_compiled(tag: Tag) -> bool:
    is_skipped = tag.get("v-pre") is not None and not tag.is_empty
    return tag.name not in ("script", "style") and not is_skipped


def _loop(attribute: Attribute, writer: MarkupWriter) -> str:
    found = _LOOP.match(attribute.value)
    if not found:
        writer.transcript.complain(attribute.at)
        return ""
    names = found[1].strip().removeprefix("(").removesuffix(")")
    return writer.bind(names, attribute.at, Expression(found[2], attribute.at + found.start(2)))


def _directive(attribute: Attribute, writer: MarkupWriter) -> None:
    name, value, at = attribute
    directive = re.split(r"[:.]", name)[0].removeprefix("v-")
    if dynamic := re.search(r"[:@]\[(.+)\]", name):
        writer.use(dynamic[1], at)
    if name.startswith(("@", "v-on:")) and not re.match(r"\s*(async\s+)?function\b|\s*\{", value):
        writer.transcript.write(at, value, "{", "}")
    elif name.startswith((":", "v-bind:")) and not value:
        writer.use("".join(re.findall(r"^\w+$", camel_case(re.split(r"[:.]", name)[1]))), at)
    elif name.startswith((":", "@", ".", "v-")) or (name == "ref" and value.isidentifier()):
        writer.use(value, at)
    if name.startswith("v-") and directive not in (*_BUILT_IN, "on"):
        writer.use("".join(re.findall(r"^\w+$", camel_case("v-" + directive))), at)


LANGUAGE = Vue()
