"""Paths that are typed in a subfolder, turned into ids, which start at the workspace's root."""

import os
import posixpath
import warnings
from typing import Any

from kenning.interfaces.command import Takes
from kenning.interfaces.request import Request
from kenning.model.errors import KenningWarning
from kenning.model.ids import file_id, name_of, slashed, split_id


def from_root(request: Request, root: str) -> dict[str, Any]:
    """A request's arguments, as they would be typed at the root. `-C` stands for the current folder, as in git."""
    here = os.path.relpath(os.path.realpath(request.workspace["path"]), root).replace(os.sep, "/")
    if here == ".":
        return request.arguments

    def moved(given: Any, takes: Takes) -> Any:
        if isinstance(given, list):
            return [moved(each, takes) for each in given]
        path, separator, rest = split_id(given.strip())
        path = slashed(path)
        if not _starts_here(path, root, here, takes is Takes.PLACE):
            return given
        last_slash = "/" if path.endswith("/") else ""
        return posixpath.normpath(f"{file_id(here)}/{path}") + last_slash + separator + rest

    naming = {each.parameter: each.takes for each in request.given if each.takes in (Takes.ID, Takes.PLACE)}
    return request.arguments | {name: moved(request.arguments[name], takes) for name, takes in naming.items()}


def _starts_here(path: str, root: str, here: str, words_are_folders: bool) -> bool:
    """An id that Kenning printed means the same in every folder, so what the root has comes first."""
    if path.partition("/")[0] in (".", ".."):
        return True
    if not path or not ("." in path or "/" in path or words_are_folders):  # `parse` is more likely a function.
        return False
    name = name_of(path).partition(":")[0]
    is_here, is_at_root = os.path.lexists(os.path.join(root, here, name)), os.path.lexists(os.path.join(root, name))
    if is_here and is_at_root and not os.path.isabs(name):
        warnings.warn(f"{name} is the one at the workspace's root; write ./{name} for this folder's", KenningWarning, 2)
    return is_here and not is_at_root
