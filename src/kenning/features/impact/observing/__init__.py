"""`observe`: turns a test run's report into verifications."""

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from kenning.features.impact.observing.frames import fit_to_keep, frames
from kenning.features.impact.observing.matching import Matcher
from kenning.features.impact.observing.reports import MAX_REPORT_BYTES, Case, RunReport, read_report
from kenning.graph.closure import closure
from kenning.graph.snapshot import Snapshot
from kenning.graph.tested import COVERAGE, TEST, Tested
from kenning.graph.verification import Check, Result, record
from kenning.model.blocks import Block, Kind
from kenning.model.errors import BadRequest, KenningWarning, OutOfScope
from kenning.model.ids import file_id
from kenning.model.results import Item, bounded
from kenning.model.scope import Omission
from kenning.store.coverage_file import LinesRun

_MAX_REACHED = 300
"""How many of the blocks that a test reaches its result is held to cover. In a large project it may reach them all."""
_MAX_OUTPUT = 20_000
"""Characters of a failure's text, half from each end."""
_ORDER = (Result.FAILED, Result.PASSED, Result.SKIPPED, Result.RAN)
_SHOWN_NAMES = 10


@dataclass(frozen=True)
class Observation(Item):
    """A test in a report, with its result and the number of blocks whose change will make that expire."""

    result: Result
    covers: int


@dataclass(frozen=True)
class Observed:
    """What a report added. Failures come first."""

    format: str
    cut: str | None
    results: dict[str, int]
    """How many tests have each result."""
    unmatched: int
    """How many of the report's names are no test of the workspace."""
    unmatched_names: tuple[str, ...]
    """The first few of them."""
    items: tuple[Observation, ...]
    more: int


def observe(snapshot: Snapshot, report: str, limit: int | None) -> Observed:
    """Record a report, given as its path or its text, as having run on the code of this snapshot."""
    in_root = os.path.join(snapshot.root, report)
    if not os.path.exists(report) and os.path.exists(in_root):
        report = in_root
    found, reading = _read(snapshot, report), _Reading(snapshot)
    checks = reading.results(found.cases) if found.format == "junit" else reading.coverage(found.lines)
    ranked = sorted(checks.items(), key=lambda each: (_ORDER.index(each[1].result), each[0].id))

    def describe(each: tuple[Block, Check]) -> Observation:
        return Observation(**vars(snapshot.item(each[0])), result=each[1].result, covers=len(each[1].covered))

    shown = bounded(ranked, limit, describe)
    cut = f"@{record(snapshot, list(checks.values()), reason='observe')}" if checks else None
    _warn_if_older(snapshot, report, {block.path for check in checks.values() for block in check.covered})
    results, unmatched = dict(Counter(check.result.value for _, check in ranked)), sorted(reading.unmatched)
    return Observed(found.format, cut, results, len(unmatched), tuple(unmatched[:_SHOWN_NAMES]), **vars(shown))


class _Reading:
    """Turns what one report says into a check for each test."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._matcher = Matcher(snapshot)
        self._tested = Tested(snapshot)
        self._known = cache(snapshot.known)
        self._needs = cache(self._needed)
        self._owners = cache(self._line_owners)
        self.unmatched: set[str] = set()

    def results(self, cases: Iterable[Case]) -> dict[Block, Check]:
        """A test with several cases has failed if any of them has."""
        by_test: defaultdict[Block, list[Case]] = defaultdict(list)
        for case in cases:
            if test := self._matcher.test(case.name, case.place, case.suites) or self._failed_in(case):
                by_test[test].append(case)
            else:
                self.unmatched.add(f"{case.place or ' '.join(case.suites)} {case.name}".strip())
        return {test: self._result(test, its_cases) for test, its_cases in by_test.items()}

    def coverage(self, lines: Sequence[LinesRun]) -> dict[Block, Check]:
        """A test covers the innermost block of each line that it ran."""
        if not any(each.context for each in lines):
            raise BadRequest(
                "the coverage data does not say which test ran each line; measure with `pytest --cov-context=test`"
                " or `dynamic_context = test_function`, and write JSON with `coverage json --show-contexts`"
            )
        covered: dict[Block, dict[str, Block]] = {}
        test_of = cache(self._test_of_context)
        for context, named, numbers in lines:
            if context and (test := test_of(context)):
                owners = self._owners(self._matcher.file(named))
                ran = (owners[number] for number in numbers if number in owners)
                covered.setdefault(test, {test.id: test}).update((block.id, block) for block in ran)
        return {test: Check(COVERAGE + test.id, Result.RAN, [*ran.values()]) for test, ran in covered.items()}

    def _failed_in(self, case: Case) -> Block | None:
        """For a failure whose name tells no test: the file that did not load, or the one test in its traceback."""
        if case.result is not Result.FAILED:
            return None
        tests = [block for block in frames(self._snapshot, self._matcher, case.output) if block.test]
        return self._matcher.module(case.name) or (tests[0] if len(tests) == 1 else None)

    def _test_of_context(self, context: str) -> Block | None:
        """pytest-cov adds `|setup` or `|run` to a test's name, and a static context stands before a `|`."""
        tests = (self._matcher.test(part) for part in context.partition("[")[0].split("|"))
        if not (test := next(filter(None, tests), None)):
            self.unmatched.add(context)
        return test

    def _result(self, test: Block, cases: Sequence[Case]) -> Check:
        result = min((case.result for case in cases), key=_ORDER.index)
        said = "\n\n".join(f"{case.name}\n{case.output}" for case in cases if case.output)
        output = fit_to_keep(self._snapshot, said)
        seen = (self._known(edge.dst) for edge in self._tested.observed_from(test.id))
        named = frames(self._snapshot, self._matcher, output)
        nearest = map(self._known, islice(closure([test.id], self._needs), _MAX_REACHED))
        covered = {block.id: block for block in (*nearest, *named, *seen)}
        return Check(TEST + test.id, result, [*covered.values()], _shortened(output))

    def _needed(self, block_id: str) -> list[str]:
        """What a block calls and uses. A test also needs the set-up code that its class and its file use."""
        block = self._known(block_id)
        holders = self._snapshot.enclosing(block) if block.test else [block]
        edges = (edge for holder in holders for edge in self._snapshot.edges_from(holder.id))
        return [edge.dst for edge in edges if edge.rel in ("calls", "uses") or block.kind is Kind.FILE]

    def _line_owners(self, path: str | None) -> dict[int, Block]:
        """The function that runs each line. Other lines run once, in whichever test first imports their file."""
        blocks = self._snapshot.blocks_in(path) if path else ()
        return {
            line: block
            for block in blocks
            if block.kind in (Kind.FUNCTION, Kind.METHOD)
            for line in range(min(block.header[1] + 1, block.end) if block.header else block.start, block.end + 1)
        }


def _shortened(output: str) -> str:
    half, cut = _MAX_OUTPUT // 2, len(output) - _MAX_OUTPUT
    return f"{output[:half]}\n[{cut} characters cut]\n{output[-half:]}" if cut > 0 else output


def _read(snapshot: Snapshot, report: str) -> RunReport:
    is_text = report.removeprefix("\ufeff").lstrip().startswith(("<", "{"))
    try:
        return read_report(report.encode(errors="replace") if is_text else _content(snapshot, report))
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise BadRequest(
            f"cannot read {'the report' if is_text else repr(report[:200])}: {reason};"
            " give a JUnit XML file, a .coverage file, or the output of `coverage json --show-contexts`"
        ) from error


def _content(snapshot: Snapshot, report: str) -> bytes:
    root, real = os.path.join(snapshot.root, ""), os.path.realpath(report)
    if os.path.abspath(report).startswith(root) and not real.startswith(root):
        raise OutOfScope(f"{report} is a link out of the workspace; give the file's own path")
    path = file_id(real.removeprefix(root).replace(os.sep, "/"))
    if real.startswith(root) and (omission := snapshot.scope.omits(path)) in (Omission.DENIED, Omission.SECRET):
        raise OutOfScope(f"{path} is out of scope ({omission}); write the report somewhere else")
    if real.startswith(root) and os.path.exists(real) and not os.path.isfile(real):
        raise ValueError("it is not a regular file")  # A pipe would make this wait. One from the user's shell may.
    with open(report, "rb") as file:
        return file.read(MAX_REPORT_BYTES + 1)


def _warn_if_older(snapshot: Snapshot, report: str, paths: Iterable[str]) -> None:
    """No report says which versions ran, so only the files' times can hint that it is out of date."""
    files = {path: os.path.join(snapshot.root, path) for path in paths}
    if os.path.isfile(report):
        written = os.path.getmtime(report)
        newer = [path for path, file in files.items() if os.path.isfile(file) and os.path.getmtime(file) > written]
        if newer:
            warnings.warn(f"{min(newer)} is newer than {report}; if it has changed, run again", KenningWarning, 2)
