"""Says where a symbolic link leads, without opening what is there."""

import os

from kenning.model.ids import file_id, is_inside, name_of


def link_target(root: str, name: str) -> str | None:
    """The path in the workspace that a link itself names, if it names one. That may be another link."""
    try:
        target = os.readlink(os.path.join(root, name))
    except OSError:
        return None
    whole, prefix = os.path.normpath(os.path.join(root, os.path.dirname(name), target)), os.path.join(root, "")
    inside = whole.removeprefix(prefix).replace(os.sep, "/")
    return file_id(inside) if whole.startswith(prefix) and is_inside(inside) else None


def link_destination(root: str, path: str) -> str | None:
    """The path in the workspace at which a link ends, or `None` if it leads out of it."""
    real = os.path.realpath(os.path.join(root, name_of(path)))
    prefix = os.path.join(os.path.realpath(root), "")
    name = real.removeprefix(prefix).replace(os.sep, "/")
    return file_id(name) if real.startswith(prefix) and is_inside(name) else None
