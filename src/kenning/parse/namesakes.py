"""Finds a package of the workspace by the name in its manifest, as one repository imports another's.

A build may well fetch a published version instead, so an import that only this explains is never certain.
"""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from kenning.parse.language import Repository
from kenning.parse.specs import is_test_path

Manifest = TypeVar("Manifest")

_COPIES = {"node_modules", "vendor", "fixtures", "__fixtures__", "testdata", "examples", "templates"}


def folders_by_name(
    repository: Repository, manifest: str, read: Callable[[str], Manifest], name_of: Callable[[Manifest], str]
) -> dict[str, str]:
    """The folder of each package whose name no other has. Copies and samples do not count."""
    paths = (path for path in repository.named(manifest) if _COPIES.isdisjoint(path.split("/")))
    contents = {path: repository.manifest(path, read) for path in paths if not is_test_path(path)}
    names = {path.removesuffix(manifest): name_of(content) for path, content in contents.items() if content}
    counts = Counter(names.values())
    return {name: folder for folder, name in names.items() if name and counts[name] == 1}
