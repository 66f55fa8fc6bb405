"""Reads test runners' reports: JUnit XML, and coverage.py's data as SQLite or JSON."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ExpatError, ParserCreate

from kenning.graph.verification import Result
from kenning.store.coverage_file import MAGIC, LinesRun, lines_run
from kenning.text.decoding import text_of

# Runners copy terminal colours and other control characters into their reports, where XML allows none.
_CONTROL = re.compile(r"(?:\x1b|&#27;|&#x1[bB];|#x1B)(?:\[[\d;]*m)?|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

MAX_REPORT_BYTES = 256 * 2**20
"""JUnit XML takes about 200 bytes a test, and a `.coverage` file about 10 kB a test in a large project."""
_MAX_ELEMENTS = 2_000_000
"""Enough for a million tests. Each takes some hundreds of bytes of memory, however few it takes in the file."""
_MAX_SUITES = 20
"""Around one test. Each is tried as the start of its title."""


@dataclass(frozen=True)
class Case:
    """One test's result. `place` is its file and class, and `suites` are those around it, outermost first."""

    name: str
    place: str
    suites: tuple[str, ...]
    result: Result
    output: str


@dataclass(frozen=True)
class RunReport:
    """What a report holds."""

    format: str
    cases: Sequence[Case] = ()
    lines: Sequence[LinesRun] = ()


def read_report(content: bytes) -> RunReport:
    """Tell the format by the content. Raises `ValueError`, with the reason, for what is no report."""
    if len(content) > MAX_REPORT_BYTES:
        raise ValueError(f"it is over {MAX_REPORT_BYTES >> 20} MiB, so observe the suite in parts")
    if content.startswith(MAGIC):
        return RunReport("coverage", lines=lines_run(content))
    text = text_of(content).strip()
    if text.startswith("<"):
        return RunReport("junit", cases=_cases(text))
    if text.startswith("{"):
        return RunReport("coverage", lines=_lines(text))
    raise ValueError("it is not XML, JSON or SQLite" if content else "it is empty")


def _cases(text: str) -> list[Case]:
    root = _tree(_CONTROL.sub("", text))
    if root.tag == "coverage":
        raise ValueError("coverage's XML does not say which test ran a line")
    if root.tag not in ("testsuites", "testsuite"):
        raise ValueError(f"its root is <{root.tag[:100]}>, not <testsuites>")
    return list(_cases_in(root))


def _cases_in(root: Element) -> Iterator[Case]:
    pending: list[tuple[Element, tuple[str, ...]]] = [(root, ())]
    while pending:
        suite, names = pending.pop()
        if suite.tag == "testsuite" and suite.get("name"):
            names = (*names, suite.get("name", ""))[-_MAX_SUITES:]
        yield from (_case(case, suite, names) for case in suite.findall("testcase"))
        pending += ((inner, names) for inner in reversed(suite))


def _tree(text: str) -> Element:
    """Entities can make a small file huge, or name another file, so a document may declare nothing."""

    def doctype(name: str, system: str | None, public: str | None, has_declarations: bool) -> None:
        if has_declarations:
            raise ValueError("it declares XML entities")

    if text.count("<") - text.count("</") > _MAX_ELEMENTS:
        raise ValueError(f"it has over {_MAX_ELEMENTS:,} elements, so observe the suite in parts")
    builder, parser = TreeBuilder(), ParserCreate()
    parser.StartDoctypeDeclHandler, parser.CharacterDataHandler = doctype, builder.data
    parser.StartElementHandler, parser.EndElementHandler, parser.buffer_text = builder.start, builder.end, True
    try:
        parser.Parse(text, True)
    except ExpatError as error:
        cause = "it has merge-conflict markers" if "\n<<<<<<< " in "\n" + text else f"its XML is broken: {error}"
        raise ValueError(cause) from error
    return builder.close()


def _case(case: Element, suite: Element, suites: tuple[str, ...]) -> Case:
    faults = [child for child in case if child.tag in ("failure", "error")]
    is_skipped = case.find("skipped") is not None or case.get("status") in ("notrun", "disabled", "skipped")
    result = Result.FAILED if faults else Result.SKIPPED if is_skipped else Result.PASSED
    place = (case.get("file") or suite.get("file"), case.get("classname"))
    return Case(case.get("name", ""), " ".join(filter(None, place)), suites, result, "\n".join(map(_fault, faults)))


def _fault(fault: Element) -> str:
    message, text = (each.replace("\r\n", "\n").strip() for each in (fault.get("message", ""), fault.text or ""))
    return text if message.partition("\n")[0] in text else f"{message}\n{text}".strip()


def _lines(text: str) -> list[LinesRun]:
    lines: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    try:
        for path, file in json.loads(text)["files"].items():
            for line, contexts in file.get("contexts", {}).items():
                for context in contexts:
                    lines[str(context), path].add(int(line))
    except (AttributeError, KeyError, TypeError, RecursionError) as error:
        raise ValueError("it is JSON, but not coverage.py's") from error
    return [LinesRun(*where, sorted(numbers)) for where, numbers in lines.items()]
