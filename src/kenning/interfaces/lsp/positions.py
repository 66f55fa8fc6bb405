"""Places as the protocol spells them: a file by its URI, and an offset by its line and its code units."""

import os
import re
from bisect import bisect_right
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from lsprotocol.types import Position
from pygls.uris import to_fs_path

from kenning.model.ids import file_id
from kenning.workspace.editor import resolved

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
"""For each encoding that a client can choose, its codec and the bytes in one of its units."""


class Positions:
    """The positions of one text. pygls also ends a line at a form feed or U+2028, which no editor does."""

    def __init__(self, text: str, encoding: str) -> None:
        self._text = text
        self._codec, self._unit = _CODECS[encoding]
        self._starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]

    def position(self, offset: int) -> Position:
        """Where an offset is."""
        line = bisect_right(self._starts, offset) - 1
        return Position(line, len(self._encoded(self._starts[line], offset)) // self._unit)

    def offset(self, position: Position) -> int:
        """The inverse of `position`. What lies past the end of its line, or of the text, is at that end."""
        if position.line >= len(self._starts):
            return len(self._text)
        begin, stop = [*self._starts[position.line : position.line + 2], len(self._text)][:2]
        before = self._encoded(begin, stop)[: position.character * self._unit].decode(self._codec, "ignore")
        return begin + len(before.rstrip("\r\n"))

    def _encoded(self, begin: int, stop: int) -> bytes:
        return self._text[begin:stop].encode(self._codec, "replace")


class Addresses:
    """Between the paths of a workspace and their URIs, for an editor that has opened `folder`."""

    def __init__(self, root: str, folder: str) -> None:
        self._root = root
        # To an editor, a file that is reached through a link is another file, so answers spell the root as it does.
        spelt = os.path.abspath(os.path.join(folder, os.path.relpath(root, os.path.realpath(folder))))
        self._spelt = spelt if os.path.realpath(spelt) == root else root
        self._opened: dict[str, str] = {}

    def opened(self, uri: str) -> str | None:
        """As `path`. From now on the file goes by this URI, since editors differ in their escapes and drive letters."""
        if path := self.path(uri):
            self._opened[path] = uri
        return path

    def path(self, uri: str) -> str | None:
        """The path of a file in the workspace."""
        file = file_of(uri)
        if not file:
            return None
        real = Path(os.path.realpath(file))
        return file_id(real.relative_to(self._root).as_posix()) if real.is_relative_to(self._root) else None

    def uri(self, path: str) -> str:
        """The inverse of `path`."""
        return self._opened.get(path) or Path(resolved(self._spelt, path)).as_uri()


def file_of(uri: str) -> str | None:
    """The file that a URI names, if it names one."""
    # pygls takes `localhost` for another machine, and loses the bytes of a name that is not UTF-8.
    uri = re.sub(r"(?i)\Afile://localhost/", "file:///", uri)
    uri = re.sub(r"(?i)(%[89a-f][0-9a-f])+", lambda found: unquote(found[0], errors="surrogateescape"), uri)
    with suppress(ValueError):
        file = to_fs_path(uri)
        return file if file and b"\0" not in os.fsencode(file) else None
    return None
