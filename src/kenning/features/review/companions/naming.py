"""Clues from the names of files: a source's test and template, its namesakes, and the files that a change names."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename, dirname

from kenning.features.review.companions.clues import Clue, Inquiry
from kenning.features.review.patches import Patch, names_in
from kenning.parse.specs import CODE_SUFFIXES, PACKAGE_STEMS, TEXT, is_prose, is_test_path, spec_of

_TEST_MARK = r"^test[-_]|[-_](test|spec)s?$|(?<=[a-z0-9])(Test|Spec)s?$"


def stem(path: str) -> str:
    """What other files call a file: its name, less its suffixes and what marks it as a test."""
    name = basename(path).lstrip("._+").partition(".")[0]
    if name in PACKAGE_STEMS or not name:
        name = basename(dirname(path))
    return re.sub(_TEST_MARK, "", name).replace("-", "_")


class Naming:
    """The other files, by their stems and folders."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._by_stem: defaultdict[str, list[str]] = defaultdict(list)
        self._by_word: defaultdict[str, list[str]] = defaultdict(list)
        self._by_folder: defaultdict[str, list[str]] = defaultdict(list)
        for path in inquiry.others:
            name = stem(path)
            self._by_stem[inquiry.term(name)].append(path)
            self._by_folder[dirname(path)].append(path)
            for word in dict.fromkeys(inquiry.terms(name)):
                self._by_word[word].append(path)

    def clues(self) -> Iterator[Clue]:
        """All that the names of files say."""
        for patch in self._inquiry.patches:
            yield from self._namesakes(patch)
            yield from self._like_names(patch)
            yield from self._named(patch)
            yield from self._namers(patch)
            yield from self._lacking_members(patch)
            beside = self._by_folder[dirname(patch.path)]
            yield from (Clue("same folder", path, len(beside) ** -0.5) for path in beside)

    def _called(self, name: str) -> list[str]:
        return self._by_stem.get(self._inquiry.term(name), [])

    def _namesakes(self, patch: Patch) -> Iterator[Clue]:
        namesakes = self._called(stem(patch.path))
        distances = {path: len(set(path.split("/")[:-1]) ^ set(patch.path.split("/")[:-1])) for path in namesakes}
        for path in namesakes:
            strength = 1 / sum(distance <= distances[path] for distance in distances.values())
            if is_test_path(path) == is_test_path(patch.path):
                yield Clue("namesake", path, strength, f"is named like {patch.path}")
            elif is_test_path(path):
                yield Clue("its test", path, strength, f"is named as the test of {patch.path}")
            else:
                yield Clue("its subject", path, strength, f"{patch.path} is named as its test")

    def _like_names(self, patch: Patch) -> Iterator[Clue]:
        """A view is often named for its function, so the changed definitions count beside the file's name."""
        inquiry = self._inquiry
        words = dict.fromkeys(inquiry.terms(stem(patch.path)))
        worth = {word: inquiry.rarity(len(self._by_word.get(word, ()))) for word in words}
        shared: defaultdict[str, float] = defaultdict(float)
        for word in words:
            for path in self._by_word.get(word, ()):
                shared[path] += worth[word]
        for path, amount in shared.items():
            yield Clue("like name", path, 1 - math.exp(-amount), f"is named like {patch.path}")
        for block in patch.definitions:
            named, is_compound = self._called(block.name), len(inquiry.terms(block.name)) > 1
            for path in (each for each in named if is_compound or (spec_of(each) is TEXT and len(block.name) > 2)):
                yield Clue("named for it", path, 1 / len(named), f"is named like {block.id}")

    def _named(self, patch: Patch) -> Iterator[Clue]:
        changed = set(names_in([*patch.added, *patch.removed]))
        for name in sorted(patch.new_names | changed):
            for path in self._called(name):
                strength = self._inquiry.rarity(len(self._inquiry.having(name))) / len(self._called(name))
                if name in changed:
                    yield Clue("named in the change", path, strength, f"a changed line of {patch.path} has `{name}`")
                yield Clue("named in the file", path, strength, f"{patch.path} has `{name}`")

    def _namers(self, patch: Patch) -> Iterator[Clue]:
        name = stem(patch.path)
        namers = self._inquiry.having(name)
        for path in namers:
            yield Clue("names the file", path, len(namers) ** -0.5, f"has `{name}`, the name of {patch.path}")

    def _lacking_members(self, patch: Patch) -> Iterator[Clue]:
        """`settings.newLimit` belongs in the file called `settings`, and what a test calls belongs in its subject."""
        for owner, name in self._inquiry.undefined(patch):
            named = self._called(owner) if owner else []
            subjects = self._called(stem(patch.path)) if is_test_path(patch.path) else []
            homes = [path for path in named or subjects if not is_test_path(path)]
            is_compound = len(self._inquiry.terms(name)) > 1
            for path in homes if named or is_compound else ():
                why = f"{patch.path} now uses `{name}`, which no other file has"
                yield Clue("undefined name", path, 1 / len(homes), why)


def kind_clues(inquiry: Inquiry, path: str) -> Iterator[Clue]:
    """What sort of file it is."""
    if not inquiry.others[path].version or is_prose(path) or not (spec_of(path).family or spec_of(path) is TEXT):
        yield Clue("prose or data", path, 1)
    elif path.endswith(CODE_SUFFIXES):
        yield Clue("code", path, 1)
    if is_test_path(path):
        yield Clue("test", path, 1)
        if not any(map(is_test_path, inquiry.changed)):
            yield Clue("no test changed", path, 1)
