"""Says where a symbolic link leads, without opening what is there."""

import os

from kenning.model.ids import file_id, is_inside, name_of


def link_destination(root: str, path: str) -> str | None:
    """The path in the workspace at which a link ends, or `None` if it leads out of it."""
    real = os.path.realpath(os.path.join(root, name_of(path)))
    prefix = os.path.join(os.path.realpath(root), "")
    name = real.removeprefix(prefix).replace(os.sep, "/")
    return file_id(name) if real.startswith(prefix) and is_inside(name) else None
