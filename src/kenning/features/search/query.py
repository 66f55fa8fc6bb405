"""What a text asks for. Nothing in it is an operator, so any text is a query."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from types import MappingProxyType
from typing import NamedTuple

from kenning.features.search.common_words import COMMON_WORDS, telling
from kenning.features.search.intent import Intent, area_to_change, read_intent
from kenning.features.search.logs import abridged, complaint_in_log, without_times
from kenning.features.search.pasted import as_typed
from kenning.features.search.request import Request, asks_for_change, without_label
from kenning.features.search.spelling import WORD, CitedPath, locations_in, names_in
from kenning.model.errors import BadRequest
from kenning.model.ids import normal
from kenning.text.words import Vocabulary

_MAX_CHARACTERS, _MAX_TITLE, _MAX_TERMS = 40_000, 200, 200
_QUESTION_WORDS = 20
"""A text of more words is a report."""
_SHORT_WORD = 3
_LETTERS_BETWEEN_WORDS = 14
"""In prose, a lower-case word follows another word at least this often."""
_BOILERPLATE = r"""(?mx)
    <!--[^<]*?-->
  | ^(?:[ *-]+)?[\w-]+\ ?(?::|==)\ ?(?:v?\d+\.\d\S*|None)\ *$
  | (?<=\n)(?:\#{2,6}\ .{1,90}|\*\*[^*\n]{1,90}\*\*:?)$
  | !\[[^]\n]*\]\([^)\n]*\)
  | https?://(?![^\s)]*/blob/)[^\s)]*(?:/issues/|/pull/|\?|/discussions/)[^\s)]*
"""
"""A template's instructions and headings, lists of installed versions, images, and links to other threads."""


class Query(NamedTuple):
    """A text, taken apart."""

    text: str
    request: Request
    wants_change: bool
    """Whether its title says what to do. A report may, too."""
    intent: Intent
    title: dict[str, float]
    """The weight of each term of its title."""
    prose: dict[str, float]
    """The same for the other terms of its sentences."""
    pasted: dict[str, float]
    """And for those that are only in the code and output that it quotes."""
    topic: tuple[str, ...]
    """The title's terms, but for those that join two words."""
    words: tuple[str, ...]
    """The title's words, but for the common ones."""
    names: tuple[str, ...]
    """The identifiers and dotted names that it spells as code."""
    locations: tuple[CitedPath, ...]
    vocabulary: Vocabulary
    is_cut: bool
    """Whether it was too long for all its lines to be read."""
    respelt: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    """For each word that the workspace lacks, the spellings one letter away that it may have."""

    @property
    def is_report(self) -> bool:
        """Whether it describes a task at length."""
        return self.request is Request.REPORT

    @property
    def is_name(self) -> bool:
        """Whether it is a single word or name."""
        return not self.is_report and " " not in self.intent.subject


def read_query(text: str) -> Query:
    """Take a text apart."""
    whole = normal(as_typed(text.encode("utf-8", "replace").decode())).strip()
    if not whole:
        raise BadRequest("the text is empty; say what to look for")
    text = _without_boilerplate(abridged(whole, _MAX_CHARACTERS))
    is_report = len(WORD.findall(text)) > _QUESTION_WORDS
    heading = text
    if is_report:
        heading, text = without_times(_title(text.splitlines())), without_times(text)
    wants_change = asks_for_change(heading)
    request = Request.REPORT if is_report else Request.CHANGE if wants_change else Request.QUESTION
    intent = read_intent(text) if request is Request.QUESTION else Intent(text, area_to_change(heading))
    lines, vocabulary = intent.subject.splitlines(), Vocabulary()
    title_words = telling(without_label(heading) if wants_change else heading if is_report else intent.subject)
    topic = tuple(dict.fromkeys(_terms(title_words, vocabulary)))
    # People write "query set" for `QuerySet`, whose whole name is a term.
    joined = [term for pair in pairwise(title_words) for term in vocabulary.terms("_".join(pair))[-1:]]
    title = dict.fromkeys([*topic, *joined], 1.0)
    counts = Counter(term for term in _terms(telling(text) if is_report else [], vocabulary) if term not in title)
    rest = {term: 1 + math.log(count) for term, count in counts.most_common(_MAX_TERMS)}
    in_prose = set(vocabulary.terms(" ".join(filter(_is_prose, lines)))) if rest else set()
    prose = {term: weight for term, weight in rest.items() if term in in_prose}
    pasted = {term: weight for term, weight in rest.items() if term not in in_prose}
    spelt = tuple(title_words), names_in(intent.subject), locations_in(text)
    is_cut = len(whole) > _MAX_CHARACTERS
    return Query(text, request, wants_change, intent, title, prose, pasted, topic, *spelt, vocabulary, is_cut)


def _without_boilerplate(text: str) -> str:
    if "\n" not in text:
        return text
    return re.sub(_BOILERPLATE, "", text).strip() or text


def _title(lines: list[str]) -> str:
    """The first line that says something. A bare Python traceback says it last, and a log where it has an error."""
    if complaint := complaint_in_log(lines):
        return complaint[:_MAX_TITLE]
    if lines[0].startswith("Traceback"):
        lines = lines[::-1]
    saying = (line for line in lines if not COMMON_WORDS.issuperset(WORD.findall(line.lower())))
    return next(saying, lines[0])[:_MAX_TITLE]


def _terms(words: list[str], vocabulary: Vocabulary) -> list[str]:
    """Within a name too, a word such as `and` has long lists and says little."""
    terms = vocabulary.terms(" ".join(words))
    return [term for term in terms if len(term) > _SHORT_WORD or term not in COMMON_WORDS] or terms


def _is_prose(line: str) -> bool:
    return len(re.findall(r"[A-Za-z,] [a-z]", line)) >= len(line) / _LETTERS_BETWEEN_WORDS
