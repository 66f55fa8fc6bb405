"""Which language a file is in, going by its path."""

from functools import lru_cache

from kenning.model.stored import is_stored
from kenning.parse.knowledge import NOTES, RECORDS, place_of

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
