"""`impact`: the code, docs and notes that a change affects, or the tests that it needs."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from kenning.features.impact.doubts import doubts_about
from kenning.features.impact.links import Aspect, WalkNode, runs
from kenning.features.impact.outside import changed_outside
from kenning.features.impact.reach import Reach
from kenning.features.impact.selecting import NeededTests
from kenning.features.impact.toolchains import runner_named
from kenning.features.impact.walk import Route, nearest
from kenning.graph.change import Change, unread_since
from kenning.graph.lookup import look_up_all
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block
from kenning.model.edges import Edge, Effect, effect_of
from kenning.model.errors import BadRequest
from kenning.model.ids import name_of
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
    """What a change reaches, nearest first. Tests alone come in the order in which to run them."""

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
    if runner is not None and not runner_named(runner)[1].select:
        raise BadRequest(f"{runner} takes no selection of tests; run its whole suite, or use --tests")
    change = Change() if diff is None else Change.since(snapshot, diff)
    unread = (
        [] if diff is None else [*unread_since(snapshot, diff, change), *changed_outside(snapshot, change.base or diff)]
    )
    named = [block for name in names for block in look_up_all(snapshot, name)]
    if not tests and runner is None:
        reach = Reach(snapshot, change, named, unread)
        return _answer(snapshot, _nearest_first(reach), list(doubts_about(reach)), None, limit)
    needed = NeededTests(snapshot, change, named, unread)
    if runner is None:
        return _answer(snapshot, needed.routes, needed.doubts, None, limit)
    arguments, *others = _arguments(needed, runner) or [()]
    doubts = [*needed.doubts, *(f"more tests need a run of their own, with: {shlex.join(each)}" for each in others)]
    if foreign := len(needed.routes) - len(needed.of(runner_named(runner)[0])):
        doubts.append(f"{runner} cannot run {foreign} of the tests")
    return _answer(snapshot, needed.routes, doubts, arguments, limit)


def users_of(snapshot: Snapshot, change: Change, blocks: Sequence[Block]) -> dict[Block, Edge]:
    """What calls, names, imports or overrides some blocks that a change has edited or removed, certain edges first.

    A removed block has no edges, so its users are the code that still spells its name and means no other block by it.
    """
    reach, removed = Reach(snapshot, change, (), ()), {block.id for block in change.removed}
    edges: list[Edge] = []
    for block in blocks:
        edges += (link.edge for link in reach.namers(block)) if block.id in removed else snapshot.edges_to(block.id)
    users: dict[Block, Edge] = {}
    for edge in sorted(edges, key=lambda edge: not edge.certain):
        if edge.src != edge.dst and (effect_of(edge.rel) is Effect.CODE or edge.dst in removed):
            users.setdefault(snapshot.known(edge.src), edge)
    return users


def _arguments(needed: NeededTests, name: str) -> list[tuple[str, ...]]:
    """For each start of a runner in the workspace's root."""
    toolchain, runner = runner_named(name)
    starts = needed.invocations(runner, needed.of(toolchain))
    return [
        (*runner.enter(name_of(each.folder)), *each.arguments) if each.folder else each.arguments for each in starts
    ]


def _nearest_first(reach: Reach) -> dict[Block, Route | None]:
    routes = nearest(reach.starts, reach.towards_all)

    def rank(node: WalkNode) -> tuple[int, bool, str]:
        route = routes[node]
        return (route.length, not route.certain, node.subject) if route else (0, False, node.subject)

    found: dict[Block, Route | None] = {}
    for node in sorted(routes, key=rank):
        if node.aspect is not Aspect.MISSES and runs(node.subject) not in reach.starts:
            found.setdefault(reach.structure.block(node.subject), routes[node])
    return found


def _answer(
    snapshot: Snapshot,
    routes: dict[Block, Route | None],
    doubts: Sequence[str],
    arguments: tuple[str, ...] | None,
    limit: int | None,
) -> Impact:
    def describe(block: Block) -> Affected:
        route = routes[block]
        edges, certain = (route.edges(), route.certain) if route else ((), True)
        return Affected(**vars(snapshot.item(block)), depth=len(edges), certain=certain, test=block.test, route=edges)

    shown = bounded(list(routes), limit, describe)
    return Impact(shown.items, shown.more, not doubts, tuple(doubts), arguments)
