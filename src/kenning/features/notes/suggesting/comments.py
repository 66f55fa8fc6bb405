"""Proposes notes from the comments that give a reason or a warning."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from kenning.features.notes.suggesting.anchoring import definition_at, is_source
from kenning.features.notes.suggesting.reasons import CUES, Proposal, gist, type_of, worth_of
from kenning.graph.snapshot import Snapshot
from kenning.parse.specs import spec_of
from kenning.text.lines import split_lines
from kenning.text.words import Vocabulary

_NO_CLAIM = re.compile(
    r"\b(TODO|FIXME|XXX|copyright|licen[cs]e[ds]?|nolint|nosec|noqa)\b|[-:]disable|[;{]$", re.IGNORECASE
)
_TAG = re.compile(r"\s@\w+.*")


def from_comments(snapshot: Snapshot) -> Iterator[Proposal]:
    """One for each such comment that lies in a definition of the project's own source."""
    paths = {path for term in Vocabulary().terms(" ".join(CUES)) for path in snapshot.paths_with([term])}
    for path in filter(is_source, sorted(paths)):
        for line, comment in _comments(split_lines(snapshot.file_text(path)), spec_of(path).comments):
            text = gist(_TAG.sub("", comment)) if worth_of(comment) and not _NO_CLAIM.search(comment) else ""
            block = definition_at(snapshot, path, line) if worth_of(text) else None
            if block:
                yield Proposal(block, type_of(text), text, f"the comment at {path}:{line}", worth_of(text))


def _comments(lines: Sequence[str], marks: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each run of lines that hold nothing but a comment, as its first line and its words."""
    starts = (*marks, "* ") if "/*" in marks else tuple(marks)
    signs = "".join(marks) + "! \t"
    numbered = enumerate((line.strip() for line in lines), 1)
    for is_comment, group in groupby(numbered, lambda each: each[1].startswith(starts)):
        if is_comment:
            run = list(group)
            yield run[0][0], " ".join(_as_sentences([line.lstrip(signs).removesuffix("*/").strip() for _, line in run]))


def _as_sentences(lines: Sequence[str]) -> Iterator[str]:
    """Some write a sentence on each line, with no full stop."""
    for line, following in zip(lines, [*lines[1:], "The end"], strict=True):
        starts_anew = re.match(r"[A-Z][a-z]*( [a-z]|:|$)", following)
        yield line + "." if line[-1:].isalnum() and starts_anew else line
