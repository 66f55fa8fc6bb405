"""The status of a decision record, and the records that it supersedes or amends, as people write them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from urllib.parse import unquote

from kenning.model.notes import UNCLEAR, Link
from kenning.parse.knowledge.front_matter import FrontMatter
from kenning.parse.knowledge.record_names import AMENDED_BY, numbered
from kenning.parse.knowledge.statuses import LABEL, status_in

_MARKUP = r"[-*+_>#:|\s]*+"
_LABEL = rf"(?:(?:current|decision|record|adr)\s)?(?:{LABEL})"
_INLINE = re.compile(
    rf"(?:[^|]*+\|(?=[^|]*+$))?[\W_]*+{_LABEL}[*_\s]*+(?:[:\uff1a]|[-\u2013\u2014]\s)[*_|\s]*+(.*)", re.I
)
_HEADING = re.compile(rf"(?![-+|])[\W\d_]*+{_LABEL}[*_:#\s]*+", re.IGNORECASE)
_RULE = re.compile(r"\s*+([-=~^*#\"'`+])\1{2,}+\s*+")
_RELATION = re.compile(
    r"(?:(?P<forward>super[sc]edes|replaces|amends)|(?:super[sc]eded|replaced|amended)"
    r"(?:[-_\s]in[-_\s]part|\s+part(?:ial)?ly)?[-_\s]by)\b",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    rf"{_MARKUP}(?:this\s+(?:adr|record|decision)\s+(?:is\s+)?)?(?:part(?:ial)?ly\s+)?", re.IGNORECASE
)
_IN_PART = re.compile(
    r"\b(amend\w++|part(?:ial)?ly|in[-_\s]part|parts? of|sections? \S++ (?:of|is|are))\b", re.IGNORECASE
)
_NOT_YET = re.compile(r"\b(may|might|will|would|could|should|not|to) (\w+ )?(be )?$", re.IGNORECASE)
_OTHER_RECORD = re.compile(
    r"\[[^\[\]]*+\]\((?P<address>[^()#\s]++)[^()]*+\)|(?<![-\d])(?P<prefix>ADR[-_ #]?)?(?P<number>\d{1,5})(?![-\d]\d)",
    re.IGNORECASE,
)

Lines = list[tuple[int, str]]


def read_status(note_id: str, path: str, shown: Sequence[str], front: FrontMatter) -> tuple[str, list[Link]]:
    """The status, which is empty if none is stated, and the links to other records.

    `shown` are the record's lines, with blank ones for its front matter, comments and code samples.
    """
    stated = _status_lines(shown, front)
    links, is_superseded = [], False
    for line, text, is_labelled in _relation_lines(shown, front, stated or []):
        for link in _links(note_id, path, line, text, is_labelled):
            links.append(link)
            is_superseded |= link.rel == "supersedes" and link.dst == note_id
    if is_superseded:
        return "superseded", links
    if stated is None:
        return "", links
    # What is superseded only in part holds in the rest.
    plain = ["accepted" if _is_partial_withdrawal(text) else text for _, text in stated]
    return status_in(plain), links


def _is_partial_withdrawal(text: str) -> bool:
    opening = _LEAD_IN.match(text)
    is_withdrawal = opening and re.match(r"(?i)super[sc]eded|replaced", text[opening.end() :])
    return bool(is_withdrawal and _IN_PART.search(_without_links(text)))


def _status_lines(shown: Sequence[str], front: FrontMatter) -> Lines | None:
    """The first statement of a status. Any later one is that of an option, or of something else."""
    if front.values("status"):
        return [(front.line("status"), value) for value, _ in front.values("status")]
    for at, line in enumerate(shown, 1):
        inline, cells = _INLINE.match(line), _cells(line)
        labelled = [place for place, cell in enumerate(cells) if _HEADING.fullmatch(cell)]
        if inline and inline[1]:
            return [(at, inline[1].rstrip("| "))]
        if _HEADING.fullmatch(line):
            return _section_below(shown, at)
        below = [_cells(each) for each in shown[at + 1 : at + 3]] + [[], []]
        heads_columns = at < len(shown) and "--" in shown[at]
        if labelled and heads_columns and "date" in line.lower():  # Each row is an entry of its history.
            rows = enumerate(takewhile(bool, map(_cells, shown[at + 1 :])), at + 2)
            return [(number, row[labelled[0]]) for number, row in rows if len(row) == len(cells)]
        if labelled and heads_columns and len(cells) > 2 and len(below[0]) == len(cells) and not below[1]:
            return [(at + 2, below[0][labelled[0]])]
        if labelled == [0] and len(cells) == 2:
            is_beside = not heads_columns or status_in(cells[1:]) != UNCLEAR or not below[0]
            return [(at, cells[1])] if is_beside else [(at + 2, below[0][0])]
        if labelled == [1] and len(cells) == 2 and heads_columns and len(below[0]) == 2 and not below[1]:
            return [(at + 2, below[0][1])]
    return None


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().strip("|").split("|")] if "|" in line else []


def _section_below(shown: Sequence[str], heading: int) -> Lines:
    found: Lines = []
    for at, line in enumerate(shown[heading:], heading + 1):
        is_underlined = line.strip() and at < len(shown) and _RULE.fullmatch(shown[at])
        if line.startswith("#") or (is_underlined and found):
            break
        if line.strip() and not _RULE.fullmatch(line):
            found.append((at, line))
    return found


def _relation_lines(shown: Sequence[str], front: FrontMatter, status: Lines) -> Iterator[tuple[int, str, bool]]:
    """Each line that may name another record, and whether it is so labelled that a bare number in it is a record's."""
    for name in filter(_RELATION.fullmatch, front.fields):
        yield from ((front.line(name), f"{name} {value}", True) for value, _ in front.values(name))
    yield from ((at, text, True) for at, text in status)
    for at, line in enumerate(shown, 1):
        opening = _LEAD_IN.match(line)
        relation = _RELATION.match(line, opening.end()) if opening else None
        if relation and at not in dict(status):
            yield at, line, line[relation.end() :].lstrip("*_ ").startswith((":", "|"))


def _links(note_id: str, path: str, line: int, text: str, is_labelled: bool) -> Iterator[Link]:
    for sentence in re.split(r"(?<=[^\d\s][.;])\s++(?![^\[\]]*+\])", text):
        relations = list(_RELATION.finditer(sentence))
        is_partial = _IN_PART.search(_without_links(sentence))
        for relation, following in zip(relations, [*relations[1:], None], strict=False):
            named = sentence[relation.end() : following.start() if following else None]
            is_real = not _NOT_YET.search(sentence[: relation.start()][-40:])
            for other in _records_in(named, path, is_labelled) if is_real else ():
                new, old = (note_id, other) if relation["forward"] else (other, note_id)
                ends = (old, AMENDED_BY, new) if is_partial else (new, "supersedes", old)
                yield Link(*ends, path, line, tentative=True)


def _records_in(text: str, path: str, is_labelled: bool) -> Iterator[str]:
    found = list(_OTHER_RECORD.finditer(text))
    spelt_out = [each for each in found if each["address"] or each["prefix"]]
    for each in spelt_out or (found if is_labelled else ()):
        if each["address"]:
            linked = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(each["address"])))
            yield posixpath.splitext(linked)[0]
        else:
            yield numbered(path, each["number"])


def _without_links(text: str) -> str:
    """The title of another record may have any word in it."""
    return re.sub(r"\[[^\[\]]*+\]\([^()]*+\)", "", text)
