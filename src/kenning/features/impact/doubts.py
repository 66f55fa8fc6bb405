"""Why an answer of `impact` may not be complete. Each reason is one line, with its first example."""

from collections.abc import Iterator, Sequence

from kenning.features.impact.hiding import hiding_places
from kenning.features.impact.links import Aspect
from kenning.features.impact.reach import Reach
from kenning.features.impact.runners import is_collected
from kenning.features.impact.walk import Selection
from kenning.graph.closure import closure
from kenning.model.blocks import CALLABLES, Kind
from kenning.model.scope import KNOWLEDGE
from kenning.parse.specs import is_prose, spec_of


def doubts_about(reach: Reach, selection: Selection | None) -> Iterator[str]:
    """The reasons. Those that concern only tests are given only with a selection."""
    snapshot = reach.structure.snapshot
    paths = list(dict.fromkeys(block.path for block in (*reach.changed, *reach.removed)))
    specs = [spec for spec in dict.fromkeys(map(spec_of, paths)) if spec.family]
    families = {spec.family for spec in specs}
    broken = [file.path for file in snapshot.broken() if spec_of(file.path).family in families]
    yield from _reason(broken, "did not parse")
    yield from _reason(reach.unread, "has changed, and is not read")
    yield from _reason(list(filter(is_data, paths)), "is not code, so what reads it is not known")
    yield from _reason(_reflecting(reach, families), "looks up a name that it computes")
    places: dict[str, list[str]] = {}
    for path, why in hiding_places(reach.structure, specs) if specs else ():
        places.setdefault(why, []).append(path)
    for why, examples in places.items():
        yield from _reason(examples, why)
    if selection:
        yield from _about_tests(reach, selection)


def is_data(path: str) -> bool:
    """Whether code in any language may read a file."""
    return not spec_of(path).family and not is_prose(path) and not path.startswith(KNOWLEDGE)


def _about_tests(reach: Reach, selection: Selection) -> Iterator[str]:
    structure = reach.structure
    reached = list(closure(reach.starts, lambda node: [link.far for link in reach.towards_tests(node)]))
    tests = sum(map(reach.is_test, reached))
    if reach.starts and not selection.size:
        yield "no test was found, but one may still run the change in a way that the code does not show"
    found = (structure.block(node.subject) for node in reached if reach.is_test(node))
    yield from _reason(
        [test.id for test in found if not is_collected(structure, test)], "may not be collected by its runner"
    )
    if tests > selection.size:
        yield f"{tests - selection.size} more tests would reach it, but seem not to make the class or spell the name"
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
