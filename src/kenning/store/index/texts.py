"""The text of each file in an index. It comes from the journal and not the disk, so it is what was indexed."""

from collections.abc import Callable
from functools import lru_cache

from kenning.store.index.reader import Reader
from kenning.text.decoding import text_of


class Texts:
    """Reads texts, and keeps the most recent ones decoded."""

    def __init__(self, reader: Reader, content: Callable[[str], bytes]) -> None:
        self._reader = reader
        self._decoded = lru_cache(maxsize=256)(lambda version, encoding: text_of(content(version), encoding))

    def of_file(self, path: str) -> str:
        """A file's text, which is empty if the file is known by path only."""
        file = self._reader.file(path)
        return self._decoded(file.version, file.encoding) if file and file.version else ""
