"""The areas of a repository. Each competes for its own places in a ranking, and a text may ask for one."""

import re
from enum import StrEnum
from functools import lru_cache

from kenning.graph.roles import FileRole, conventional_role
from kenning.model.scope import KNOWLEDGE
from kenning.model.stored import is_stored
from kenning.parse.specs import CODE_SUFFIXES, GENERATED_NAMES, LOCK_FILES, MINIFIED_NAMES, PROSE_SUFFIXES, spec_of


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


_SHOWING = ("doc", "docs", "example", "examples", "sample", "samples", "demo", "demos", "bench", "benchmarks")
"""Folders at the top, whose code only shows or measures the source."""
_ASIDE_FOLDERS = frozenset(("extern", "dist", "generated", "releases", "release-notes", "whatsnew", "whats_new"))
_LOGS = ("changes", "changelog", "history", "news")
_MADE_BY_TOOLS = (*GENERATED_NAMES, *MINIFIED_NAMES, *LOCK_FILES)


@lru_cache(maxsize=1 << 16)
def area_of(path: str) -> Area:
    """A file's area, as far as its path tells."""
    if path.startswith(KNOWLEDGE):
        return Area.NOTES
    if is_stored(path):
        return Area.DOCS
    role, (*folders, name) = conventional_role(path), path.lower().split("/")
    if role is FileRole.TEST and not re.fullmatch(spec_of(path).shipped_test_path, path):
        return Area.TEST
    if role is FileRole.VENDORED or name.endswith(_MADE_BY_TOOLS) or not _ASIDE_FOLDERS.isdisjoint(folders):
        return Area.ASIDE
    stem = name.rpartition(".")[0]
    if not stem:
        return Area.ASIDE if name in _LOGS else Area.DATA
    if name.endswith(PROSE_SUFFIXES):
        return Area.ASIDE if stem in _LOGS else Area.DOCS
    if folders and folders[0] in _SHOWING:
        return Area.ASIDE
    return Area.SOURCE if name.endswith(CODE_SUFFIXES) else Area.DATA
