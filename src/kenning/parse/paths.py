"""How a name in one file leads to the path of another. Nothing here looks at a disk."""

import posixpath

from kenning.model.ids import folders


def joined(folder: str, relative: str) -> str:
    """The path that `relative` names from `folder`, which is empty for the root. One outside it is no file's id."""
    path = posixpath.normpath(posixpath.join(folder, relative))
    return "" if path == "." else path


def joined_folder(folder: str, relative: str) -> str:
    """As `joined`, for a folder: with its last `/`, unless it is the root."""
    path = joined(folder, relative)
    return path + "/" if path else ""


def beside(path: str, relative: str) -> str:
    """The path that `relative` names from the folder of the file `path`."""
    return joined(posixpath.dirname(path), relative)


def folders_to_root(path: str) -> list[str]:
    """The folders that hold `path`, from its own to the root."""
    return [*folders(path), ""]
