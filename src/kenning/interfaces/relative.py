"""Paths that are typed in a subfolder, turned into ids, which start at the workspace's root."""

import os
import posixpath
from typing import Any

from kenning.interfaces.request import Request
from kenning.model.ids import file_id, name_of, slashed, split_id

_NAMING = frozenset(
    {"id", "ids", "for_", "in_", "anchor", "unanchor", "summary_of", "src", "dst", "start", "end", "a", "b", "into"}
    | {"path", "paths", "open"}
)
"""The arguments that take an id or a pattern. A file that is to be opened is left to the system."""


def from_root(request: Request, root: str) -> dict[str, Any]:
    """A request's arguments, as they would be typed at the root. `-C` stands for the current folder, as in git."""
    here = os.path.relpath(os.path.realpath(request.workspace["path"]), root).replace(os.sep, "/")
    if here == ".":
        return request.arguments

    def moved(given: Any) -> Any:
        if isinstance(given, list):
            return [moved(each) for each in given]
        path, separator, rest = split_id(given.strip())
        if not _starts_here(path := slashed(path), root, here, request.command.name == "outline"):
            return given
        return posixpath.normpath(f"{file_id(here)}/{path}") + "/" * path.endswith("/") + separator + rest

    return {name: moved(given) if name in _NAMING else given for name, given in request.arguments.items()}


def _starts_here(path: str, root: str, here: str, words_are_folders: bool) -> bool:
    """An id that Kenning printed means the same in every folder, so what the root has comes first."""
    if path.partition("/")[0] in (".", ".."):
        return True
    if not path or not ("." in path or "/" in path or words_are_folders):  # `parse` is more likely a function.
        return False
    name = name_of(path).partition(":")[0]
    return os.path.lexists(os.path.join(root, here, name)) and not os.path.lexists(os.path.join(root, name))
