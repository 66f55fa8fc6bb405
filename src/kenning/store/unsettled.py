"""The calls that the linker could not settle. Their edges end at no block, so no other read sees them."""

from kenning.model.conventions import unsettled
from kenning.store.database import Database, key


def unsettled_callers(index: Database, name: str) -> list[str]:
    """The blocks that call a method of this name on a value of unknown type."""
    sql = "SELECT DISTINCT id FROM edges CROSS JOIN blocks ON key = src WHERE dst = ? ORDER BY id"
    return index.column(sql, key(unsettled(name)))
