"""Applies the rows of calls and annotations to one file."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from kenning.parse.seams import keyed
from kenning.parse.seams.calls import Call, call_named_by
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.frameworks.naming import ROUTER_TYPE_WORDS
from kenning.parse.seams.requests import request
from kenning.parse.seams.routers import Routers
from kenning.parse.seams.routes import RouteReader
from kenning.parse.seams.rows import (
    CallRow,
    CallsBack,
    Groups,
    Keyed,
    Mounts,
    Registers,
    Requests,
    Resources,
    Starts,
)
from kenning.parse.specs.walked import GO, RUBY
from kenning.parse.syntax import source


@cache
def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text)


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
    start = r"\.\s*" if row.on == r"\S" else ""
    return re.compile(rf"{start}({names})\s*[(<{{]".encode())


class CallReader:
    """Finds the calls that have the names of some rows in the text, so that most of the tree is never visited."""

    def __init__(self, file: SeamFile, rows: tuple[CallRow, ...]) -> None:
        self._file, self._rows, self._by_name = file, rows, _by_name(rows)
        self._routers = Routers(file, self._group_row)
        self._routes = RouteReader(file, self._routers)

    def read(self, family: str) -> None:
        """Offer and ask for what the calls say."""
        values = self._file.values
        finders = {_finder(row) for row in self._rows}
        for stop in sorted({found.end(1) for finder in finders for found in finder.finditer(values.data)}):
            name = values.node_at(stop - 1, stop)
            if source(name) in self._by_name and (call := call_named_by(name)):
                any(self._apply(call, row) for row in self._fitting(call))
        if family == GO.family and any(word in self._file.text for word in ROUTER_TYPE_WORDS):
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
                return request(self._file, self._routers, call, row)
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
