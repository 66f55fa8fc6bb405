"""The areas of a repository. Each competes for its own places in a ranking, and a text may ask for one."""

import re
from enum import StrEnum
from functools import lru_cache

from kenning.graph.roles import FileRole, conventional_role
from kenning.model.scope import KNOWLEDGE
from kenning.model.stored import is_stored


class Area(StrEnum):
    """What a file is to someone who searches."""

    SOURCE = "source"
    TEST = "test"
    DOCS = "docs"
    NOTES = "notes"
    DATA = "data"
    """Settings, templates and all else that is neither code nor prose."""
    ASIDE = "aside"
    """Examples, benchmarks, change logs, translations, and code that is generated or brought in from elsewhere."""


_CODE = frozenset(
    str.split(
        """py pyi pyx js jsx mjs cjs ts tsx mts cts vue svelte go rs java kt kts scala cs fs c h cc cpp cxx hh hpp hxx
        m mm swift rb php lua pl ex exs erl hs ml clj dart zig jl r sh bash sql"""
    )
)
_PROSE = ("md", "markdown", "mdx", "rst", "txt", "adoc", "org")
_SHOWING = ("doc", "docs", "example", "examples", "sample", "samples", "demo", "demos", "bench", "benchmarks")
"""Folders at the top, whose code only shows or measures the source."""
_ASIDE_FOLDERS = frozenset(("extern", "dist", "generated", "releases", "release-notes", "whatsnew", "whats_new"))
_LOGS = ("changes", "changelog", "history", "news")
_MADE_BY_TOOLS = (".min.js", ".min.css", ".pb.go", ".pb.h", ".pb.cc", "_pb2.py", ".po", ".pot", ".lock")
_TESTING_LIBRARY = r"(src/)?(?!src/|tests?/)\w+/test(ing)?/(?!test_|conftest)\w+(?<!_test)\.py"
"""What a package ships for its users' tests, which is source like the rest of it."""


@lru_cache(maxsize=1 << 16)
def area_of(path: str) -> Area:
    """A file's area, as far as its path tells."""
    if path.startswith(KNOWLEDGE):
        return Area.NOTES
    if is_stored(path):
        return Area.DOCS
    role, (*folders, name) = conventional_role(path), path.lower().split("/")
    if role is FileRole.TEST and not re.fullmatch(_TESTING_LIBRARY, path):
        return Area.TEST
    if role is FileRole.VENDORED or name.endswith(_MADE_BY_TOOLS) or not _ASIDE_FOLDERS.isdisjoint(folders):
        return Area.ASIDE
    stem, _, extension = name.rpartition(".")
    if extension in _PROSE or not stem:
        return Area.ASIDE if (stem or name) in _LOGS else Area.DOCS if stem else Area.DATA
    if folders and folders[0] in _SHOWING:
        return Area.ASIDE
    return Area.SOURCE if extension in _CODE else Area.DATA
