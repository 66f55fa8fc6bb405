"""A folder's parts: the heaviest folders in it, at any depth, as a tree."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from kenning.features.context.overview.about import description
from kenning.features.context.overview.results import FolderPart, Remark
from kenning.features.context.overview.survey import Survey, shortened
from kenning.features.search import Area
from kenning.model.ids import folders
from kenning.text.plurals import counted

_SLIGHT = 0.005
"""The share of all weight that a part must exceed."""
_NEARLY_ALL = 0.9
"""A folder that has so much of its weight in one other is only the way to that one."""
_NAMED, _NAMED_ASIDE, _MOST_NAMED, _ABOUT_WIDTH = 6, 3, 12, 100


def parts(survey: Survey, most: int) -> Iterator[Remark]:
    """At most so many, each below the one that holds it and the heaviest first, and then what is in none."""
    tree = _Tree(survey)
    ranked = sorted(filter(tree.is_part, tree.entries), key=lambda folder: (-tree.weights[folder], folder))
    chosen = ranked[:most]

    def holder(folder: str) -> str:
        return next((each for each in folders(folder) if each in chosen), survey.folder)

    def below(folder: str, depth: int) -> Iterator[Remark]:
        for each in (each for each in chosen if holder(each) == folder):
            yield tree.remark(each, chosen, " " * depth + each.removeprefix(folder if depth else ""))
            yield from below(each, depth + 1)

    yield from below(survey.folder, 0)
    rest = tree.listed(survey.folder, chosen)
    if rest.text:
        yield rest._replace(text=f"also: {rest.text}" if chosen else rest.text)


def size(files: int, lines: int) -> str:
    """Some files' number and length."""
    length = f"{round(lines / 1000)}k lines" if lines >= 2000 else counted(lines, "line")
    return f"{counted(files, 'file')}, {length}"


class _Tree:
    """The surveyed files and folders, each by its path."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self.weights: dict[str, float] = defaultdict(float)
        self.entries: dict[str, set[str]] = defaultdict(set)
        """What lies directly in each folder."""
        self._files: dict[str, list[str]] = defaultdict(list)
        for path in survey.files:
            weight = survey.weight(path)
            way = [path, *(folder for folder in folders(path) if len(folder) > len(survey.folder)), survey.folder]
            for inner, outer in pairwise(way):
                self.entries[outer].add(inner)
                self.weights[inner] += weight
                self._files[inner].append(path)
        self._least = _SLIGHT * sum(map(survey.weight, survey.files))

    def is_part(self, folder: str) -> bool:
        """Tests, docs and the like are one part each, whatever is in them."""
        if folder == self._survey.folder or self.weights[folder] <= self._least:
            return False
        if not self._has_source(folder):
            return self._survey.depth(folder) == 1
        inner = (each for each in self.entries[folder] if each.endswith("/"))
        return all(self.weights[each] <= _NEARLY_ALL * self.weights[folder] for each in inner)

    def remark(self, folder: str, chosen: list[str], label: str) -> Remark:
        """A part's line."""
        files, listed = self._files[folder], self.listed(folder, chosen)
        said = description(
            self._survey, folder, [path[len(folder) :] for path in files if path in self.entries[folder]]
        )
        about = shortened(re.split(r"(?<=[a-z)]\.) (?=[A-Z])", said.text)[0], _ABOUT_WIDTH) if said else ""
        holds = tuple(each[len(folder) :] for each in self._named(folder, chosen))
        part = FolderPart(folder, len(files), sum(map(self._survey.lines, files)), about, holds)
        text = ": ".join(filter(None, (f"{label} {size(part.files, part.lines)}", listed.text)))
        if said:
            return Remark(f"{text}; {about}", part, (files[0], *listed.paths, said.path))
        return Remark(text, part, (files[0], *listed.paths))

    def listed(self, folder: str, chosen: list[str]) -> Remark:
        """The heaviest of what lies in a folder and has no line of its own, with the number of the others."""
        named = self._named(folder, chosen)
        words, others = [each[len(folder) :] for each in named], len(self._without_a_line(folder, chosen)) - len(named)
        if named and others:
            words.append(f"+{others}")
        return Remark(" ".join(words), None, tuple(self._files[each][0] for each in named))

    def _named(self, folder: str, chosen: list[str]) -> list[str]:
        """Among source, a file of another area is no guide to a part. A folder always is."""
        survey, entries = self._survey, self._without_a_line(folder, chosen)
        has_source = any(map(self._has_source, entries))
        files = [each for each in entries if not each.endswith("/") and survey.lines(each)]
        files = [path for path in files if survey.area(path) is Area.SOURCE or not has_source]
        inner = [each for each in entries if each.endswith("/") and not each.startswith(".", len(folder))]
        if folder == survey.folder:
            return [*inner[:_MOST_NAMED], *files[:_MOST_NAMED]]
        if has_source:
            return [*inner[:_MOST_NAMED], *files[: max(_NAMED_ASIDE, _NAMED - len(inner))]]
        return [*inner, *files][:_NAMED_ASIDE]

    def _without_a_line(self, folder: str, chosen: list[str]) -> list[str]:
        """What lies in a folder and in none of its parts. Of a folder that is only the way to one, it is the rest."""
        entries: list[str] = []
        for each in self.entries[folder].difference(chosen):
            leads_to_part = each.endswith("/") and any(part.startswith(each) for part in chosen)
            entries += self._without_a_line(each, chosen) if leads_to_part else [each]
        return sorted(entries, key=lambda each: (-self.weights[each], each))

    def _has_source(self, entry: str) -> bool:
        return any(self._survey.area(path) is Area.SOURCE for path in self._files[entry])
