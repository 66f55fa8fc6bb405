"""The spec of each language: all that is known of it outside its parser. No other package names a language.

Every command imports this, so it holds plain data and compiles no pattern.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from kenning.model.stored import is_stored
from kenning.parse.knowledge import NOTES, RECORDS, place_of
from kenning.parse.specs.hosts import HOSTS
from kenning.parse.specs.queried import QUERIED, SQL
from kenning.parse.specs.spec import SLASHES, Grammar as Grammar, Spec as Spec
from kenning.parse.specs.walked import WALKED

TEXT = Spec("text")
MARKDOWN = Spec("markdown", (".md", ".markdown"), is_prose=True, scheme="md1", comments=("<!--",))
NOTE = MARKDOWN._replace(name="note", suffixes=())
RECORD = Spec("record")
TOML = Spec("toml", (".toml",), grammars=(Grammar("tree_sitter_toml"),), scheme="toml1", comments=("#",))
SPECS = (
    MARKDOWN,
    MARKDOWN._replace(name="mdx", suffixes=(".mdx",), scheme="mdx1"),
    Spec("restructured", (".rst", ".rest"), is_prose=True, scheme="rst1"),
    Spec("json", (".json", ".jsonc"), scheme="json1", comments=SLASHES, rebinds=True),
    Spec("yaml", (".yaml", ".yml"), scheme="yaml1", comments=("#",), rebinds=True, document_separator=r"(?m)^---"),
    TOML,
    *WALKED,
    *QUERIED,
    *HOSTS,
)

ONCE_TEXT = (*QUERIED, *HOSTS)
"""Confirmations may know the files of these languages as plain text."""

# The languages that have no parser, and so no spec.
_OTHER_CODE = (".pyx", ".fs", ".erl", ".clj", ".dart", ".r")
_OTHER_PROSE = (".txt", ".adoc", ".org")
SCHEMA_SUFFIXES = (".proto", ".graphql", ".graphqls", ".gql", ".sql", ".prisma", ".xsd", ".avsc", ".thrift")
"""Of the languages in which all of a file describes data."""
MARKUP_SUFFIXES = (".css", ".scss", ".less", *SCHEMA_SUFFIXES, *(suffix for spec in HOSTS for suffix in spec.suffixes))
"""Of templates, styles and schemas, which change along with code."""
STUB_SUFFIXES = (".d.ts", ".pyi")
"""Of the files that only declare the types of others."""
HEADER_SUFFIXES = (".h",)
MINIFIABLE_SUFFIXES = (".js", ".mjs", ".cjs", ".css", ".svg", ".html")
MINIFIED_NAMES = (".min.js", ".min.mjs", ".min.css", ".js.map", ".css.map")

LOCK_FILES = (".lock", *(name for spec in SPECS for name in spec.lock_files))
GENERATED_NAMES = (".po", ".pot", *(name for spec in SPECS for name in spec.generated))
CODE_SUFFIXES = (*_OTHER_CODE, *SQL.suffixes, *(suffix for spec in SPECS if spec.family for suffix in spec.suffixes))
PROSE_SUFFIXES = (*_OTHER_PROSE, *(suffix for spec in SPECS if spec.is_prose for suffix in spec.suffixes))
MODULE_SUFFIXES = tuple(spec.suffixes[0] for spec in SPECS if spec.has_dotted_modules)
"""What to add to the path that a dotted name spells, to get a file."""
PACKAGE_STEMS = frozenset(spec.package_stem for spec in SPECS if spec.package_stem)


def _either(patterns: Iterable[str]) -> str:
    return "|".join(dict.fromkeys(filter(None, patterns)))


_BY_SUFFIX = {suffix: spec for spec in SPECS for suffix in spec.suffixes}
_BY_FILE_NAME = {name: spec for spec in SPECS for name in spec.file_names}
# A test's data and helpers may be in any language, so every convention holds for every file.
# The search is far faster while each choice starts with a plain character.
_TEST_PATH = _either(
    (
        r"/(tests?|testing|spec)/",
        r"/(test_[^/]*|tests)\.\w+$",
        r"_(test|spec)\.\w+$|\.(test|spec)\.\w+$|T(?<=[a-z0-9]T)ests?\.\w+$",
        *(spec.test_path for spec in SPECS),
    )
)


@lru_cache(maxsize=100_000)
def spec_of(path: str) -> Spec:
    """The language of a file, going by its path."""
    if place := place_of(path):
        return RECORD if place in RECORDS else NOTE if place in NOTES else TEXT
    if spec := _BY_SUFFIX.get(path[path.rfind(".") :].lower()):
        return spec
    stem, dot, suffix = path.rpartition("/")[2].partition(".")
    return TEXT if suffix.endswith("ignore") else _BY_FILE_NAME.get(f"{stem}.*" if dot else stem, TEXT)


def is_prose(path: str) -> bool:
    """Whether a file is written for people, so that the names in it are mentions."""
    spec, base = spec_of(path), path.rpartition("/")[2]
    if spec is TEXT:
        return is_stored(path) or base.lower().endswith(_OTHER_PROSE) or (base.isalpha() and base.isupper())
    return spec.is_prose


@lru_cache(maxsize=100_000)
def is_test_path(path: str) -> bool:
    """Whether a file is named or placed as tests and their helpers are."""
    return bool(re.search(_TEST_PATH, "/" + path))
