"""Regions: sets of files and blocks, as scopes and skeletons name them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from kenning.features.missions.tables import BadMission
from kenning.model.ids import normal, slashed, split_id, typed_id
from kenning.model.scope import compiled, matches

_OUTSIDE = re.compile(r"^!?(?:[A-Za-z]:/|~/|//)|(?:^!?|/)\.\.(?:/|$)")
_CONTROL = re.compile(r"[\0-\x1f]")
MAX_PATTERNS = 1000
"""Of one region. Each is held against every path by itself, to find those that match nothing."""


@dataclass(frozen=True)
class Region:
    """Whole files, by patterns as in `.gitignore`, and single blocks with all that lies in them, by id."""

    patterns: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()

    @staticmethod
    def of(entries: Iterable[str], where: str) -> "Region":
        """An entry with `::` or `#` is an id."""
        typed = [slashed(normal(each).strip()) for each in entries]
        for each in typed:  # Either of these would match nothing, and so deny nothing.
            if _CONTROL.search(each):
                raise BadMission(f"{where} has {each!r}, in which a backslash began an escape; write a path with /")
            if _OUTSIDE.search(split_id(each)[0]):
                raise BadMission(f"{where} has {each!r}; give it from the workspace's root, which it cannot leave")
        anchored = ("**" if each in (".", "./") else each[1:] if each.startswith("./") else each for each in typed)
        patterns = tuple(each for each in anchored if not split_id(each)[1])
        if len(patterns) > MAX_PATTERNS:
            raise BadMission(f"{where} has over {MAX_PATTERNS} patterns; name folders instead of their files")
        try:
            compiled(patterns)
        except ValueError as error:
            raise BadMission(f"{where} has a pattern that git would not take: {error}") from error
        return Region(patterns, tuple(typed_id(each) for each in typed if split_id(each)[1]))

    @property
    def entries(self) -> tuple[str, ...]:
        """All that it names."""
        return *self.patterns, *self.ids

    def holds(self, path: str, lineage: Iterable[str] = ()) -> bool:
        """Whether it has a whole file, or else a block of it, given the ids of that block and those around it."""
        return matches(self.patterns, path) or any(each in self.ids for each in lineage)

    def idle(self, paths: Collection[str]) -> list[str]:
        """Its patterns that match none of some paths."""
        positive = (each for each in self.patterns if not each.startswith("!"))
        return [each for each in positive if not any(matches((each,), path) for path in paths)]

    def denies(self, path: str) -> bool:
        """Whether it has a file in any case of its letters, since some file systems take one for another."""
        return matches(tuple(map(str.casefold, self.patterns)), path.casefold())
