"""The signals that a change to some code touches what a note claims of it. Each compares two sketches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from kenning.features.notes.sketches import Mark, Sketch
from kenning.model.notes import Claim

_FEW_BRANCHES = 3
"""In code with no more than these, a new branch bears on all that it does."""
_FEW_MARKS = 4


class Signal(Enum):
    """A reason to think that a note has become false. Its value says so, given the words that it is about."""

    NOTHING_SHARED = "the note has no word in common with it to judge by"
    WORD_LEFT = "it no longer has {}"
    DENIED_WORD = "it now has {}, which the note denies"
    NEW_CASE = "it has a new branch, and now has {}"
    NEW_GUARD = "it has a new branch, and the note says always, only or never"
    VALUE = "a value or operator differs where it has {}"
    CONDITION = "the condition on {} differs"
    QUOTE = "a statement that the note quotes differs"


class Alarm(NamedTuple):
    """A signal, with the claim's words that raised it."""

    signal: Signal
    words: tuple[str, ...] = ()

    def spelt(self, claim: Claim) -> str:
        """In words, with the note's own spelling of each stem."""
        spellings = dict(zip(claim.words, claim.spellings, strict=True))
        return self.signal.value.format(", ".join(f"`{spellings[word]}`" for word in self.words))


@dataclass(frozen=True)
class SketchPair:
    """One piece of code as it was confirmed and as it is."""

    claim: Claim
    old: Sketch
    new: Sketch
    helpers: Callable[[], Sketch]
    """Gives the sketch of the functions that it now calls."""
    constants: Callable[[], Sketch]
    """Gives that of the variables that it now uses."""

    def alarms(self) -> set[Alarm]:
        """All that says that the change touches the claim."""
        if not self.old.marks:
            return {Alarm(Signal.NOTHING_SHARED)}
        return {*self._words_left(), *self._words_entered(), *self._guards(), *self._values(), *self._conditions()}

    def _words_left(self) -> Iterator[Alarm]:
        for word in self.old.words - self.new.words:
            if not self._has_moved(word):
                yield Alarm(Signal.WORD_LEFT, (word,))

    def _has_moved(self, word: str) -> bool:
        """Whether a word went into a constant, or each statement that had it into a helper."""
        moved = {(mark.words, mark.values) for mark in self.helpers().marks}
        had = {(mark.words, mark.values) for mark in self.old.marks if word in mark.words}
        return had <= moved or word in self.constants().words

    def _words_entered(self) -> Iterator[Alarm]:
        tested = {word for mark in self._new_branches() for word in mark.words}
        for word in self.new.words - self.old.words:
            if word in self.claim.denied:
                yield Alarm(Signal.DENIED_WORD, (word,))
            elif word in tested or self.new.branches > self.old.branches:
                yield Alarm(Signal.NEW_CASE, (word,))

    def _guards(self) -> Iterator[Alarm]:
        if self.new.branches > self.old.branches and self.claim.absolute:
            shared = (mark.words.intersection(self.claim.absolute) for mark in self._new_branches())
            if any(len(words) > 1 for words in shared) or self.new.branches <= _FEW_BRANCHES:
                yield Alarm(Signal.NEW_GUARD)

    def _values(self) -> Iterator[Alarm]:
        """A statement keeps its names, and has other literals or operators."""
        before, after = ({(mark.names, mark.values) for mark in each.marks} for each in (self.old, self.new))
        respelt = {names for names, _ in after - before}
        for mark in self.old.marks:
            if mark.names in respelt and (mark.names, mark.values) not in after and self._is_spoken_of(mark):
                yield Alarm(Signal.VALUE, tuple(sorted(mark.words)))

    def _conditions(self) -> Iterator[Alarm]:
        """A condition keeps its words, and has more or other tests."""
        came = [mark for mark in self.new.marks - self.old.marks if mark.logic]
        kept = {(mark.words, mark.logic) for mark in self.new.marks}
        for mark in self.old.marks:
            is_lost = mark.logic and (mark.words, mark.logic) not in kept and self._is_spoken_of(mark)
            if is_lost and any(mark.words <= other.words and mark.logic != other.logic for other in came):
                yield Alarm(Signal.CONDITION, tuple(sorted(mark.words)))

    def _is_spoken_of(self, mark: Mark) -> bool:
        """One shared word is often chance, unless it is a number or the code has few statements with any."""
        return len(mark.words) > 1 or any(map(str.isdigit, mark.words)) or len(self.old.marks) <= _FEW_MARKS

    def _new_branches(self) -> list[Mark]:
        known = {(mark.words, mark.values) for mark in self.old.marks}
        return [mark for mark in self.new.marks if mark.is_branch and (mark.words, mark.values) not in known]
