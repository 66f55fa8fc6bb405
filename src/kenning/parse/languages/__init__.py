"""Which language a file is in. A language's module is imported only when a file needs it."""

from dataclasses import replace
from functools import cache
from importlib import import_module

from kenning.parse.facts import Parsed
from kenning.parse.language import Language
from kenning.parse.lines import with_line_feeds

_SUFFIXES = {
    # Prose.
    "markdown": ".md .markdown",
    "mdx": ".mdx",
    "restructured": ".rst .rest",
    # Data.
    "json": ".json .jsonc",
    "toml": ".toml",
    "yaml": ".yaml .yml",
    # Code whose names live in files.
    "python": ".py .pyi .pyw",
    "javascript": ".js .jsx .mjs .cjs",
    "typescript": ".ts .tsx .mts .cts",
    # Code whose names live in packages.
    "go": ".go",
    # Code whose names are global.
}
_MODULES = {suffix: module for module, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


def language_name(path: str) -> str:
    """The name of the module that parses `path`."""
    return _MODULES.get(path[path.rfind(".") :].lower(), "text")


def language_of(path: str) -> Language:
    """The language that parses `path`."""
    return _load(language_name(path))


def parse(path: str, text: str) -> Parsed:
    """Parse a file. What its language cannot make sense of is kept as text, with the reason."""
    text = with_line_feeds(text)
    try:
        parsed = language_of(path).parse(path, text)
    except RecursionError:
        parsed = Parsed([], problem="nested too deeply")
    if parsed.problem and len(parsed.blocks) < 2:
        parsed = replace(_load("text").parse(path, text), problem=parsed.problem)
    return replace(parsed, problem=_conflict(text) or parsed.problem) if parsed.problem else parsed


@cache
def _load(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language


def _conflict(text: str) -> str | None:
    before, opening, after = ("\n" + text).partition("\n<<<<<<< ")
    if not opening or "\n=======" not in after or "\n>>>>>>> " not in after:
        return None
    return f"merge conflict at line {before.count(chr(10)) + 1}"
