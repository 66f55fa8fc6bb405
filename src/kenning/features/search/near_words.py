"""The words of a workspace that a short text may mean, and does not spell: it has a typo, or another form."""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase

import Stemmer

from kenning.features.search.query import Query
from kenning.graph.snapshot import Snapshot
from kenning.text.words import unaccented

_SHORTEST, _LONGEST, _MOST_RESPELT = 5, 40, 3
_RARE = 3
"""A word that no more files have is looked for in its other forms too."""
_TYPO_WEIGHT, _FORM_WEIGHT = 0.7, 0.5
_LANGUAGES = ("german", "dutch", "swedish", "french", "spanish", "portuguese", "italian", "polish", "czech", "turkish")
_ENDINGS = """
a ach ada ado ai ais al ami ao ar are arna as ata ate ato aux e ee ech em en ene er ere ern erna es et i ia ie iu ir n
ne o oes om on ones or orna os ou ow owi s se ta t te u um ung y ych ym lar ler lari leri
"""
"""Some that those languages give their words, without accents. A language's stemmer has the last word."""
_SHORTEST_ROOT, _LONGEST_ENDING = 4, 4


def with_near_words(snapshot: Snapshot, query: Query) -> Query:
    """The query with the terms of those words too, and with the spellings that its unknown words may stand for."""
    if query.is_report:
        return query
    postings, terms = snapshot.postings, query.vocabulary.terms

    def known(words: Iterator[str]) -> dict[str, str]:
        term_of = {word: found[-1] for word in words if (found := terms(word.replace("_", "").lower()))}
        present = set(postings.present(term_of.values()))
        return {word: term for word, term in term_of.items() if term in present}

    near, respelt, topic = dict[str, float](), dict[str, tuple[str, ...]](), list(query.topic)
    for word in dict.fromkeys(map(unaccented, query.words)):
        if not word.isascii() or not _SHORTEST_ROOT <= len(word) <= _LONGEST or not terms(word):
            continue
        term = terms(word)[-1]
        files = len(postings.in_files(term))
        forms = known(_inflections(word.lower())) if files <= _RARE and len(terms(word)) == 1 else {}
        found = {each: _FORM_WEIGHT for form, each in forms.items() if _are_forms(word.lower(), form)}
        if not files and not found and len(word) >= _SHORTEST and len(respelt) < _MOST_RESPELT:
            spellings = known(_one_edit_from(word))
            respelt[word] = tuple(spellings)
            found = dict.fromkeys(spellings.values(), _TYPO_WEIGHT)
        near |= found
        if found and not files and term in topic:
            topic[topic.index(term)] = min(found)
    return query._replace(title=query.title | near | query.title, topic=tuple(topic), respelt=respelt)


def _inflections(word: str) -> Iterator[str]:
    """The word with each ending in place of its own, and with the umlauts that were typed as two letters."""
    for spelt in dict.fromkeys([word, _without_typed_umlauts(word)]):
        for length in range(max(_SHORTEST_ROOT, len(spelt) - _LONGEST_ENDING), len(spelt) + 1):
            yield from (spelt[:length] + ending for ending in ("", *_ENDINGS.split()))


def _without_typed_umlauts(word: str) -> str:
    return re.sub("(?<=[aou])e", "", word)


def _are_forms(word: str, other: str) -> bool:
    return any(stem(word) == stem(other) for stem in (_stemmer(language).stemWord for language in _LANGUAGES))


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, 0)


def _one_edit_from(word: str) -> Iterator[str]:
    """The word with a letter dropped, swapped with the next, replaced or added."""
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in ascii_lowercase:
            yield before + letter + after[1:]
            yield before + letter + after
