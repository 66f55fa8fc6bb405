"""How large a program may be, and what answering it may cost."""

import time

from kenning.features.datalog.errors import QueryTooLarge

MAX_CHARACTERS = 1_000_000
"""Of a query or a file of rules. That is room for some 20,000 facts that a tool has written."""
MAX_TOKENS = 500
"""Of one rule, whose planning is quadratic. The longest built-in rule has under 40."""
MAX_PREDICATES = 1000
"""That rules define, in all. Each keeps the set of those on which it depends. About 25 are built in."""
MAX_DEPTH = 200
"""Of predicates that wait on one another. Each takes three of Python's 1,000 frames. Recursion takes none."""
MAX_ROWS = 3_000_000
"""That one question looks at. Each may be kept, in about 200 bytes."""
ROW_WIDTH = 24
"""The values of a row of that size. A wider one counts as several."""
SECONDS = 30.0
"""For one question, unless it asks for more."""
CHECK_SECONDS = 300.0
"""For all of a project's checks together."""
MAX_VIOLATIONS = 10_000
"""That one check lists. Each is looked up for its line, and the rest are only counted."""


class Allowance:
    """The time and the rows that one question may take, from now."""

    def __init__(self, seconds: float = SECONDS, max_rows: int = MAX_ROWS) -> None:
        self.rows_seen = 0
        self._seconds, self._max_rows = seconds, max_rows
        self._deadline = time.monotonic() + seconds

    def spend(self, rows: int = 0) -> None:
        """Count some rows, and stop if the rows or the time are used up."""
        self.rows_seen += rows
        if self.rows_seen > self._max_rows:
            raise QueryTooLarge(f"the query looked at over {self._max_rows} rows; give one of its arguments a value")
        if time.monotonic() > self._deadline:
            advice = "give one of its arguments a value, or raise the --timeout of `kenning query`"
            raise QueryTooLarge(f"the query took over {self._seconds:g} seconds; {advice}")
