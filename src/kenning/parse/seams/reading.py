"""Applies the rows of every framework to one file."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from tree_sitter import Node

from kenning.parse.facts import Parsed
from kenning.parse.seams import keyed, spelt
from kenning.parse.seams.calls import Call, call_named_by
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.frameworks.keys import KEYS
from kenning.parse.seams.frameworks.naming import ROUTER_TYPE_WORDS
from kenning.parse.seams.frameworks.routing import RAILS_ROUTES, ROUTING
from kenning.parse.seams.rails import RailsRoutes, ask_by_convention
from kenning.parse.seams.routers import Routers
from kenning.parse.seams.routes import RouteReader, offer_file_routes
from kenning.parse.seams.rows import (
    CallRow,
    CallsBack,
    FrameworkRow,
    Groups,
    Keyed,
    Located,
    Mounts,
    Registers,
    Requests,
    Resources,
    Spelt,
    Starts,
)
from kenning.parse.specs.walked import GO, JAVASCRIPT, RUBY
from kenning.parse.syntax import source


def with_called_keys(parsed: Parsed, path: str, text: str, tree: Node, family: str) -> Parsed:
    """A parsed text with what its calls offer and ask for. It may be the code inside a page."""
    file = SeamFile(path, text, parsed, tree)
    if family == RUBY.family and _pattern(RAILS_ROUTES).search(path):
        RailsRoutes(file).read(tree)
    elif rows := tuple(row for row in _call_rows(family) if _holds(row, file)):
        _CallReader(file, rows).read(family)
    return file.finish()


def with_spelt_keys(parsed: Parsed, path: str, text: str, family: str) -> Parsed:
    """A parsed file with what its text and its place offer and ask for."""
    file = SeamFile(path, text, parsed)
    for row in _other_rows(family):
        if not _holds(row, file):
            continue
        if isinstance(row, Spelt):
            spelt.spelt(file, row)
        else:
            spelt.located(file, row)
    if family == RUBY.family:
        ask_by_convention(file)
    elif family == JAVASCRIPT.family:
        offer_file_routes(file)
    spelt.offer_prefixes(file)
    return file.finish()


@cache
def _call_rows(family: str) -> list[CallRow]:
    return [row for row in (*ROUTING, *KEYS) if isinstance(row, CallRow) and family in row.within.split()]


@cache
def _other_rows(family: str) -> list[Spelt | Located]:
    rows = (row for row in KEYS if isinstance(row, Spelt | Located))
    return [row for row in rows if not row.within or family in row.within.split()]


@cache
def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text)


def _holds(row: FrameworkRow, file: SeamFile) -> bool:
    if row.files and not _pattern(row.files).search(file.path):
        return False
    return (not row.needs or file.has(row.needs)) and not (row.unless and file.has(row.unless))


@lru_cache(maxsize=256)
def _by_name(rows: tuple[CallRow, ...]) -> dict[str, list[CallRow]]:
    found = defaultdict(list)
    for row in rows:
        for name in row.names.split():
            found[name].append(row)
    return dict(found)


@cache
def _finder(row: CallRow) -> re.Pattern[bytes]:
    """Matches the names of a row where a call may have them. A pattern that starts with one character is quickest."""
    names = "|".join(map(re.escape, row.names.split()))
    if row.within == RUBY.family:
        return re.compile(rf"\b({names})\b".encode())
    if row.is_annotation:
        return re.compile(
            rf"[@\[,] ?(?:[\w.]+\.)?({names})\b".encode()
            if row.within in ("csharp", "php", "rust")
            else rf"@(?:[\w.]+\.)?({names})\b".encode()
        )
    start = r"\.\s*" if row.on == r"\S" else r"(?<![\w$])"
    return re.compile(rf"{start}({names})\s*[(<{{]".encode())


class _CallReader:
    """Finds the calls that have the names of some rows in the text, so that most of the tree is never visited."""

    def __init__(self, file: SeamFile, rows: tuple[CallRow, ...]) -> None:
        self._file, self._rows, self._by_name = file, rows, _by_name(rows)
        self._routes = RouteReader(file, Routers(file, self._group_row))

    def read(self, family: str) -> None:
        values = self._file.values
        for span in sorted({found.span(1) for row in self._rows for found in _finder(row).finditer(values.data)}):
            if call := call_named_by(values.node_at(*span)):
                any(self._apply(call, row) for row in self._fitting(call))
        if family == GO.family and self._file.has(ROUTER_TYPE_WORDS):
            self._routes.parameters_passed_on()

    def _fitting(self, call: Call) -> list[CallRow]:
        rows = self._by_name.get(call.name, ())
        is_annotation = bool(rows) and call.annotation is not None
        return [
            row
            for row in rows
            if row.is_annotation == is_annotation and (not row.on or _pattern(row.on).search(source(call.receiver)))
        ]

    def _group_row(self, call: Call) -> Groups | None:
        return next((row for row in self._fitting(call) if isinstance(row, Groups)), None)

    def _apply(self, call: Call, row: CallRow) -> bool:
        match row:
            case Requests():
                return self._routes.request(call, row)
            case Registers():
                return self._routes.route(call, row)
            case Groups():
                return self._routes.group(call, row)
            case Mounts():
                return self._routes.mount(call, row)
            case Resources():
                return self._routes.resources(call, row)
            case Keyed():
                return keyed.keyed(self._file, call, row)
            case CallsBack():
                return keyed.calls_back(self._file, call, row)
            case Starts():
                return keyed.starts(self._file, call, row)
        return False
