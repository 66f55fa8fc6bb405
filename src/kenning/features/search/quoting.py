"""Single lines of a file, as answers quote them."""

from kenning.graph.snapshot import Snapshot
from kenning.model.results import NumberedLine
from kenning.text.lines import split_lines
from kenning.text.secrets import without_private_keys, without_tokens

_WIDTH, _BEFORE_MATCH = 160, 50
_CUT = "..."


class SafeLines:
    """A file's lines by number, masked. Few are asked for, and masking all would cost more than a search of them."""

    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self._lines = split_lines(without_private_keys(snapshot.file_text(path)))
        self.count = len(self._lines)

    def __getitem__(self, number: int) -> str:
        return without_tokens(self._lines[number - 1])


def quoted(number: int, line: str, column: int = 0) -> NumberedLine:
    """One of `SafeLines`. Of a long one, only the part around a column."""
    indent = min(len(line) - len(line.lstrip()), _WIDTH)
    if len(line) - indent <= _WIDTH:
        return NumberedLine(number, line)
    begin = min(column - _BEFORE_MATCH, len(line) - _WIDTH)
    if begin <= indent:
        return NumberedLine(number, line[: indent + _WIDTH] + _CUT)
    rest = _CUT if begin + _WIDTH < len(line) else ""
    return NumberedLine(number, _CUT + line[begin : begin + _WIDTH] + rest)
