"""An adopted skeleton: the facts that are fixed, and the regions in which code may be added."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kenning.features.missions.regions import Region
from kenning.features.missions.skeleton.described import covering, paths_in, paths_named
from kenning.features.missions.skeleton.facts import Fact, Surface, body_of, facts_of, plain, surface_advice
from kenning.features.missions.tables import SKELETONS, Table, assignments, existing, listing, path_in, save, spelt
from kenning.graph.snapshot import Snapshot
from kenning.model.errors import BadRequest
from kenning.model.ids import normal, split_id
from kenning.model.results import Listing, bounded


@dataclass(frozen=True)
class Skeleton:
    """What a skeleton's file states."""

    covers: Region
    open: Region
    fixed: tuple[Fact, ...]


@dataclass(frozen=True)
class Breach:
    """One way in which a state departs from a skeleton."""

    id: str
    why: str


@dataclass(frozen=True)
class Conformance(Listing[Breach]):
    """Whether a state keeps to the skeleton in `path`, which fixes so many `facts`."""

    path: str = ""
    facts: int = 0
    ok: bool = True


def adopt(present: Snapshot, name: str, entries: Sequence[str], opened: Sequence[str]) -> Conformance:
    """Write the structure that some files have now as a skeleton."""
    path, covers, open_ = path_in(present, SKELETONS, name), covering(entries), Region.of(opened, "--open")
    if stray := [each for each in open_.ids if not covers.holds(split_id(each)[0])]:
        raise BadRequest(f"{stray[0]} is in no file that the skeleton covers; give its whole id")
    found = _found(present, paths_named(covers, present), open_)
    fixed = sorted(fact for fact, is_open in found if not (is_open and fact.surface is Surface.BODY))
    lines = [*assignments({"covers": covers.entries, "open": open_.entries}), "", "[fixed]"]
    for block_id, facts in groupby(fixed, lambda fact: fact.id):
        lines += listing(spelt(block_id), map(_words, facts))
    save(present, path, lines)
    return Conformance((), 0, path, len(fixed))


def read_skeleton(snapshot: Snapshot, name: str) -> Skeleton:
    """The skeleton that a snapshot has under a name or path."""
    top = Table.read(snapshot, existing(snapshot, SKELETONS, name), ("covers", "open", "fixed"))
    if not isinstance(stated := top.fields.get("fixed", {}), dict):
        top.fail("needs [fixed] to be a table")
    fixed = [fact for name, facts in stated.items() for fact in _stated(top, name, facts)]
    covers, open_ = Region.of(top.texts("covers", required=True), top.where), Region.of(top.texts("open"), top.where)
    return Skeleton(covers, open_, tuple(sorted(fixed)))


def _stated(top: Table, name: str, facts: object) -> Iterator[Fact]:
    """The facts that a line under `[fixed]` gives a block."""
    if name.lower() in ("covers", "open") and facts != [Surface.PATH]:
        top.fail(f"has {name} under [fixed]; move it above the first table")
    for fact in facts if isinstance(facts, list) else [facts]:
        if not isinstance(fact, str):
            top.fail(f'needs a list of strings for {name[:80]}, and its id in quotes, as in "a.py" = ["path"]')
        surface, _, text = plain(fact).partition(" ")
        if surface.lower() not in tuple(Surface):
            top.fail(f"starts a fact of {name[:80]} with {surface[:40]!r}; {surface_advice(surface, Surface)}")
        yield Fact(normal(name), Surface(surface.lower()), text)


def conform(snapshot: Snapshot, name: str, limit: int | None) -> Conformance:
    """Hold a state to one of its skeletons."""
    skeleton = read_skeleton(snapshot, name)
    listed = bounded(breaches(snapshot, skeleton), limit, lambda breach: breach)
    return Conformance(
        listed.items, listed.more, path_in(snapshot, SKELETONS, name), len(skeleton.fixed), not listed.items
    )


def breaches(snapshot: Snapshot, skeleton: Skeleton) -> list[Breach]:
    """Each fixed fact that is missing, and all that is added where the skeleton is not open."""
    found = list(_found(snapshot, paths_in(snapshot, skeleton.covers), skeleton.open))
    # A fact quotes its file, so those of a file that is now out of scope are not repeated.
    hidden = set(filter(snapshot.scope.omits, {split_id(fact.id)[0] for fact in skeleton.fixed}))
    fixed = Counter(fact for fact in skeleton.fixed if split_id(fact.id)[0] not in hidden)
    missing = fixed - Counter(fact for fact, _ in found)
    added = Counter(fact for fact, is_open in found if not is_open) - fixed
    told = [Breach(path, "is now out of scope; adopt the skeleton again") for path in hidden]
    told += (Breach(fact.id, f"lacks the {_words(fact)}") for fact in missing if fact.surface is not Surface.BODY)
    told += (Breach(fact.id, f"adds the {_words(fact)}") for fact in added if fact.surface is not Surface.BODY)
    # A body is only worth a word where no other fact says what has changed.
    opened = {fact.id for fact, is_open in found if is_open}
    rewritten = {fact.id for fact in missing + added} - {each.id for each in told} - opened
    told += (Breach(name, "has changed where the skeleton is not open") for name in rewritten)
    return sorted(told, key=lambda each: each.id)


def _found(snapshot: Snapshot, paths: Sequence[str], open_: Region) -> Iterator[tuple[Fact, bool]]:
    """Each fact and body of some files, and whether it lies in an open region."""
    for path in paths:
        blocks = snapshot.blocks_in(path)
        opened: dict[str | None, bool] = {None: open_.holds(path)}
        for block in blocks:
            opened[block.id] = opened[block.parent] or block.id in open_.ids
        bodies = snapshot.parsed_file(path).coarse.own_lines
        facts = (*facts_of(snapshot, path), *(body_of(name, lines) for name, lines in bodies.items() if lines))
        yield from ((fact, opened.get(fact.id, opened[None])) for fact in facts)


def _words(fact: Fact) -> str:
    return f"{fact.surface} {fact.text}".rstrip()
