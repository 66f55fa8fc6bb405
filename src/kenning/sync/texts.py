"""The text of each file in an index. It comes from the journal and not the disk, so it is what was indexed."""

from collections.abc import Callable
from functools import lru_cache

from kenning.parse.decoding import text_of
from kenning.store.reader import Reader


class Texts:
    """Reads texts, and keeps the most recent ones decoded."""

    def __init__(self, reader: Reader, content: Callable[[str], bytes]) -> None:
        self._reader = reader
        self.content = content
        self.of_version = lru_cache(maxsize=256)(lambda version: text_of(content(version)))

    def of_file(self, path: str) -> str:
        """A file's text, which is empty if the file is known by path only."""
        file = self._reader.file(path)
        return self.of_version(file.version) if file and file.version else ""
