"""Who made a change, and why."""

from typing import NamedTuple


class Attribution(NamedTuple):
    """The writer and reason of a cut."""

    writer: str | None = None
    reason: str | None = None
