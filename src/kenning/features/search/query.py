"""What a text asks for. Nothing in it is an operator, so any text is a query."""

import math
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from kenning.features.search.common_words import COMMON_WORDS, telling
from kenning.features.search.intent import Intent, read_intent
from kenning.features.search.pasted import as_typed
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


class Query(NamedTuple):
    """A text, taken apart."""

    text: str
    is_report: bool
    """Whether it describes a task at length, as opposed to naming a thing or asking a short question."""
    intent: Intent
    title: dict[str, float]
    """The weight of each term of its title."""
    prose: dict[str, float]
    """The same for the other terms of its sentences."""
    pasted: dict[str, float]
    """And for those that are only in the code and output that it quotes."""
    topic: tuple[str, ...]
    """The title's terms, but for those that join two words."""
    names: tuple[str, ...]
    """The identifiers and dotted names that it spells as code."""
    locations: tuple[CitedPath, ...]
    vocabulary: Vocabulary


def read_query(text: str) -> Query:
    """Take a text apart."""
    text = _trimmed(normal(as_typed(text.encode("utf-8", "replace").decode())).strip())
    is_report = len(WORD.findall(text)) > _QUESTION_WORDS
    intent = Intent(text) if is_report else read_intent(text)
    lines, vocabulary = intent.subject.splitlines(), Vocabulary()
    title_words = telling(_title(lines) if is_report else intent.subject)
    topic = tuple(dict.fromkeys(_terms(title_words, vocabulary)))
    # People write "query set" for `QuerySet`, whose whole name is a term.
    joined = [term for pair in pairwise(title_words) for term in vocabulary.terms("_".join(pair))[-1:]]
    title = dict.fromkeys([*topic, *joined], 1.0)
    counts = Counter(term for term in _terms(telling(intent.subject), vocabulary) if term not in title)
    rest = {term: 1 + math.log(count) for term, count in counts.most_common(_MAX_TERMS)}
    in_prose = set(vocabulary.terms(" ".join(filter(_is_prose, lines)))) if rest else set()
    prose = {term: weight for term, weight in rest.items() if term in in_prose}
    pasted = {term: weight for term, weight in rest.items() if term not in in_prose}
    names = names_in(intent.subject)
    return Query(text, is_report, intent, title, prose, pasted, topic, names, locations_in(text), vocabulary)


def _trimmed(text: str) -> str:
    """A text without a template's instructions and lists of installed versions, and not too long."""
    if not text:
        raise BadRequest("the text is empty; say what to look for")
    if len(text) > _MAX_CHARACTERS:  # A log says what ran at its start, and what went wrong at its end.
        text = f"{text[: _MAX_CHARACTERS // 2]}\n{text[-_MAX_CHARACTERS // 2 :]}"
    if "\n" not in text:
        return text
    return re.sub(r"(?m)<!--[^<]*?-->|^[\w-]+ ?(?::|==) ?(?:v?\d+\.\d\S*|None)[ \r]*$", "", text).strip() or text


def _title(lines: list[str]) -> str:
    """The first line that says something. A bare Python traceback says it last."""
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
