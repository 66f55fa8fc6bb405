"""Tells prose that gives a reason or a warning from prose that only says what was done."""

import re
from typing import NamedTuple

from kenning.model.blocks import Block

_WARNING = re.compile(
    r"\b(must(?: not| never)?|never|do not|don't|cannot|can't|important|warning|caution|careful|beware|in sync"
    r"|intentional(?:ly)?|deliberate(?:ly)?|on purpose|work-?around)\b",
    re.IGNORECASE,
)
_REASON = re.compile(
    r"\b(because|otherwise|or else|so that|since|due to|to (?:avoid|prevent)|prevents?|would|caus(?:es?|ed|ing))\b",
    re.IGNORECASE,
)
_STAKES = re.compile(
    r"\b(race|deadlock|leaks?|attack\w*|security|corrupt\w*|crash\w*|breaks?|broke|rejects?|silently|bypass\w*"
    r"|compatib\w+|injection|lose|lost)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z`])")
_FEWEST_WORDS = 9
_LONGEST_TEXT = 360

CUES = ("must", "never", "important", "warning", "because", "otherwise", "avoid", "prevent", "intentionally", "cannot")
"""Words by which the search index finds the files that may have such prose."""


class Proposal(NamedTuple):
    """A note that could be written."""

    block: Block
    type: str
    text: str
    evidence: str
    worth: float


def worth_of(prose: str) -> float:
    """Nothing without a reason, and the most for a warning that comes with its reason and says what is at stake."""
    reasons, warnings, stakes = (len(set(each.findall(prose.lower()))) for each in (_REASON, _WARNING, _STAKES))
    if len(prose.split()) < _FEWEST_WORDS or not (reasons or (warnings and stakes)):
        return 0
    return 1 + min(reasons, 2) / 2 + min(warnings, 1) + min(stakes, 2) / 2


def type_of(prose: str) -> str:
    """The type of the note that some prose would make."""
    return "gotcha" if _WARNING.search(prose) or _STAKES.search(prose) else "decision"


def gist(prose: str) -> str:
    """The best run of whole sentences that is short enough for a note. It is empty if no sentence is."""
    sentences = _SENTENCE_END.split(" ".join(prose.split()))
    runs = (" ".join(sentences[first : first + count]) for count in (4, 3, 2, 1) for first in range(len(sentences)))
    return max((run for run in runs if len(run) <= _LONGEST_TEXT), key=worth_of, default="")
