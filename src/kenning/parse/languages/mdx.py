"""MDX: Markdown with imports, components and comments in braces."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kenning.model.blocks import Block
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed, Reference
from kenning.parse.language import Repository
from kenning.parse.languages.javascript import modules
from kenning.parse.languages.markdown import Markdown
from kenning.text.lines import LineTable

# Code is matched only to step over it.
_PARTS = re.compile(
    r"""
    (?P<code> ^[ \t]*+ (?P<fence>```+|~~~+) (?s:.*?) (?: ^[ \t]*+(?P=fence) | \Z ) | `[^`\n]*+` )
    | (?P<comment> \{/\* (?s:.*?) (?: \*/\} | \Z ) )
    | (?P<script> (?: \A | (?<=\A\n) | (?<=\n\n) | (?<=---\n) )
        (?:import|export)\ .*+ (?:\n.*\S.*+)*+ )
    | (?P<tag> ^[ \t]*+ </?[A-Za-z] [^<>]*+ > $ | \{\#[\w-]++\} )
    """,
    re.MULTILINE | re.VERBOSE,
)
_SPECIFIER = re.compile(r"""\b(?:from|import)\s*(["'])([^"'\s]+)\1""")
_INDENTED = re.compile(r"^([ \t]++)(.*+)", re.MULTILINE)
_FORMATTED = str.maketrans("';<>", '" ()')


class Mdx(Markdown):
    """Read as the Markdown that is left when the rest is blanked out, so that every offset stays as it is."""

    def parse(self, path: str, text: str) -> Parsed:
        markdown = _outdented(_PARTS.sub(lambda part: part["code"] or _blank(part[0]), text))
        parsed, lines = super().parse(path, markdown), LineTable(text)
        imports = [
            Reference(path, "imports", chains.module(found[2]), lines.line(part.start() + found.start()))
            for part in _PARTS.finditer(text)
            for found in _SPECIFIER.finditer(part["script"] or "")
        ]
        return replace(parsed, references=[*parsed.references, *imports])

    def shown(self, path: str, text: str) -> str:
        return super().shown(path, _PARTS.sub(lambda part: _blank(part[0]) if part["comment"] else part[0], text))

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        return modules.locate(specifier, path, repository)

    def essence(self, text: str, blocks: Sequence[Block]) -> Iterable[Iterable[str]]:
        return super().essence(_outdented(_PARTS.sub(_as_formatted, text)), blocks)


def _outdented(text: str) -> str:
    """Components indent what they hold, and MDX has no indented code."""
    return _INDENTED.sub(r"\2\1", text)


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _as_formatted(part: re.Match[str]) -> str:
    """A part as plain words with one kind of quote and no semicolon, or nothing if it is a comment."""
    if part["comment"]:
        return _blank(part[0])
    return part["code"] or part[0].translate(_FORMATTED)


LANGUAGE = Mdx()
