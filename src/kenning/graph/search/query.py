"""What a text asks for. Nothing in it is an operator, so any text is a query."""

import math
import re
from dataclasses import dataclass

from kenning.model.errors import BadRequest
from kenning.model.ids import path_id
from kenning.parse.words import Vocabulary

_NAME = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*)*")
_CODE_LIKE = re.compile(r"[_.]|[a-z][A-Z]")
_FRAME = re.compile(r'File "([^"\n]+)", line \d+, in (\w+)')
_TITLE_WEIGHT = 2
_MAX_TERMS, _MAX_NAMES = 400, 200


@dataclass(frozen=True)
class Query:
    """A text, taken apart."""

    text: str
    terms: dict[str, float]
    """Each term's weight."""
    names: tuple[str, ...]
    """The identifiers and dotted names that it spells as code."""
    frames: tuple[tuple[str, str], ...]
    """The path and function of each frame in its tracebacks."""


def read_query(text: str) -> Query:
    """Take a text apart. Its first line counts as a title."""
    text = path_id(text).strip()
    if not text:
        raise BadRequest("the text is empty; say what to look for")
    vocabulary = Vocabulary()
    counts, title = vocabulary.count(text), vocabulary.count(text.partition("\n")[0])
    terms = {term: (1 + math.log(count)) * (_TITLE_WEIGHT if term in title else 1) for term, count in counts.items()}
    names = dict.fromkeys(name for name in _NAME.findall(text) if _CODE_LIKE.search(name) or name == text)
    frames = dict.fromkeys((path.replace("\\", "/"), name) for path, name in _FRAME.findall(text))
    heaviest = sorted(terms, key=lambda term: -terms[term])[:_MAX_TERMS]
    return Query(text, {term: terms[term] for term in heaviest}, tuple(names)[:_MAX_NAMES], tuple(frames))
