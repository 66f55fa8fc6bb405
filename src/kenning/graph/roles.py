"""What a file is for."""

import re
from enum import StrEnum


class FileRole(StrEnum):
    """The part that a file plays in its project."""

    SOURCE = "source"
    TEST = "test"


_TEST = re.compile(r"(^|/)(tests?|testing|__tests__|spec)/|(^|/)(test_[^/]*|tests|conftest|[^/]*_test)\.\w+$")


def conventional_role(path: str) -> FileRole:
    """A file's role, as far as its path tells."""
    return FileRole.TEST if _TEST.search(path) else FileRole.SOURCE
