"""What other programs must call a file of the work tree."""

import os

from kenning.sync.files import resolved


def name_on_disk(root: str, path: str) -> str:
    """Its path from the root. An id composes accents and escapes some characters, and the disk may do neither."""
    is_plain = path.isascii() and "\\" not in path
    return path if is_plain else os.path.relpath(resolved(root, path), root).replace(os.sep, "/")
