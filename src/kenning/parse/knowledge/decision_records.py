"""The status and supersession of a decision record, in Nygard's layout or MADR's."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from kenning.model.notes import Link
from kenning.parse.knowledge.front_matter import FrontMatter

_INLINE = re.compile(r"[-*+_\s]*+(status|supersedes|superseded by)[*_]*\s*:[*_]*\s*(.*)", re.IGNORECASE)
_SUPERSESSION = re.compile(r"super[sc]ed(es|ed[-\s]by)\b(.*)", re.IGNORECASE)
_OTHER_RECORD = re.compile(
    r"\[[^\[\]]*+\]\(([^()#\s]++)[^()]*+\)|(?<![-\d])(?:ADR[-_ ]?)?(\d{1,5})(?![-\d]\d)", re.IGNORECASE
)


def numbered(path: str, number: str) -> str:
    """Another id for a record: its folder and number, which is how records refer to each other."""
    return posixpath.join(posixpath.dirname(path), str(int(number)))


def read_status(note_id: str, path: str, lines: Sequence[str], front: FrontMatter) -> tuple[str, list[Link]]:
    """The status, and a `supersedes` link for each record that this one replaces or is replaced by."""
    stated = list(_status_lines(lines, front))
    status, links = stated[0][1] if stated else "", []
    for line, text in stated:
        if found := _SUPERSESSION.search(text):
            replaces = found[1].lower() == "es"
            status = status if replaces else "superseded"
            for address, number in _OTHER_RECORD.findall(found[2]):
                linked = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(address)))
                other = posixpath.splitext(linked)[0] if address else numbered(path, number)
                src, dst = (note_id, other) if replaces else (other, note_id)
                links.append(Link(src, "supersedes", dst, path, line, tentative=True))
    return "accepted" if status.lower().startswith("supersedes") else status, links


def _status_lines(lines: Sequence[str], front: FrontMatter) -> Iterator[tuple[int, str]]:
    for name in ("status", "supersedes", "superseded-by"):
        for value, _ in front.values(name):
            yield front.line(name), value if name == "status" else f"{name} {value}"
    in_section = False
    for at, line in enumerate(lines[front.end :], front.end + 1):
        if found := _INLINE.match(line):
            yield at, found[2] if found[1].lower() == "status" else f"{found[1]} {found[2]}"
        elif line.startswith("#") or line.strip().lower() == "status":
            in_section = line.strip("#*: \t").lower() == "status"
        elif in_section and line.strip("-= \t"):
            yield at, line
