"""The functions that code registers as a template's filters, tags and globals."""

import re
from collections.abc import Iterator
from dataclasses import replace

from kenning.model.blocks import CALLABLES
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed

_VERBS = r"(?:filter|tag|simple_tag|simple_block_tag|inclusion_tag)"
_FLASK = r"(?:app_)?template_(?:filter|global|test)"
_QUOTED = r"""["'](?P<name>\w++)["']"""
_DECORATOR = (
    rf"""(?m)^@(?:register\.{_VERBS}|\w++\.{_FLASK})\b(?:\((?:\s*+|[^()]*?\bname=){_QUOTED})?"""
    r"(?:.*+\n(?!def |async ))*+.*+\n(?:async )?def (?P<function>\w++)"
)
_PATTERNS = (
    _DECORATOR,
    rf"\bregister\.{_VERBS}\({_QUOTED},\s*+(?P<function>\w++)\s*+[,)]",
    rf"\.(?:filters|globals|tests)\[{_QUOTED}\] = (?P<function>\w++)\n",
    rf"""\bTwig(?:Filter|Function|Test)\(\s*+{_QUOTED},\s*+(?:\[[^],]*+,\s*+["']|\$this->)(?P<function>\w++)""",
)
_SIGNS = ("register.", ".template_", ".app_template_", ".filters[", ".globals[", "new Twig")


def callable_named(name: str) -> Chain:
    """What any file registers under a name."""
    return chains.by_name(chains.space(_key(name)))


def with_registered(parsed: Parsed, text: str) -> Parsed:
    """A file of code, with an export for each function of its own that it registers."""
    if not any(sign in text for sign in _SIGNS):
        return parsed
    return replace(parsed, exports=[*parsed.exports, *dict.fromkeys(_exports(parsed, text))])


def _exports(parsed: Parsed, text: str) -> Iterator[tuple[str, Chain]]:
    functions = {block.name: block.id for block in parsed.blocks if block.kind in CALLABLES}
    for found in (each for pattern in _PATTERNS for each in re.finditer(pattern, text)):
        if found["function"] in functions:
            yield _key(found["name"] or found["function"]), chains.block(functions[found["function"]])


def _key(name: str) -> str:
    return f"template/{name}"
