"""Seams: where two parts of an application meet by a key that both spell, and not by a name that one imports."""

from enum import StrEnum


class Seam(StrEnum):
    """The `via` of an edge across a seam. None is certain."""

    REQUEST = "request"
    """From a request for a path to the handler."""
    URL = "url"
    """From a link, a form, a redirect or a route's name to the handler, which showing it does not run."""
    ROUTE = "route"
    """From the code that declares a route to the handler, which that code does not run."""
    TABLE = "table"
    STATEMENT = "statement"
    """From a mapper's method to its SQL."""
    ENVIRONMENT = "environment"
    SETTING = "setting"
    TEMPLATE = "template"
    EVENT = "event"
    SYMBOL = "symbol"
    """To a callback, class or module that a symbol or string names."""
    PROGRAM = "program"


SEAMS = frozenset(seam.value for seam in Seam)

# Names for `conventions.unsettled`, which no method can have.
DECLARES = "<route> "
"""With a handler's id after it, what the code that declares its route uses."""
REQUESTS_A_ROUTE = "<request>"
"""What a test calls whose request was joined to a route."""
COMPUTES_A_PATH = "<computed request>"
"""What a block calls whose request's path says too little."""
MISSES_A_ROUTE = "<unanswered request>"
"""What a test calls whose request no route takes."""
