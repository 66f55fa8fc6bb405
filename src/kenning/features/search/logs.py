"""Reads a pasted log, in which the few lines that matter may stand anywhere among thousands."""

import re
from collections.abc import Sequence

_FRAME = r'\.[A-Za-z]\w{0,5}(?:", line |:line |[:(])\d'
_COMPLAINT = r"(?:Error|Exception)\b|\b(?:ERROR|FATAL|CRITICAL|panic(?:ked)?|[Ee]rror(?=[:\[])|Traceback|Caused by)\b"
_TIME = r"(?:\d{4}[-/]\d\d[-/]\d\d[ T]|[A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d[\d.,:+Z-]*"
_STAMP = rf"\W{{0,2}}(?:{_TIME}|(?:INFO|DEBUG|WARN(?:ING)?)\b)"
_LONGEST_LINE = 5000


def abridged(text: str, most: int) -> str:
    """At most so many characters of a text: its frames and errors wherever they stand, and then its start and end."""
    if len(text) <= most:
        return text
    # Of the lines that differ only in their numbers, such as the time, one is enough. A frame's line number counts.
    shapes = {re.sub(r"(?<![:(\d])(?<!line )\d+|(?<=\d:)\d+", "", line): line for line in text.split("\n")}
    lines = [line[:_LONGEST_LINE] for line in shapes.values()]
    is_telling = re.compile(f"{_FRAME}|{_COMPLAINT}").search
    kept, left = [], most
    for at in sorted(range(len(lines)), key=lambda at: (at and not is_telling(lines[at]), min(at, len(lines) - at))):
        left -= len(lines[at]) + 1
        if left < 0:
            break
        kept.append(at)
    return "\n".join(lines[at] for at in sorted(kept))


def complaint_in_log(lines: Sequence[str]) -> str | None:
    """If some lines start as a log does, the last that names an error."""
    if not re.match(_STAMP, lines[0]):
        return None
    complaints = filter(re.compile(_COMPLAINT).search, reversed(lines))
    return next((line for line in complaints if not line.startswith((" ", "\t", "Traceback"))), None)


def without_times(text: str) -> str:
    """A text without the times that start its lines, whose numbers would match any code."""
    return re.sub(rf"(?m)^\W{{0,2}}{_TIME}", "", text)
