"""An adopted skeleton: the facts that are fixed, and the regions in which code may be added."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from kenning.graph.changes import own_lines
from kenning.graph.snapshot import Snapshot
from kenning.missions.regions import Region
from kenning.missions.skeleton.described import covering, paths_in
from kenning.missions.skeleton.facts import Fact, Surface, body_of, facts_of
from kenning.missions.tables import SKELETONS, Table, assignments, existing, path_in, save, spelt
from kenning.model.errors import BadRequest
from kenning.model.ids import split_id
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
    if not (paths := paths_in(present, covers)):
        raise BadRequest(f"no file matches {', '.join(covers.entries)}; `kenning outline` lists the files")
    if stray := [each for each in open_.ids if not covers.holds(split_id(each)[0])]:
        raise BadRequest(f"{stray[0]} is in no file that the skeleton covers; give its whole id")
    found = _found(present, paths, open_)
    fixed = sorted(fact for fact, is_open in found if not (is_open and fact.surface is Surface.BODY))
    lines = [*assignments({"covers": covers.entries, "open": open_.entries}), "", "[fixed]"]
    for block_id, facts in groupby(fixed, lambda fact: fact.id):
        lines += (f"{spelt(block_id)} = [", *(f"    {spelt(_words(fact))}," for fact in facts), "]")
    save(present, path, lines)
    return Conformance((), 0, path, len(fixed))


def read_skeleton(snapshot: Snapshot, name: str) -> Skeleton:
    """The skeleton that a snapshot has under a name or path."""
    top = Table.read(snapshot, existing(snapshot, SKELETONS, name), ("covers", "open", "fixed"))
    if not isinstance(stated := top.fields.get("fixed", {}), dict):
        top.fail("needs [fixed] to be a table")
    fixed = []
    for block_id, facts in stated.items():
        for fact in facts if isinstance(facts, list) else [facts]:
            surface, _, text = str(fact).partition(" ")
            if surface not in tuple(Surface):
                top.fail(f"fixes {fact!r} for {block_id}; start each fact with one of {', '.join(Surface)}")
            fixed.append(Fact(block_id, Surface(surface), text))
    covers, open_ = Region.of(top.texts("covers", required=True), top.where), Region.of(top.texts("open"), top.where)
    return Skeleton(covers, open_, tuple(sorted(fixed)))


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
    fixed, opened = Counter(skeleton.fixed), {fact.id for fact, is_open in found if is_open}
    missing = fixed - Counter(fact for fact, _ in found)
    added = Counter(fact for fact, is_open in found if not is_open) - fixed
    told = [Breach(fact.id, f"lacks the {_words(fact)}") for fact in missing if fact.surface is not Surface.BODY]
    told += (Breach(fact.id, f"adds the {_words(fact)}") for fact in added if fact.surface is not Surface.BODY)
    # A body is only worth a word where no other fact says what has changed.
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
        bodies = own_lines(blocks, snapshot.file_text(path))
        facts = (*facts_of(snapshot, path), *(body_of(name, lines) for name, lines in bodies.items() if lines))
        yield from ((fact, opened.get(fact.id, opened[None])) for fact in facts)


def _words(fact: Fact) -> str:
    return f"{fact.surface} {fact.text}".rstrip()
