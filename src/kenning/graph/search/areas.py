"""The areas of a repository. Each competes for its own places in a ranking, and a text may ask for one."""

import re
from enum import StrEnum
from functools import lru_cache

from kenning.graph.roles import FileRole, conventional_role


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


_CODE = re.compile(
    "py[ix]?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|[cf]s|[ch](?:pp|xx)?|cc|hh|mm?|swift|rb|php|lua|pl|exs?|erl"
    "|hs|ml|clj|dart|zig|jl|r|(?:ba)?sh|sql"
)
_PROSE = ("md", "markdown", "mdx", "rst", "txt", "adoc", "org")
_ASIDE = re.compile(
    r"^(docs?|examples?|samples?|demos?|bench(marks?)?)/.*(?<!\.md)(?<!\.rst)(?<!\.txt)(?<!\.mdx)$"
    r"|(^|/)(c?extern|dist|generated|releases|release.notes|whats_?new)/"
    r"|(^|/)(changes|changelog|history|news)(\.(md|rst|txt))?$|(\.min\.\w+|\.pb\.\w+|_pb2\.py|\.pot?|\.lock)$",
    re.IGNORECASE,
)
_TESTING_LIBRARY = re.compile(r"(src/)?(?!src/|tests?/)\w+/test(ing)?/(?!test_|conftest)\w+(?<!_test)\.py")
"""What a package ships for its users' tests, which is source like the rest of it."""


@lru_cache(maxsize=1 << 16)
def area_of(path: str) -> Area:
    """A file's area, as far as its path tells."""
    if path.startswith(".knowledge/"):
        return Area.NOTES
    role = conventional_role(path)
    if role is FileRole.TEST and not _TESTING_LIBRARY.fullmatch(path):
        return Area.TEST
    if role is FileRole.VENDORED or _ASIDE.search(path):
        return Area.ASIDE
    extension = path.rpartition(".")[2].lower()
    return Area.SOURCE if _CODE.fullmatch(extension) else Area.DOCS if extension in _PROSE else Area.DATA
