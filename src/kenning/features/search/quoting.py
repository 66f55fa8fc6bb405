"""Single lines of a file, as answers quote them."""

from kenning.graph.snapshot import Snapshot
from kenning.model.results import NumberedLine
from kenning.text.lines import split_lines
from kenning.text.secrets import without_tokens

_WIDTH, _BEFORE_MATCH = 160, 50
_CUT = "..."


def safe_lines(snapshot: Snapshot, path: str) -> list[str]:
    """A file's lines, masked as a whole: one line of a private key does not show that it is one."""
    return split_lines(without_tokens(snapshot.file_text(path)))


def quoted(number: int, line: str, column: int = 0) -> NumberedLine:
    """One of `safe_lines`. Of a long one, only the part around a column."""
    indent = len(line) - len(line.lstrip())
    if len(line) - indent <= _WIDTH:
        return NumberedLine(number, line)
    begin = min(column - _BEFORE_MATCH, len(line) - _WIDTH)
    if begin <= indent:
        return NumberedLine(number, line[: indent + _WIDTH] + _CUT)
    rest = _CUT if begin + _WIDTH < len(line) else ""
    return NumberedLine(number, _CUT + line[begin : begin + _WIDTH] + rest)
