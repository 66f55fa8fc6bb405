"""How operations take their arguments."""

from collections.abc import Sequence

Several = str | Sequence[str]
"""One string or several."""


def each(several: Several) -> tuple[str, ...]:
    """The strings of a `Several`."""
    return (several,) if isinstance(several, str) else tuple(several)
