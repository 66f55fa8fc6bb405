"""Finds a package of another repository in the workspace by the name in its manifest.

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
    repository: Repository,
    home: str,
    manifest: str,
    read: Callable[[str], Manifest],
    name_of: Callable[[Manifest], str],
) -> dict[str, str]:
    """The folder of each package outside `home` whose name no other has. Copies and samples do not count."""
    homes = {path: repository.home(path) for path in repository.named(manifest)}
    inside = {path: path.removeprefix(folder) for path, folder in homes.items() if folder != home}
    paths = (path for path, own in inside.items() if _COPIES.isdisjoint(own.split("/")) and not is_test_path(own))
    contents = {path: repository.manifest(path, read) for path in paths}
    names = {path.removesuffix(manifest): name_of(content) for path, content in contents.items() if content}
    counts = Counter(names.values())
    return {name: folder for folder, name in names.items() if name and counts[name] == 1}
