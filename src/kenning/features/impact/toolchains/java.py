"""Java's toolchain. Gradle reports a JUnit test under its display name, and not its method's."""

import re
from collections.abc import Iterator

from kenning.features.impact.structure import Structure
from kenning.features.impact.toolchains.toolchain import HOLE, Runner, Toolchain, loaders
from kenning.model.blocks import Block

_STRING = r'"((?:[^"\\]|\\.)*)"'
_DISPLAY_NAME = re.compile(rf"@(?:[\w.]+\.)?DisplayName\(\s*(?:value\s*=\s*)?{_STRING}")
_REPEATED = re.compile(rf"@(?:[\w.]+\.)?(ParameterizedTest|RepeatedTest)\b(?:\([^()\"]*name\s*=\s*{_STRING})?")
_DEFAULT_NAMES = {"ParameterizedTest": "[{index}]{arguments}", "RepeatedTest": "repetition {n} of {total}"}


def _titles(structure: Structure, test: Block) -> Iterator[str]:
    head = structure.lines(test, test.start, test.header[1] if test.header else test.start)
    named, repeated = _DISPLAY_NAME.search(head), _REPEATED.search(head)
    shown = _unescaped(named[1]) if named else f"{test.name}({HOLE})"
    if named:
        yield shown
    if repeated:
        template = _unescaped(repeated[2] or _DEFAULT_NAMES[repeated[1]]).replace("''", "'")
        title = re.sub(r"\{[^{}]*\}", lambda found: shown if found[0] == "{displayName}" else HOLE, template)
        yield from (title, f"{shown} {title}")


def _unescaped(text: str) -> str:
    return re.sub(r"\\u([0-9a-fA-F]{4})|\\(.)", lambda found: found[2] or chr(int(found[1], 16)), text).strip()


TOOLCHAIN = Toolchain("Java", (Runner("junit"),), loaders("ProcessBuilder", "forName", "ServiceLoader"), titles=_titles)
