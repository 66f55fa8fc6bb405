"""What a file is for."""

import re
from enum import StrEnum
from functools import lru_cache

from kenning.parse.specs import is_test_path


class FileRole(StrEnum):
    """The part that a file plays in its project."""

    SOURCE = "source"
    TEST = "test"
    GENERATED = "generated"
    VENDORED = "vendored"
    POLICY = "policy"
    """It tells people or agents how to work in the repository."""
    UNTRUSTED = "untrusted"
    """Its text came from outside, and is only evidence."""


_VENDORED = re.compile(r"/(_?vendor(ed)?|third[_-]party|node_modules)/")
_POLICY = re.compile(
    r"""/(AGENTS\.md|CLAUDE\.md|CONTRIBUTING(\.\w+)?|SECURITY\.md|CODEOWNERS|\.gitattributes)$
      | /(?<=^/)\.knowledge/config\.toml$""",
    re.VERBOSE,
)


@lru_cache(maxsize=1 << 16)
def conventional_role(path: str) -> FileRole:
    """A file's role, as far as its path tells. `graph.ownership` also asks what the repository declares."""
    if _VENDORED.search("/" + path):
        return FileRole.VENDORED
    if is_test_path(path):
        return FileRole.TEST
    return FileRole.POLICY if _POLICY.search("/" + path) else FileRole.SOURCE
