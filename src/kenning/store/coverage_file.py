"""Reads coverage.py's `.coverage` file, which is a SQLite database. Its bytes are read, and the file is not opened."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

import apsw

MAGIC = b"SQLite format 3\0"

_SCHEMA = 7
_TABLES = {"coverage_schema", "file", "context", "line_bits", "arc"}
_JOINS = "JOIN file ON file.id = file_id JOIN context ON context.id = context_id"


def lines_run(content: bytes) -> dict[tuple[str, str], set[int]]:
    """The lines that ran, by context and path. Raises `ValueError` for any other database."""
    lines: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    try:
        with closing(apsw.Connection(":memory:")) as connection:
            connection.deserialize("main", content)
            _check_layout(connection)
            for context, path, bits in connection.execute(f"SELECT context, path, numbits FROM line_bits {_JOINS}"):
                lines[str(context), str(path)].update(_numbers(bits))
            for context, path, *ends in connection.execute(f"SELECT context, path, fromno, tono FROM arc {_JOINS}"):
                lines[str(context), str(path)].update(int(end) for end in ends if end > 0)  # Others mean entry or exit.
    except (apsw.Error, TypeError) as error:
        raise ValueError(str(error)) from error
    return lines


def _check_layout(connection: apsw.Connection) -> None:
    # A view could run for ever, so only tables will do.
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")}
    if not tables >= _TABLES:
        raise ValueError("it is a database, but not coverage.py's")
    if (found := connection.execute("SELECT max(version) FROM coverage_schema").get) != _SCHEMA:
        raise ValueError(f"it has schema {found}, not {_SCHEMA}; `coverage json --show-contexts` writes it as JSON")


def _numbers(bits: bytes) -> Iterator[int]:
    return (8 * at + bit for at, byte in enumerate(bits) if byte for bit in range(8) if byte >> bit & 1)
