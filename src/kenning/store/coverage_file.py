"""Reads coverage.py's `.coverage` file, which is a SQLite database. Its bytes are read, and the file is not opened.

The file is untrusted, so nothing that it defines is run, and the work is kept in proportion to its size.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

import apsw

MAGIC = b"SQLite format 3\0"

_SCHEMA = 7
_TABLES = ("coverage_schema", "file", "context", "line_bits", "arc")
_MAX_LINES = 200_000_000
"""Summed over all tests: 20,000 tests that each run 10,000 lines. The file can hold one in a bit."""


class LinesRun(NamedTuple):
    """Some lines of one file that ran in one context. They can be read once."""

    context: str
    path: str
    numbers: Iterable[int]


def lines_run(content: bytes) -> list[LinesRun]:
    """Raises `ValueError` for any other database."""
    try:
        with closing(apsw.Connection(":memory:")) as connection:
            connection.deserialize("main", content)
            _check_layout(connection)
            contexts = {number: str(name) for number, name in connection.execute("SELECT id, context FROM context")}
            paths = {number: str(path) for number, path in connection.execute("SELECT id, path FROM file")}
            found = [*_lines(connection), *_arcs(connection)]
        return [LinesRun(contexts[context], paths[path], numbers) for (context, path), numbers in found]
    except apsw.Error as error:
        raise ValueError(str(error)) from error
    except (TypeError, KeyError, OverflowError) as error:
        raise ValueError("its rows are not those that coverage.py writes") from error


def _check_layout(connection: apsw.Connection) -> None:
    """A view, a computed column or a page that is linked many times could make a small file take for ever."""
    connection.execute("PRAGMA trusted_schema = OFF; PRAGMA ignore_check_constraints = ON")
    stored = "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage AND sql LIKE 'CREATE TABLE%'"
    computed = "SELECT count(*) FROM pragma_table_xinfo(?) WHERE hidden OR dflt_value NOT NULL"
    tables = {name for (name,) in connection.execute(stored)}
    for table in _TABLES:
        if table not in tables or connection.execute(computed, (table,)).get:
            raise ValueError("it is a database, but not coverage.py's")
        if connection.execute(f"PRAGMA quick_check({table})").get != "ok":
            raise ValueError("it is damaged")
    if (found := connection.execute("SELECT max(CAST(version AS INTEGER)) FROM coverage_schema").get) != _SCHEMA:
        raise ValueError(f"it has schema {found}, not {_SCHEMA}; `coverage json --show-contexts` writes it as JSON")


def _lines(connection: apsw.Connection) -> Iterator[tuple[tuple[int, int], Iterable[int]]]:
    total = 0
    for context, path, bits in connection.execute("SELECT context_id, file_id, numbits FROM line_bits"):
        if (total := total + int.from_bytes(bits).bit_count()) > _MAX_LINES:
            raise ValueError(f"its tests ran over {_MAX_LINES:,} lines in all, so observe the suite in parts")
        yield (context, path), _numbers(bits)


def _arcs(connection: apsw.Connection) -> Iterable[tuple[tuple[int, int], Iterable[int]]]:
    lines: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for context, path, *ends in connection.execute("SELECT context_id, file_id, fromno, tono FROM arc"):
        lines[context, path].update(int(end) for end in ends if end > 0)  # Others mean entry or exit.
    return lines.items()


def _numbers(bits: bytes) -> Iterator[int]:
    return (8 * at + bit for at, byte in enumerate(bits) if byte for bit in range(8) if byte >> bit & 1)
