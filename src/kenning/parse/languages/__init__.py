"""Which language a file is in. A language's module is imported only when a file needs it."""

from dataclasses import replace
from functools import cache, lru_cache
from importlib import import_module

from kenning.model.conflicts import conflict_line
from kenning.model.stored import is_stored
from kenning.parse.canonical import canonical, moved
from kenning.parse.chunks import chunked
from kenning.parse.facts import Parsed
from kenning.parse.knowledge import NOTES, RECORDS, place_of
from kenning.parse.language import Language
from kenning.parse.limits import TOO_DEEP, PastLimit, check_blocks, time_limit
from kenning.parse.mentions import references_in, without_code
from kenning.parse.prose import Prose

PARSER_FAILURES = (PastLimit, RecursionError, AttributeError, LookupError, StopIteration, TypeError, ValueError)
"""What a language raises past a limit, or on a tree whose shape it did not foresee. One file must not stop an index."""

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
    "java": ".java",
    "rust": ".rs",
    # Code whose names are global.
    "c": ".c",
    "cpp": ".h .cc .cpp .cxx .c++ .hh .hpp .hxx .ipp .inl",
    "csharp": ".cs",
    "php": ".php",
    "ruby": ".rb .rake .gemspec",
    "scheme": ".scm .ss .sls .sld .sps",
}
_PROSE = ("markdown", "mdx", "note", "restructured")
_PROSE_SUFFIXES = (".txt", ".adoc", ".org")
_MODULES = {suffix: module for module, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}


@lru_cache(maxsize=100_000)
def language_name(path: str) -> str:
    """The name of the module that parses `path`."""
    if place := place_of(path):
        return "record" if place in RECORDS else "note" if place in NOTES else "text"
    return _MODULES.get(path[path.rfind(".") :].lower(), "text")


def is_prose(path: str) -> bool:
    """Whether a file is written for people, so that the names in it are mentions."""
    name, base = language_name(path), path.rpartition("/")[2]
    return (
        name in _PROSE
        or is_stored(path)
        or (name == "text" and (base.lower().endswith(_PROSE_SUFFIXES) or (base.isalpha() and base.isupper())))
    )


def language_of(path: str) -> Language:
    """The language that parses `path`."""
    return _load(language_name(path))


def parse(path: str, text: str) -> Parsed:
    """Parse a file. What its language cannot make sense of is kept as text, with the reason."""
    plain = canonical(text)
    try:
        with time_limit(plain):
            parsed = language_of(path).parse(path, plain)
            check_blocks(parsed.blocks, plain)
            parsed = _completed(parsed, path, plain)
    except PARSER_FAILURES as failure:
        parsed = _completed(Parsed([], problem=_reason(failure)), path, plain)
    return replace(parsed, blocks=moved(parsed.blocks, plain, text), problem=_conflict(path, plain) or parsed.problem)


def _completed(parsed: Parsed, path: str, text: str) -> Parsed:
    """With chunks if nothing could be read, and with the mentions of prose."""
    if parsed.problem and len(parsed.blocks) < 2:
        parsed = replace(chunked(path, text), problem=parsed.problem)
    if parsed.details is not None or not is_prose(path):  # A note knows which of its lines are prose.
        return parsed
    language = language_of(path)
    shown = language.shown(path, text) if isinstance(language, Prose) else text
    return replace(parsed, references=[*parsed.references, *references_in(shown, parsed.blocks)])


def _reason(failure: Exception) -> str:
    if isinstance(failure, PastLimit):
        return str(failure)
    return (
        TOO_DEEP if isinstance(failure, RecursionError) else f"a fault in Kenning's parser ({type(failure).__name__})"
    )


@cache
def _load(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language


def _conflict(path: str, text: str) -> str | None:
    line = conflict_line(text)
    if line and is_prose(path):  # A page about merging shows the markers as code.
        line = conflict_line(without_code(text))
    return f"merge conflict at line {line}" if line else None
