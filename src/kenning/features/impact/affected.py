"""`impact`: the code, docs and notes that a change affects, or the tests that it needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kenning.features.impact.doubts import doubts_about
from kenning.features.impact.links import Aspect, Node, runs
from kenning.features.impact.reach import Reach
from kenning.features.impact.runners import arguments, runner_named
from kenning.features.impact.structure import Structure
from kenning.features.impact.walk import Route, Selection, nearest
from kenning.graph.change import Change, unread_since
from kenning.graph.lookup import look_up
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.edges import Edge
from kenning.model.errors import BadRequest
from kenning.model.results import Item, Listing, bounded


@dataclass(frozen=True)
class Affected(Item):
    """A block that a change reaches. It is `certain` only if the whole way to it is."""

    depth: int
    certain: bool
    test: bool
    route: tuple[Edge, ...]
    """The edges that reached it, from the changed block outwards. A test that has itself changed has none."""


@dataclass(frozen=True)
class Impact(Listing[Affected]):
    """What a change reaches, nearest first."""

    complete: bool = True
    doubts: tuple[str, ...] = ()
    """Why there may be more than was found."""
    arguments: tuple[str, ...] | None = None
    """What makes the runner that was asked for run the tests, even those that the limit cut."""


def impact(
    snapshot: Snapshot, names: Sequence[str], diff: str | None, tests: bool, runner: str | None, limit: int | None
) -> Impact:
    """What changing some blocks affects, or what the changes since a git revision do. A runner implies `tests`."""
    if not names and diff is None:
        raise BadRequest("give an id, or --diff REV for the changes since a git revision")
    chosen = None if runner is None else runner_named(runner)
    if chosen and not chosen.words:
        raise BadRequest(f"{runner} takes no selection of tests; run its whole suite, or use --tests")
    changes = Change() if diff is None else Change.since(snapshot, diff)
    named = [*(look_up(snapshot, name) for name in names), *changes.changed]
    changed = list({inner.id: inner for block in named for inner in snapshot.within(block)}.values())
    structure = Structure(snapshot)
    reach = Reach(structure, changed, changes.removed, [] if diff is None else unread_since(snapshot, diff, changes))
    if tests or chosen:
        selection = Selection(reach.starts, reach.towards_tests, reach.is_test)
        routes, reasons = selection.routes(), list(doubts_about(reach, selection))
    else:
        everything = nearest(reach.starts, reach.towards_all)
        routes = {node: route for node, route in everything.items() if runs(node.subject) not in reach.starts}
        reasons = list(doubts_about(reach, None))
    found = list(_nearest_first(structure, routes))
    words = None
    if chosen:
        words = arguments(chosen, structure, [block for block, _ in found])
        if others := sum(not block.path.endswith(chosen.suffixes) for block, _ in found):
            reasons.append(f"{runner} cannot run {others} of the tests")
    shown = bounded(found, limit, lambda each: _affected(snapshot, *each))
    return Impact(shown.items, shown.more, not reasons, tuple(reasons), words)


def _nearest_first(structure: Structure, routes: dict[Node, Route | None]) -> Iterator[tuple[Block, Route | None]]:
    def rank(node: Node) -> tuple[int, bool, str]:
        route = routes[node]
        return (route.length, not route.certain, node.subject) if route else (0, False, node.subject)

    first: dict[str, Node] = {}
    for node in sorted((node for node in routes if node.aspect is not Aspect.MISSES), key=rank):
        first.setdefault(node.subject, node)
    return ((structure.block(subject), routes[node]) for subject, node in first.items())


def _affected(snapshot: Snapshot, block: Block, route: Route | None) -> Affected:
    edges = route.edges() if route else ()
    certain = not route or route.certain
    return Affected(**vars(snapshot.item(block)), depth=len(edges), certain=certain, test=block.test, route=edges)
