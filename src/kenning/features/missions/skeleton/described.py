"""`skeleton` and `skeleton diff`: the structure that a state has, and how two states differ in it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kenning.features.missions.regions import Region
from kenning.features.missions.skeleton.facts import Fact, Surface, facts_of, surface_advice
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest
from kenning.model.results import Listing, bounded
from kenning.model.scope import KNOWLEDGE

_ALL = "**"


@dataclass(frozen=True)
class FactChange(Fact):
    """A fact that only one of two states has."""

    added: bool


def covering(entries: Sequence[str]) -> Region:
    """The files that a request names, which are all of them if it names none."""
    region = Region.of(entries or [_ALL], "the request")
    if region.ids:
        raise BadRequest(f"a skeleton is of whole files, so give a path or a pattern instead of {region.ids[0]}")
    return region


def paths_in(snapshot: Snapshot, region: Region) -> list[str]:
    """Knowledge is left out, or a skeleton would have to describe itself."""
    return [path for path in snapshot.paths() if region.holds(path) and not path.startswith(KNOWLEDGE)]


def paths_named(region: Region, *sides: Snapshot) -> list[str]:
    """The files of a request in any of some states. A pattern that matches none is an error, not an empty answer."""
    paths = sorted({path for side in sides for path in paths_in(side, region)})
    if idle := [each for each in region.idle(paths) if each != _ALL]:
        raise BadRequest(f"no file matches {idle[0]!r}; `kenning outline` lists the files")
    return paths


def describe(snapshot: Snapshot, entries: Sequence[str], surfaces: Sequence[str], limit: int | None) -> Listing[Fact]:
    """The facts of some files."""
    return bounded(_facts(snapshot, paths_named(covering(entries), snapshot), surfaces), limit, lambda fact: fact)


def compare(
    old: Snapshot, new: Snapshot, entries: Sequence[str], surfaces: Sequence[str], limit: int | None
) -> Listing[FactChange]:
    """The facts that went and came, by block. A fact that stands twice counts twice."""
    changed = {path for path, _ in old.versions().items() ^ new.versions().items()}
    paths = [path for path in paths_named(covering(entries), old, new) if path in changed]
    before, after = (Counter(_facts(side, filter(side.block, paths), surfaces)) for side in (old, new))
    changes = [FactChange(**vars(fact), added=False) for fact in (before - after).elements()]
    changes += (FactChange(**vars(fact), added=True) for fact in (after - before).elements())
    return bounded(sorted(changes, key=lambda each: (each.id, each.surface)), limit, lambda change: change)


def _facts(snapshot: Snapshot, paths: Iterable[str], surfaces: Sequence[str]) -> list[Fact]:
    known = [each for each in Surface if each is not Surface.BODY]
    wanted = [name.strip().lower().removesuffix("s") for name in surfaces]
    if unknown := [name for name in wanted if name not in known]:
        raise BadRequest(f"there is no surface {unknown[0]!r}; {surface_advice(unknown[0], known)}")
    return [fact for path in paths for fact in facts_of(snapshot, path) if not wanted or fact.surface in wanted]
