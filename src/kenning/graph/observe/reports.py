"""Reads test runners' reports: JUnit XML, and coverage.py's data as SQLite or JSON."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, ParseError, fromstring

from kenning.graph.verification import Result
from kenning.parse.decoding import text_of
from kenning.store.coverage_file import MAGIC, lines_run

# Runners copy terminal colours and other control characters into their reports, where XML allows none.
_CONTROL = re.compile(r"(?:\x1b|#x1B)\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f]")


@dataclass(frozen=True)
class Case:
    """One test's result. `place` is all that the report says of where the test is."""

    name: str
    place: str
    result: Result
    output: str


@dataclass(frozen=True)
class Report:
    """What a report holds."""

    format: str
    cases: list[Case] = field(default_factory=list)
    lines: dict[tuple[str, str], set[int]] = field(default_factory=dict)
    """The lines that ran, by context and path."""


def read_report(content: bytes) -> Report:
    """Tell the format by the content. Raises `ValueError`, with the reason, for what is no report."""
    if content.startswith(MAGIC):
        return Report("coverage", lines=lines_run(content))
    text = text_of(content).strip()
    if text.startswith("<"):
        return Report("junit", cases=_cases(text))
    if text.startswith("{"):
        return Report("coverage", lines=_lines(text))
    raise ValueError("it is not XML, JSON or SQLite" if content else "it is empty")


def _cases(text: str) -> list[Case]:
    if re.match(r"(?:<\?.*?\?>|<!--.*?-->|\s)*+<!DOCTYPE[^>]*\[", text, re.DOTALL):
        raise ValueError("it declares XML entities")
    try:
        root = fromstring(_CONTROL.sub("", text))
    except ParseError as error:
        raise ValueError(f"its XML is broken: {error}") from error
    if root.tag == "coverage":
        raise ValueError("coverage's XML does not say which test ran a line")
    if root.tag not in ("testsuites", "testsuite"):
        raise ValueError(f"its root is <{root.tag}>, not <testsuites>")
    return [_case(case, suite) for suite in root.iter() for case in suite.findall("testcase")]


def _case(case: Element, suite: Element) -> Case:
    faults = [child for child in case if child.tag in ("failure", "error")]
    result = Result.FAILED if faults else Result.PASSED if case.find("skipped") is None else Result.SKIPPED
    place = (case.get("file") or suite.get("file"), case.get("classname") or suite.get("name"))
    return Case(case.get("name", ""), " ".join(filter(None, place)), result, "\n".join(map(_fault, faults)))


def _fault(fault: Element) -> str:
    message, text = fault.get("message", "").strip(), (fault.text or "").strip()
    return text if message.partition("\n")[0] in text else f"{message}\n{text}".strip()


def _lines(text: str) -> dict[tuple[str, str], set[int]]:
    lines: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    try:
        for path, file in json.loads(text)["files"].items():
            for line, contexts in file.get("contexts", {}).items():
                for context in contexts:
                    lines[str(context), path].add(int(line))
    except (AttributeError, KeyError, TypeError, RecursionError) as error:
        raise ValueError("it is JSON, but not coverage.py's") from error
    return lines
