"""Reads what a note's prose claims, as the word stems by which a change to its code is judged."""

import re

from kenning.model.notes import Claim
from kenning.text.words import LiteralVocabulary

_FILLERS = """
a about after again all also always an and another any are as at be because been before being both but by can cannot
could did do does done each either else ever every first for from had has have here how if in instead into is it
its itself just may might more most much must neither never no nor not now of on once one only or other our over own per
rather same should since so some still such than that the their them then there these they this those though through to
too until us very via was we were what when where whether which while who whose why will with within without would
yet you your use get set new return true false nil null none err error self func def const let var
"""
"""Words of grammar, and those that nearly all code has."""
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_SENTENCE_END = re.compile(r"(?<=[.;!?])\s+|\n\s*\n")
_ABSOLUTE = re.compile(r"\b(always|only|never)\b", re.IGNORECASE)
_DENIED = re.compile(r"(?:\b(?:no|not|never|without|cannot)|n['\u2019]t)((?:\s++[^\s.,;:]++){1,4})", re.IGNORECASE)


def read_claim(prose: str) -> Claim:
    """The claim of a note's title and text."""
    vocabulary = LiteralVocabulary()
    fillers = set(vocabulary.terms(_FILLERS))
    numbers = {stem: str(number) for number, stem in enumerate(vocabulary.terms(_COUNTING))}

    def words_of(*texts: str) -> dict[str, str]:
        found: dict[str, str] = {}
        for word in re.findall(r"\w+", " ".join(texts)):
            stems = (numbers.get(stem, stem) for stem in vocabulary.terms(word) if stem not in fillers)
            found |= {stem: word for stem in stems if len(stem) > 1 or stem.isdigit()}
        return dict(sorted(found.items()))

    words, absolute = words_of(prose), words_of(*filter(_ABSOLUTE.search, _SENTENCE_END.split(prose)))
    return Claim(tuple(words), tuple(absolute), tuple(words_of(*_DENIED.findall(prose))), tuple(words.values()))
