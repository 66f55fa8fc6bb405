"""Regions: sets of files and blocks, as scopes and skeletons name them."""

from collections.abc import Iterable
from dataclasses import dataclass

from kenning.missions.tables import BadMission
from kenning.model.ids import normal, split_id, typed_id
from kenning.model.scope import compiled, matches


@dataclass(frozen=True)
class Region:
    """Whole files, by patterns as in `.gitignore`, and single blocks with all that lies in them, by id."""

    patterns: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()

    @staticmethod
    def of(entries: Iterable[str], where: str) -> "Region":
        """An entry with `::` or `#` is an id."""
        slashed = [normal(each).strip().replace("\\", "/") for each in entries]
        anchored = ("**" if each in (".", "./") else each[1:] if each.startswith("./") else each for each in slashed)
        patterns = tuple(each for each in anchored if not split_id(each)[1])
        try:
            compiled(patterns)
        except ValueError as error:
            raise BadMission(f"{where} has a pattern that git would not take: {error}") from error
        return Region(patterns, tuple(typed_id(each) for each in slashed if split_id(each)[1]))

    @property
    def entries(self) -> tuple[str, ...]:
        """All that it names."""
        return *self.patterns, *self.ids

    def holds(self, path: str, lineage: Iterable[str] = ()) -> bool:
        """Whether it has a whole file, or else a block of it, given the ids of that block and those around it."""
        return matches(self.patterns, path) or any(each in self.ids for each in lineage)

    def denies(self, path: str) -> bool:
        """Whether it has a file in any case of its letters, since some file systems take one for another."""
        return matches(tuple(map(str.lower, self.patterns)), path.lower())
