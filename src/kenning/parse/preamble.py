"""Finds a definition's doc comment in the text alone, for the definitions that no syntax tree places well."""

from kenning.parse.outline import Entry


class Preambles:
    """The comments of one file. `markers` start a line comment, and `/* */` counts if `//` is one of them."""

    def __init__(self, text: str, markers: tuple[str, ...]) -> None:
        self._lines = ["", *(line.strip() for line in text.split("\n"))]
        self._markers = markers
        self._taken: set[int] = set()

    def attach(self, entry: Entry) -> Entry:
        """Extend a block over the comment right above it. Only the first block on a line gets that comment."""
        first = entry.start
        if first not in self._taken:
            self._taken.add(first)
            while above := self._comment_ending_at(entry.start - 1):
                entry.start = above
            entry.doc = (entry.start, first - 1) if entry.start < first else None
        return entry

    def _comment_ending_at(self, line: int) -> int | None:
        if self._lines[line].startswith(self._markers):
            return line
        if "//" not in self._markers or not self._lines[line].endswith("*/"):
            return None
        while line and "/*" not in self._lines[line]:
            line -= 1
        alone = self._lines[line].startswith("/*") and self._lines[line].count("*/") < 2
        return line if alone else None
