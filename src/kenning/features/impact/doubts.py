"""Why an answer of `impact` may not be complete. Each reason is one line, with its first example."""

from collections.abc import Iterator, Sequence

from kenning.features.impact.hiding import hiding_places
from kenning.features.impact.links import Aspect
from kenning.features.impact.reach import Reach
from kenning.features.impact.walk import Walk
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, Kind
from kenning.model.scope import KNOWLEDGE
from kenning.model.seams import SEAMS, Seam
from kenning.model.stored import is_stored
from kenning.parse.specs import is_prose, spec_of
from kenning.parse.specs.choosing import spec_for

_OPEN_ENDED = SEAMS - {Seam.REQUEST, Seam.URL, Seam.ROUTE}


def doubts_about(reach: Reach) -> Iterator[str]:
    """The reasons that hold for any answer."""
    snapshot = reach.structure.snapshot
    paths = list(dict.fromkeys(block.path for block in (*reach.changed, *reach.removed)))
    specs = [spec for spec in dict.fromkeys(map(snapshot.spec, paths)) if spec.family]
    families = {spec.family for spec in specs}
    broken = [file.path for file in snapshot.broken() if spec_for(file).family in families]
    yield from _reason(broken, "did not parse")
    yield from _reason(reach.unread, "has changed, and is not read")
    yield from unseen_changes(snapshot) if reach.base else ()
    data = [path for path in paths if is_data(path) and not snapshot.spec(path).family]
    yield from _reason(data, "is not code, so what reads it is not known")
    yield from _reason(_reflecting(reach, families), "looks up a name that it computes")
    yield from _across_seams(reach)
    places: dict[str, list[str]] = {}
    for path, why in hiding_places(reach.structure, specs) if specs else ():
        places.setdefault(why, []).append(path)
    for why, examples in places.items():
        yield from _reason(examples, why)


def _across_seams(reach: Reach) -> Iterator[str]:
    structure, running = reach.structure, [node for node in reach.nodes if node.aspect is Aspect.RUNS]
    handlers = [node.subject for node in running if structure.declarers(node.subject) and not reach.is_test(node)]
    yield from _reason(handlers, "handles a route, which may be requested in a way that the code does not show")
    guessed = [link.edge for node in running for link in reach.towards_tests(node) if link.edge.via in _OPEN_ENDED]
    yield from _reason([edge.dst for edge in guessed], "is reached by a string, which other code may compute")


def unseen_changes(snapshot: Snapshot) -> Iterator[str]:
    """Why a comparison with a revision may miss a change. Pages, and the hidden files of tools, break no test."""
    loose = (path for path in snapshot.paths() if not snapshot.git.is_versioned(path))
    code = [path for path in loose if not is_prose(path) and not path.startswith(".") and not is_stored(path)]
    return _reason(code, "is in no repository, so a change to it is not seen")


def is_data(path: str) -> bool:
    """Whether code in any language may read a file."""
    return not spec_of(path).family and not is_prose(path) and not path.startswith(KNOWLEDGE)


def doubts_about_tests(reach: Reach, walk: Walk) -> Iterator[str]:
    """The further reasons for a list of tests."""
    structure, reached = reach.structure, reach.nodes
    tests = [structure.block(node.subject) for node in reached if reach.is_test(node)]
    if reach.starts and not walk.size:
        yield "no test was found, but one may still run the change in a way that the code does not show"
    yield from _reason(
        [test.id for test in tests if not structure.collects(test)], "may not be collected by its runner"
    )
    if len(tests) > walk.size:
        yield f"{len(tests) - walk.size} more tests would reach it, but seem not to make the class or spell the name"
    blocks = [(node, structure.block(node.subject)) for node in reached if node.aspect is Aspect.RUNS]
    code = [(node, block) for node, block in blocks if not structure.is_testing(block)]
    ends = [block for node, block in blocks if not block.test and not reach.towards_tests(node)]
    yield from _reason([block.id for block in ends if block.kind in CALLABLES], "has no known caller")
    makers = [block.id for block in ends if block.kind in (Kind.CLASS, Kind.FILE) and structure.is_testing(block)]
    yield from _reason(makers, "holds no test that can be seen, and may make some as it runs")
    importing = [block.id for node, block in code if block.kind is Kind.FILE and node not in reach.starts]
    yield from _reason(importing, "runs it on import")


def _reflecting(reach: Reach, families: set[str]) -> list[str]:
    """The blocks that may reach anything by reflection, in a changed file or in one that imports one."""
    structure = reach.structure
    paths = {block.path for block in reach.changed}
    paths |= {
        structure.block(edge.src).path for path in paths for edge in structure.edges_to(path) if edge.rel == "imports"
    }
    callers = (caller for family in sorted(families) for caller in structure.unsettled("*", family))
    return [caller.id for caller in callers if caller.path in paths]


def _reason(examples: Sequence[str], what: str) -> Iterator[str]:
    if first := next(iter(examples), None):
        others = len(set(examples)) - 1
        yield f"{first} {what}" + (f" (and {others} more)" if others else "")
