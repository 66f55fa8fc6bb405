"""Gathers what is left of a damaged journal into a sound, temporary one."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from kenning.model.ids import version_of
from kenning.store.database import Damaged, Database, check_files
from kenning.store.journal.file import SCHEMA, is_sealed, unpacked
from kenning.store.journal.journal import Erasure
from kenning.store.journal.upkeep.pages import rows_in


@contextmanager
def salvaged(path: str) -> Iterator[Database]:
    """A journal with each row of the one at `path` that proves itself. Its texts may lack pieces."""
    check_files(path)
    with closing(Database("")) as database:
        with database.writing():
            database.run(";".join(SCHEMA))
            for table, row in filter(None, (_recognised(*found) for found in rows_in(path))):
                with suppress(Damaged):  # A value of the wrong type.
                    database.run(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
        yield database


def _recognised(row_id: int, values: tuple[Any, ...]) -> tuple[str, tuple[Any, ...]] | None:
    """A page does not say which table it is of, but a row's shape does. A whole time is stored as an integer."""
    match values:
        case (None, bytes(), bytes(data)):
            plain = unpacked([data])
            return None if plain is None else ("pieces", (row_id, bytes.fromhex(version_of(plain)), data))
        case (str(), bytes()):
            return "texts", values
        case (str(name), str(how)) if how in tuple(Erasure) and re.fullmatch("(packet:)?[0-9a-f]+", name):
            return "erased", values
        case (None, int(time) | float(time), *rest) if is_sealed((row_id, float(time), *rest)):
            return "cuts", (row_id, float(time), *rest)
        case (str(digest), int(time) | float(time), *rest) if is_sealed((digest, float(time), *rest)):
            return "packets", (digest, float(time), *rest)
        case (str(), str(), int(), _, _, _) if is_sealed(values):
            return "records", values
    return None
